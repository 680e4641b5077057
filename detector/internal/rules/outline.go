package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// Outline is the rule that reports scenarios in one file that could be one Scenario Outline.
const Outline finding.Rule = "outline"

var outlineRule = Definition{
	Name:           Outline,
	Summary:        "Scenarios in one file differ only in their values",
	Fix:            "Make them one Scenario Outline with these Examples. Keep what their titles say in a column, and tags that differ on Examples of their own.",
	Level:          corpus.Note,
	IsAboutContent: true,
	find:           (*Pass).findOutlines,
}

var cellEscaper = strings.NewReplacer(`\`, `\\`, "|", `\|`)

func (p *Pass) findOutlines() (findings []finding.Finding) {
	for _, o := range scenario.Outlines(p.Fingerprints) {
		f := finding.Finding{
			Score: 1, Members: lists.Map(o.Members, scenarioMember), Content: contentOf(o.Key), Weight: float64(len(o.Members) * o.Members[0].Length),
			Message: fmt.Sprintf("%d scenarios could be one outline", len(o.Members)), SavedSteps: (len(o.Members) - 1) * o.Members[0].Length,
		}
		rows := lists.Map(o.Examples, func(row []string) string {
			return "| " + strings.Join(lists.Map(row, cellEscaper.Replace), " | ") + " |"
		})
		f.Evidence = finding.Lines(slices.Concat(o.Steps, rows)...)
		findings = append(findings, f)
	}
	return findings
}
