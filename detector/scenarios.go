package detector

import (
	"fmt"
	"path"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// A ScenarioPair is two scenarios that are reported in the same finding. Nodes holds their folders,
// and Locations their files and lines.
type ScenarioPair struct {
	Kind      finding.Rule `json:"kind"`
	Severity  string       `json:"severity"` // "blocking" or "advisory"
	Nodes     [2]string    `json:"nodes"`
	Scenario  string       `json:"scenario"`
	Detail    string       `json:"detail"`
	Locations [2]string    `json:"locations"`
}

// scenarioPairs returns the pairs of scenarios in shown, which holds the findings of the final
// report.
func scenarioPairs(x *index.Index, shown []finding.Finding) []ScenarioPair {
	type key struct {
		rule    finding.Rule
		content string
		first   string // the feature file of one of the scenarios in the finding
	}
	levels := map[key]corpus.Level{}
	for _, f := range shown {
		for _, member := range f.Members {
			levels[key{f.Rule, f.Content, member.Path}] = f.Level
		}
	}
	pairs := []ScenarioPair{}
	for _, group := range x.ScenarioGroups() {
		level, isShown := levels[key{finding.Rule(group.Kind), rules.ScenarioContent(group), group.Members[0].Path}]
		if !isShown {
			continue
		}
		for _, pair := range group.Pairs() {
			a, b, severity := pair[0], pair[1], severityOf(level)
			if x.AsideFeatures[a.Path] || x.AsideFeatures[b.Path] {
				severity = severityOf(corpus.Note)
			}
			pairs = append(pairs, ScenarioPair{
				Kind: finding.Rule(group.Kind), Severity: severity, Nodes: [2]string{a.Node(), b.Node()},
				Scenario: a.Title, Detail: rules.ScenarioDetail(group.Kind, a),
				Locations: [2]string{fmt.Sprintf("%s:%d", a.Path, a.Line), fmt.Sprintf("%s:%d", b.Path, b.Line)},
			})
		}
	}
	// The loop above handles the rules that compare scenarios across folders. Of the other rules, list
	// every "covered" finding, and the "outline" and "repeated-steps" findings that are errors.
	for _, f := range shown {
		if f.Rule == rules.Covered || f.Level == corpus.Error && (f.Rule == rules.Outline || f.Rule == rules.RepeatedSteps) {
			a, b := f.Members[0], f.Members[1]
			pairs = append(pairs, ScenarioPair{
				f.Rule, severityOf(f.Level), [2]string{path.Dir(a.Path) + "/", path.Dir(b.Path) + "/"}, a.Name, f.Message,
				[2]string{fmt.Sprintf("%s:%d", a.Path, a.Line), fmt.Sprintf("%s:%d", b.Path, b.Line)},
			})
		}
	}
	return pairs
}

func severityOf(level corpus.Level) string {
	if level == corpus.Error {
		return "blocking"
	}
	return "advisory"
}
