package rules

import (
	"fmt"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
)

// SameJob is the name of the rule.
const SameJob = "same-job"

var sameJobRule = Definition{
	Name:        SameJob,
	Summary:     "Two skills are likely for one job, and neither names the other",
	Fix:         "Read both. If they do one job, merge them; if a request could go to either, name the other in one description; if not, label them distinct.",
	Level:       corpus.Warning,
	IsAboutPair: true,
	Find:        (*Pass).findSameJobs,
}

// IsSameJob reports whether a pair is likely enough, with no hand-off.
func IsSameJob(pair likelihood.Pair, minLikelihood float64) bool {
	return pair.Likelihood >= minLikelihood && !pair.Declared
}

func (p *Pass) findSameJobs() (findings []finding.Finding) {
	for _, pair := range p.closePairs(p.IsSameJob) {
		findings = append(findings, finding.Finding{
			Skills: []int{pair.A, pair.B}, Score: pair.Likelihood,
			Message: fmt.Sprintf("%s and %s are likely for one job", p.Skills[pair.A].Name, p.Skills[pair.B].Name),
		})
	}
	p.addSharedWords(findings)
	return findings
}
