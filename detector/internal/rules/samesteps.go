package rules

import (
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// SameSteps is the name of the rule.
const SameSteps finding.Rule = "same-steps"

var sameStepsRule = Definition{
	Name:           SameSteps,
	Summary:        "Scenarios have the same steps after different Backgrounds",
	Fix:            "If the Background does not change the outcome, keep one; if it does, say so in the titles.",
	Level:          corpus.Note,
	IsAboutContent: true,
	find:           func(p *Pass) []finding.Finding { return p.scenarioFindings(scenario.SameSteps) },
}
