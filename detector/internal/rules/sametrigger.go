package rules

import (
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
)

// SameTrigger is the rule that reports two skills with nearly the same description.
const SameTrigger finding.Rule = "same-trigger"

var sameTriggerRule = Definition{
	Name:        SameTrigger,
	Summary:     "Two skills have nearly the same description",
	Fix:         "An agent picks by the description. If they do one job, merge them; if not, say in each what sets it apart.",
	Level:       corpus.Warning,
	IsAboutPair: true,
	find:        (*Pass).findSameTriggers,
	detail:      (*Pass).addSharedWords,
}

// triggerCosine is the cosine similarity at which two descriptions count as nearly the same. If
// they were filled in from one template, the pair's likelihood of doing the same job must also
// reach triggerLikelihood. Below that, nearly all labelled pairs were related skills with different
// jobs.
const triggerCosine, triggerLikelihood = 0.8, 0.65

// isSameTrigger reports whether the pair's descriptions are nearly the same. If they seem to be
// filled in from one template, the pair's likelihood must also reach triggerLikelihood.
func isSameTrigger(pair likelihood.Pair) bool {
	return (pair.IsExtended || pair.Description >= triggerCosine && !pair.IsUneven) && (!pair.FromTemplate || pair.Likelihood >= triggerLikelihood)
}

func (p *Pass) findSameTriggers() (findings []finding.Finding) {
	for _, pair := range p.closePairs(p.competing(isSameTrigger)) {
		// A description that names the other entry already tells the agent which to pick.
		if p.HandOffPlace(pair.A, pair.B) != index.InDescription {
			findings = append(findings,
				p.about(pair, pair.Description, p.named(pair.A, pair.B)+" have nearly the same description"+p.whereHandedOff(pair.A, pair.B)))
		}
	}
	return findings
}
