package rules

import (
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// TitleOverlap is the name of the rule.
const TitleOverlap finding.Rule = "title-overlap"

var titleOverlapRule = Definition{
	Name:           TitleOverlap,
	Summary:        "Scenarios have one title and different steps",
	Fix:            "If they specify one behaviour, keep one; if not, give them titles that tell them apart.",
	Level:          corpus.Note,
	IsAboutContent: true,
	find:           func(p *Pass) []finding.Finding { return p.scenarioFindings(scenario.TitleOverlap) },
}
