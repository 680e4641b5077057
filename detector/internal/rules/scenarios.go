package rules

import (
	"encoding/hex"
	"fmt"

	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// What the rules for equal scenarios have in common.

func (p *Pass) scenarioFindings(kind scenario.Kind) (findings []finding.Finding) {
	for _, group := range p.ScenarioGroups() {
		if group.Kind != kind {
			continue
		}
		first := group.Members[0]
		evidence := "first step: " + first.Opening
		if kind == scenario.TitleOverlap {
			evidence = "title: " + first.Title
		}
		findings = append(findings, finding.Finding{
			Score: 1, Members: scenarioMembers(group.Members), Evidence: finding.Items(evidence),
			Message: fmt.Sprintf("%d scenarios have %s", len(group.Members), ScenarioDetail(kind, first)),
			Content: ScenarioContent(group), Weight: float64(len(group.Members) * first.Length),
		})
	}
	return findings
}

func scenarioMembers(prints []scenario.Print) []finding.Member {
	members := make([]finding.Member, len(prints))
	for i, s := range prints {
		members[i] = finding.Member{Name: s.Title, Path: s.Path, Line: s.Line, IsScenario: true}
	}
	return members
}

// ScenarioContent is the content of a group's finding.
func ScenarioContent(group scenario.Group) string { return hex.EncodeToString(group.Key[:8]) }

// ScenarioDetail says what the scenarios of a group have in common.
func ScenarioDetail(kind scenario.Kind, first scenario.Print) string {
	steps := fmt.Sprintf("the same %d steps", first.Length)
	if first.Length == 1 {
		steps = "the same step"
	}
	switch {
	case kind == scenario.TitleOverlap:
		return "the same title and different steps"
	case kind == scenario.SameSteps:
		return steps + " after different Backgrounds"
	case first.Background != scenario.Digest{}:
		return steps + " after the same Background"
	default:
		return steps
	}
}
