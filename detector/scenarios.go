package detector

import (
	"context"

	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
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
