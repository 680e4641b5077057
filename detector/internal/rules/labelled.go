package rules

import (
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
)

// Labelled is the name of the rule.
const Labelled finding.Rule = "labelled"

var labelledRule = Definition{
	Name:         Labelled,
	Summary:      "A label says that two skills overlap",
	Fix:          "Keep one, after moving into it what only the other has. If the label is wrong, change it with overlap label.",
	Level:        corpus.Error,
	IsAboutPair:  true,
	IsAboutNames: true,
	find:         (*Pass).findLabelled,
}

// The labels of a pair.
const (
	Duplicate = "duplicate"
	Competing = "competing"
	Distinct  = "distinct"
)

// A Decision is a label, such as "duplicate", that a person or a model gave to a pair and that has
// not expired. A and B are positions in the index. ByJudge is true if a model gave it.
type Decision struct {
	A, B          int
	Label, Reason string
	ByJudge       bool
}

func (p *Pass) findLabelled() (findings []finding.Finding) {
	for _, d := range p.Decisions {
		a, b := min(d.A, d.B), max(d.A, d.B)
		if d.Label == Distinct || d.Label == Competing && (p.HandOffPlace(a, b) == index.InDescription || !p.CanCompete(a, b)) {
			continue
		}
		f := finding.Finding{
			Entries: []int{a, b}, Score: 1, Message: p.named(a, b) + " are labelled " + d.Label,
		}
		if d.ByJudge {
			f.Message += " by a judge"
			f.Fix = "A model gave this label. Read both skills, then confirm or change it with overlap label."
		}
		if d.Reason != "" {
			f.Evidence = finding.Lines(d.Reason)
		}
		if d.Label == Competing {
			f.Message += p.whereHandedOff(a, b)
			f.Level = corpus.Warning
			f.Fix = "Where they compete, say in one description when to use the other, by name."
		}
		findings = append(findings, f)
	}
	return findings
}
