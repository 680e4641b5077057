package detector

import (
	"context"
	"errors"
	"slices"

	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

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
	x, err := g.read(ctx, input, depth{features: true})
	if err != nil {
		return ScenarioReport{}, err
	}
	report := x.report(x.pass().Run(everyRule), action.Counts{}, false)
	pairs := each(ranking.ScenarioPairs(x.index, each(report.Findings, Finding.internal)), func(p ranking.ScenarioPair) ScenarioPair {
		return ScenarioPair{Rule(p.Kind), p.Severity, p.Nodes, p.Scenario, p.Detail, p.Locations}
	})
	return ScenarioReport{report, pairs}, nil
}

// ExplainScenarios returns two scenarios, each given by its file and any of its lines, and the findings that have both.
func (g Gate) ExplainScenarios(ctx context.Context, input Input, places [2]Member) (members [2]Member, findings []Finding, err error) {
	x, err := g.read(ctx, input, depth{features: true})
	for i := 0; i < len(places) && err == nil; i++ {
		var found finding.Member
		found, err = rules.ScenarioAt(x.index.Prints, places[i].Path, places[i].Line)
		members[i] = Member(found)
	}
	if err == nil && members[0].Path == members[1].Path && members[0].Line == members[1].Line {
		err = errors.New("those are one scenario")
	}
	if err != nil {
		return members, nil, err
	}
	return members, slices.DeleteFunc(x.Report().Findings, func(f Finding) bool {
		return slices.ContainsFunc(members[:], func(wanted Member) bool {
			return !slices.ContainsFunc(f.Members, func(m Member) bool { return m.Path == wanted.Path && m.ScenarioLine == wanted.Line })
		})
	}), nil
}
