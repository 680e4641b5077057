package rules

import (
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
)

// SameJob is the name of the rule.
const SameJob finding.Rule = "same-job"

var sameJobRule = Definition{
	Name:        SameJob,
	Summary:     "Two skills may be for one job, and neither names the other",
	Fix:         "Read both. If they do one job, merge them; if a request could go to either, name the other in one description; if not, label them distinct.",
	Level:       corpus.Note,
	IsAboutPair: true,
	IsEstimate:  true,
	find:        (*Pass).findSameJobs,
	detail:      (*Pass).addSharedWords,
}

func (p *Pass) findSameJobs() []finding.Finding {
	pairs := p.closePairs(p.competing(func(pair likelihood.Pair) bool { return pair.Likelihood >= p.MinLikelihood && !pair.Declared }))
	return lists.Map(pairs, func(pair likelihood.Pair) finding.Finding {
		return p.about(pair, pair.Likelihood, p.named(pair.A, pair.B)+" may be for one job")
	})
}
