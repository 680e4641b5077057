package detector_test

import (
	"fmt"
	"testing"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

func TestBaseline(t *testing.T) {
	text := words("text", 100)
	acting := func(name string, shared int) string {
		return words(name, 60) + shell("x", shared) + shell(name, 12-shared)
	}
	feature := func(step string) string { return "Feature: F\nScenario: S\nGiven " + step + "\n" }
	copies, pair := catalog{"a": text, "b": text, "c": text}, catalog{"a": acting("a", 10), "b": acting("b", 10)}
	scenarios := catalog{"p/x.feature": feature("1"), "q/x.feature": feature("1")}
	for name, c := range map[string]struct {
		before, after catalog
		want          string // new, known, stale
	}{
		"lines move":                    {copies, copies.with(catalog{"a": "\n\nmore " + text}), "0 1 0"},
		"a member leaves":               {copies, catalog{"a": text, "c": text}, "0 1 0"},
		"every member is renamed":       {copies, catalog{"x": text, "y": text, "z": text}, "0 1 0"},
		"one is renamed and edited":     {copies, catalog{"a": text, "b": text, "z": text + "more"}, "0 1 0"},
		"two come for one":              {copies, catalog{"a": text, "b": text, "y": text, "z": text + "more"}, "1 0 1"},
		"a member joins":                {copies, copies.with(catalog{"d": text}), "1 0 1"},
		"one joins as one is mended":    {copies, copies.with(catalog{"c": words("c", 50), "d": text}), "1 0 1"},
		"all are others":                {copies, catalog{"a": words("a", 50), "x": words("new", 50), "y": words("new", 50)}, "1 0 1"},
		"it is mended":                  {copies, catalog{"a": text}, "0 0 1"},
		"a pair grows":                  {pair, catalog{"a": acting("a", 11), "b": acting("b", 11)}, "0 1 0"},
		"a pair shrinks to a note":      {pair, pair.with(catalog{"b": acting("b", 8)}), "0 1 0"},
		"a stranger with the same code": {pair, catalog{"a": pair["a"], "z": acting("z", 10)}, "1 0 1"},
		"both are renamed and edited":   {pair, catalog{"y": "Y\n" + pair["a"], "z": "Z\n" + pair["b"]}, "0 1 0"},
		"a stranger takes a place":      {pair, catalog{"a": pair["a"], "z": acting("z", 9)}, "1 0 1"},
		"a scenario's folder moves":     {scenarios, catalog{"p/x.feature": feature("1"), "r/x.feature": feature("1")}, "0 1 0"},
		"another scenario, same files":  {scenarios, catalog{"p/x.feature": feature("2"), "q/x.feature": feature("2")}, "1 0 1"},
		"a third in a known file":       {scenarios, scenarios.with(catalog{"q/x.feature": feature("1") + "Scenario: T\nGiven 1\n"}), "1 0 1"},
	} {
		t.Run(name, func(t *testing.T) {
			// Written under --advisory and read without: the flags must not matter.
			advisory := gate
			advisory.Policy.Advisory = true
			input := c.after.input()
			input.Baselines = []detector.Baseline{must(advisory.Run(t.Context(), c.before.input())).Baseline()}
			report := must(gate.Run(t.Context(), input))
			expect(t, c.want, fmt.Sprint(len(report.Findings), report.Known, len(report.Stale)))

			input.Baselines = []detector.Baseline{must(gate.Snapshot(t.Context(), c.before.input()))}
			report = must(gate.Run(t.Context(), input))
			expect(t, c.want[:4]+"0", fmt.Sprint(len(report.Findings), report.Known, len(report.Stale)))
		})
	}
}

func TestASnapshotExcusesOldProblems(t *testing.T) {
	before := catalog{"a": "```", "b": "", "x.feature": "bad"}
	input := before.with(catalog{"a": "moved\n```", "b": "```", "y.feature": "bad"}).input()
	input.Baselines = []detector.Baseline{must(gate.Snapshot(t.Context(), before.input()))}
	var paths []string
	for _, problem := range must(gate.Run(t.Context(), input)).Problems {
		paths = append(paths, problem.Path)
	}
	expect(t, []string{"y.feature", "b/SKILL.md"}, paths)
}

func TestBaselineIsSortedByRuleAndPath(t *testing.T) {
	var got []string
	for _, entry := range must(gate.Run(t.Context(), demo)).Baseline().Records[:5] {
		got = append(got, fmt.Sprint(entry.Rule, " ", entry.Level, " ", entry.Members[0].Path))
	}
	expect(t, []string{
		"copy error incoming/nightly-archive/SKILL.md", "subsumed error incoming/cert-rehearsal/SKILL.md",
		"undeclared error incoming/table-stats/SKILL.md",
		"undeclared warning incoming/vendor-cve-check/SKILL.md", "exact-duplicate error features/orders/cancelling.feature",
	}, got)
}

func TestWaiversNameMembersInAnyWay(t *testing.T) {
	input := catalog{
		"skills/one": words("x", 30), "skills/two": words("x", 30), "p/x.feature": "Feature: F\nScenario: S\nGiven a",
		"q/x.feature": "Feature: F\nScenario: T\nGiven a",
	}.input()
	input.Working = "/repo"
	for member, waived := range map[string]int{
		"two": 1, "skills/two": 1, "./skills/two/": 1, "two/SKILL.md": 1, "repo/skills/two": 1, "skills": 0, "wo": 0, "other/two": 0,
		"other/skills/two": 0, "../skills/two": 1, "q": 1, "q/x.feature": 1, "q/x.feature:2": 1, "T": 1, "q/x.feature:3": 0,
	} {
		g := gate
		g.Policy.Allow = []detector.Waiver{
			{Rule: detector.Copy, Members: []string{"one", member}, Reason: "x"},
			{Rule: detector.ExactDuplicate, Members: []string{"p", member}, Reason: "x"},
		}
		if report := must(g.Run(t.Context(), input)); report.Waived != waived || len(report.Findings) != 2-waived {
			t.Errorf("%q waives %d findings, and leaves %d", member, report.Waived, len(report.Findings))
		}
	}
}

func TestCandidatesSeeOnlyTheirOwnFindings(t *testing.T) {
	input := catalog{"a": words("x", 30), "b": words("x", 30), "c": words("y", 30), "d": "fig plum pear", "e": "pear plum fig"}.input()
	input.Candidates = []corpus.Root{catalog{"new": words("y", 30), "other": "plum fig pear"}.root()}
	var got []string
	for _, f := range must(gate.Run(t.Context(), input)).Findings {
		got = append(got, f.Message)
	}
	expect(t, []string{"c and new are copies", "d and other may be for one job", "e and other may be for one job"}, got)
}
