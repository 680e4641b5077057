package rules

import (
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// ExactDuplicate is the name of the rule.
const ExactDuplicate finding.Rule = "exact-duplicate"

var exactDuplicateRule = Definition{
	Name:           ExactDuplicate,
	Summary:        "The same scenario is in two places",
	Fix:            "If the folders share their step definitions, decide which owns the behaviour, and delete the scenario from the others.",
	Level:          corpus.Error,
	IsAboutContent: true,
	find:           func(p *Pass) []finding.Finding { return p.scenarioFindings(scenario.ExactDuplicate) },
}
