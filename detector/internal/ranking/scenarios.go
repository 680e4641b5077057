package ranking

import (
	"fmt"
	"path"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// A ScenarioPair is two nodes that hold members of one finding.
type ScenarioPair struct {
	Kind      finding.Rule `json:"kind"`
	Severity  string       `json:"severity"` // "blocking" or "advisory"
	Nodes     [2]string    `json:"nodes"`
	Scenario  string       `json:"scenario"`
	Detail    string       `json:"detail"`
	Locations [2]string    `json:"locations"`
}

// ScenarioPairs lists the scenario findings that are shown, as pairs.
func ScenarioPairs(x *index.Index, shown []finding.Finding) []ScenarioPair {
	type key struct {
		rule    finding.Rule
		content string
	}
	levels := map[key]corpus.Level{}
	for _, f := range shown {
		levels[key{f.Rule, f.Content}] = f.Level
	}
	pairs := []ScenarioPair{}
	for _, group := range x.ScenarioGroups() {
		level, isShown := levels[key{finding.Rule(group.Kind), rules.ScenarioContent(group)}]
		if !isShown {
			continue
		}
		severity := "advisory"
		if level == corpus.Error {
			severity = "blocking"
		}
		for _, pair := range group.Pairs() {
			a, b := pair[0], pair[1]
			pairs = append(pairs, ScenarioPair{
				Kind: finding.Rule(group.Kind), Severity: severity, Nodes: [2]string{a.Node(), b.Node()}, Scenario: a.Title, Detail: rules.ScenarioDetail(group.Kind, a),
				Locations: [2]string{fmt.Sprintf("%s:%d", a.Path, a.Line), fmt.Sprintf("%s:%d", b.Path, b.Line)},
			})
		}
	}
	// The later rules have no pairs of nodes, but what blocks must be seen.
	for _, f := range shown {
		if f.Level == corpus.Error && (f.Rule == rules.Covered || f.Rule == rules.Outline) {
			a, b := f.Members[0], f.Members[1]
			pairs = append(pairs, ScenarioPair{
				f.Rule, "blocking", [2]string{path.Dir(a.Path) + "/", path.Dir(b.Path) + "/"}, a.Name, f.Message,
				[2]string{fmt.Sprintf("%s:%d", a.Path, a.Line), fmt.Sprintf("%s:%d", b.Path, b.Line)},
			})
		}
	}
	return pairs
}
