package detector

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/scenario"
)

func scenarioFindings(groups []scenario.Group) []Finding {
	findings := make([]Finding, len(groups))
	for i, group := range groups {
		first, level := group.Members[0], corpus.Note
		if group.Kind == scenario.ExactDuplicate {
			level = corpus.Error
		}
		members := make([]Member, len(group.Members))
		for j, member := range group.Members {
			members[j] = Member{Name: member.Title, Path: member.Path, Line: member.Line}
		}
		evidence := []string{"first step: " + first.Opening}
		if group.Kind == scenario.TitleOverlap {
			evidence = []string{"title: " + first.Title}
		}
		findings[i] = newFinding(Finding{
			Rule: Rule(group.Kind), Level: level, Score: 1, Members: members, Evidence: evidence,
			Message: fmt.Sprintf("%d scenarios have %s", len(members), detailOf(group.Kind, first)),
			content: hex.EncodeToString(group.Key[:8]), weight: float64(len(members) * first.Length),
		})
	}
	return findings
}

func detailOf(kind scenario.Kind, first scenario.Print) string {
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

// A ScenarioPair is two nodes that hold members of one finding.
type ScenarioPair struct {
	Kind      Rule      `json:"kind"`
	Severity  string    `json:"severity"` // "blocking" or "advisory"
	Nodes     [2]string `json:"nodes"`
	Scenario  string    `json:"scenario"`
	Detail    string    `json:"detail"`
	Locations [2]string `json:"locations"`
}

// A ScenarioReport is the report of the scenario rules, and the same findings as pairs.
type ScenarioReport struct {
	Report
	Pairs []ScenarioPair
}

// Scenarios applies the scenario rules alone, and reads no skills.
func (g Gate) Scenarios(ctx context.Context, input Input) (ScenarioReport, error) {
	c, err := g.read(ctx, input, depth{features: true})
	if err != nil {
		return ScenarioReport{}, err
	}
	groups := g.Stages.Scenarios(c.prints, g.Policy.Scope)
	findings := scenarioFindings(groups)
	report := ScenarioReport{Report: c.report(slices.Clone(findings), action.Counts{}), Pairs: []ScenarioPair{}}
	shown := map[string]bool{}
	for _, finding := range report.Findings {
		shown[finding.ID] = true
	}
	for i, group := range groups {
		if !shown[findings[i].ID] {
			continue
		}
		severity := "advisory"
		if findings[i].Level == corpus.Error {
			severity = "blocking"
		}
		for _, pair := range group.Pairs() {
			a, b := pair[0], pair[1]
			report.Pairs = append(report.Pairs, ScenarioPair{
				Kind: Rule(group.Kind), Severity: severity, Nodes: [2]string{a.Node(), b.Node()}, Scenario: a.Title, Detail: detailOf(group.Kind, a),
				Locations: [2]string{fmt.Sprintf("%s:%d", a.Path, a.Line), fmt.Sprintf("%s:%d", b.Path, b.Line)},
			})
		}
	}
	return report, nil
}
