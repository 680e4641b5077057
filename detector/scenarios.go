package detector

import (
	"context"
	"slices"

	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/load"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// A ScenarioPair is two folders ("nodes") that contain members of the same finding.
type ScenarioPair = ranking.ScenarioPair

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
	report := x.report(x.run(Selection{}), action.Counts{}, false)
	return ScenarioReport{report, ranking.ScenarioPairs(x.index, report.Findings)}, nil
}

// ExplainScenarios returns two scenarios, each given by its file and any of its lines, and the findings that have both.
func (g Gate) ExplainScenarios(ctx context.Context, input Input, places [2]Member) (members [2]Member, findings []Finding, err error) {
	x, err := g.read(ctx, input, load.Depth{Features: true})
	if err != nil {
		return members, nil, err
	}
	pair, err := rules.ScenariosAt(x.index.Fingerprints, places[0], places[1])
	lacksOne := func(f Finding) bool { return !f.HasScenario(pair[0]) || !f.HasScenario(pair[1]) }
	return pair, slices.DeleteFunc(x.Report().Findings, lacksOne), err
}
