package detector

import (
	"context"
	"slices"

	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/load"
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
	x, err := g.read(ctx, input, load.Depth{Features: true})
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
	x, err := g.read(ctx, input, load.Depth{Features: true})
	if err != nil {
		return members, nil, err
	}
	pair, err := rules.ScenariosAt(x.index.Prints, finding.Member(places[0]), finding.Member(places[1]))
	lacksOne := func(f Finding) bool { return !f.internal().HasScenario(pair[0]) || !f.internal().HasScenario(pair[1]) }
	return [2]Member{Member(pair[0]), Member(pair[1])}, slices.DeleteFunc(x.Report().Findings, lacksOne), err
}
