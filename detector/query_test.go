package detector_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

func TestScored(t *testing.T) {
	c := catalog{
		"a-1": "b-2\n" + shell("x", 6), "b-2": "a-1\n" + shell("x", 8), "c-3": "b-2\n" + shell("x", 7) + shell("y", 1),
		"d-4":              shell("x", 4) + shell("z", 5),
		"b-2/.source.json": "", "c-3/.source.json": "", "e-5": shell("w", 9), "f-6": shell("w", 7),
	}
	index := must(gate.Index(t.Context(), c.input()))
	want := []string{"e-5 f-6 1 7 [] true", "a-1 b-2 1 6 [leftright] true", "a-1 c-3 1 6 [] true", "b-2 c-3 0.875 7 [right] false"}
	for top, n := range map[int]int{0: 4, 1: 1, 3: 3, 9: 4} {
		var got []string
		for _, p := range index.Scored(top) {
			got = append(got, fmt.Sprintf("%s %s %v %d [%s] %v", p.Left, p.Right, p.Containment, len(p.Shared), p.HandOff, p.Authored))
		}
		expect(t, want[:n], got)
	}
}

func TestActionsAloneCatchCopiesOnceAndNoMirrors(t *testing.T) {
	code, other := words("a", 30)+shell("x", 6), words("m", 30)+shell("y", 6)
	c := catalog{"a": code, "b": code, "c": code, "p/m": other, "q/m": other, "d": words("d", 30), "e": words("d", 30)}
	expect(t, []string{"error subsumed 1 a:9 b:9 c:5: all 6 actions of a are also in b"},
		lines(must(gate.Index(t.Context(), c.input())).ActionReport().Findings))
}

func TestQueue(t *testing.T) {
	c := catalog{}
	for name, about := range map[string][2]string{
		"a": {"fig plum pear", ""}, "b": {"fig plum pear", ""}, "c": {"fig plum", ""}, "d": {"kiwi", shell("d", 2)}, "e": {"kiwi", shell("e", 3)},
		"f": {"lime", "use g"}, "g": {"lime", ""}, "h": {"date", shell("x", 9)}, "i": {"date", shell("x", 8) + shell("i", 2)},
		"j": {"yuzu", words("j", 30)}, "k": {"yuzu", words("j", 30)}, "l": {"sloe", shell("l", 5)}, "m": {"sloe", shell("l", 6)},
	} {
		c[name+"/SKILL.md"] = plant.Skill(about[0], about[1])
	}
	want := []string{"a b 0 [fig pear plum]", "d e 2 [kiwi]", "a c 0 [fig plum]", "b c 0 [fig plum]"}
	for n, count := range map[int]int{0: 0, 1: 1, 9: 4} {
		got := []string{}
		for _, p := range must(gate.Index(t.Context(), c.input())).Queue(n) {
			got = append(got, fmt.Sprint(p.Left, " ", p.Right, " ", p.Actions, p.Words))
		}
		expect(t, want[:count], got)
	}
}

func TestQueueRepeatsOneSkillBeforeTwo(t *testing.T) {
	c := catalog{}
	for name, about := range map[string]string{
		"a": "fig plum pear kiwi lime", "b": "fig plum pear", "c": "date yuzu sloe kiwi lime nut", "d": "date yuzu sloe", "e": "nut",
	} {
		c[name+"/SKILL.md"] = plant.Skill(about, "")
	}
	var got []string
	for _, p := range must(gate.Index(t.Context(), c.input())).Queue(9) {
		got = append(got, p.Left+p.Right)
	}
	expect(t, []string{"ab", "cd", "ce", "ac"}, got)
}

func TestProseOrder(t *testing.T) {
	c := catalog{"p/dd": "fig plum", "q/cc": "fig plum", "r/bb": "fig plum", "s/aa": "fig plum pear"}
	report := must(gate.Prose(t.Context(), c.input(), detector.ProseQuery{Weighting: detector.RawWeights, Threshold: 0.5, Top: 5}))
	var got []string
	for _, p := range report.Pairs {
		got = append(got, fmt.Sprint(p.A, " ", p.BPath[:4], " ", p.Similarity))
	}
	expect(t, []string{"bb q/cc 1", "bb p/dd 1", "cc p/dd 1", "aa r/bb 0.8165", "aa q/cc 0.8165"}, got)
	expect(t, 6, report.Total)
}

func TestExplain(t *testing.T) {
	c := catalog{"p/m": words("m", 30), "q/m": words("m", 30), "edge-1": words("e", 104), "edge-2": words("e", 94) + words("f", 10)}
	for i := range 6 {
		c[fmt.Sprint("house-", i)] = shell("house", 8)
	}
	c["oak"], c["yew"] = words("o", 900)+words("quote", 80), words("y", 900)+words("quote", 80)
	input := c.input()
	input.Roots = append(input.Roots, demo.Roots...)
	index := must(gate.Index(t.Context(), input))
	for pair, want := range map[string]string{
		"p/m q/m/SKILL.md":            "mirrors|count as one skill|reported; see below|1",
		"edge-1 edge-2":               "a copy|count as one skill|reported; see below|1",
		"oak yew":                     "no copy|fewer than 5 actions|under the likelihood|1",
		"review queue-drain":          "no copy|fewer than 5 actions|under the likelihood|0",
		"house-0 house-1":             "fewer than 20 words|common in this catalog|three nearest|2",
		"tls-renew cert-rehearsal":    "no copy|subsumed||1",
		"model-serve speech-serve":    "no copy|than min-shared 8|three nearest|1",
		"pg-backup pg-restore":        "no copy|and declared|three nearest|1",
		"table-stats parquet-profile": "no copy|and above max-overlap||1",
		"helm-release helm-rollback":  "no copy|not above max-overlap||1",
	} {
		left, right, _ := strings.Cut(pair, " ")
		e := must(index.Explain(left, right))
		for i, got := range []string{e.TextVerdict, e.ActionVerdict, e.WordingVerdict, fmt.Sprint(len(e.Findings))} {
			if part := strings.Split(want, "|")[i]; !strings.Contains(got, part) {
				t.Errorf("%s: %q lacks %q", pair, got, part)
			}
		}
	}
	for pair, want := range map[[2]string]string{
		{"m", "review"}: "give one's path: p/m, q/m", {"review", "nope"}: `has the name or path "nope"`, {"review", "skills/review"}: "are one skill",
	} {
		if _, err := index.Explain(pair[0], pair[1]); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v: err = %v, want %q", pair, err, want)
		}
	}
}

func TestScenarioPairs(t *testing.T) {
	feature := func(background, steps string) string { return "Feature: F\n" + background + "Scenario: S\n" + steps }
	const guest = "Background:\nGiven a guest\n"
	c := catalog{
		"a/x.feature": feature(guest, "Given a"), "b/x.feature": feature(guest, "Given a"), "x.feature": feature("", "Given a"),
		"c/x.feature": "Feature: F\nScenario: T\nGiven b\nAnd c", "d/x.feature": "Feature: F\nScenario: U\nGiven b\nAnd c\nScenario: T\nGiven d",
	}
	report := must(gate.Scenarios(t.Context(), c.input()))
	var got []string
	for _, p := range report.Pairs {
		got = append(got, fmt.Sprint(p.Severity, " ", p.Nodes, p.Locations, " ", p.Detail))
	}
	for _, f := range report.Findings {
		got = append(got, fmt.Sprint(f.Rule, f.Texts()))
	}
	expect(t, []string{
		"blocking [a/ b/] [a/x.feature:4 b/x.feature:4] the same step after the same Background",
		"blocking [c/ d/] [c/x.feature:2 d/x.feature:2] the same 2 steps",
		"advisory [a/ ./] [a/x.feature:4 x.feature:2] the same step after different Backgrounds",
		"advisory [b/ ./] [b/x.feature:4 x.feature:2] the same step after different Backgrounds",
		"advisory [c/ d/] [c/x.feature:2 d/x.feature:5] the same title and different steps",
		"exact-duplicate[Given b And c]", "exact-duplicate[Given a]",
		"same-steps[Given a where the Backgrounds start to differ, one has: Given a guest; the other: nothing]", "title-overlap[title: T]",
	}, got)
}

func TestAFindingInvolvesItsMembersAndTheirCopies(t *testing.T) {
	text := words("a", 100)
	c := catalog{"a": text + shell("x", 6), "b": text, "c": words("c", 30) + shell("x", 9), "d": ""}
	index := must(gate.Index(t.Context(), c.input()))
	finding := index.ActionReport().Findings[0]
	for name, want := range map[string]bool{"a": true, "b": true, "c": true, "d": false, "bb": false} {
		if slices.ContainsFunc(index.Twins(name+"/SKILL.md"), finding.Has) != want {
			t.Errorf("a twin of %s is a member: %v", name, !want)
		}
	}
}

func TestEqualPairsAreInPathOrder(t *testing.T) {
	c := catalog{}
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		c[name] = shell("x", 6)
	}
	index := must(gate.Index(t.Context(), c.input()))
	var findings, scored []string
	for i, f := range index.ActionReport().Findings {
		findings, scored = append(findings, f.Members[0].Name+f.Members[1].Name), append(scored, index.Scored(0)[i].Left+index.Scored(0)[i].Right)
	}
	want := strings.Fields("ab ac ad ae bc bd be cd ce de")
	expect(t, [][]string{want, want}, [][]string{findings, scored})
}

func TestQueueLeavesOutWordsThatOver30SkillsHave(t *testing.T) {
	for skills, want := range map[int]int{30: 1, 31: 0} {
		c := catalog{}
		for i := range skills {
			c[fmt.Sprint("s", i, "/SKILL.md")] = plant.Skill("fig", "")
		}
		expect(t, want, len(must(gate.Index(t.Context(), c.input())).Queue(1)))
	}
}

func TestTheTopScoredPairsAreTheFirstOfAll(t *testing.T) {
	c := catalog{}
	for i := range 6 {
		c[fmt.Sprint("s", i)] = words(fmt.Sprint(i), 60) + shell("zed", 8) + shell(fmt.Sprint("own", i), 2+i/4)
	}
	index := must(gate.Index(t.Context(), c.input()))
	var got []string
	for _, pair := range index.Scored(3) {
		got = append(got, pair.Left+pair.Right)
	}
	expect(t, []string{"s0s1", "s0s2", "s0s3"}, got)
	expect(t, 15, len(index.Scored(0)))
}

func TestCosinesAreOfFoldersAndZeroForOneWithNoSkill(t *testing.T) {
	index := must(gate.Index(t.Context(), catalog{"a": "kettle otter", "b": "kettle otter"}.input()))
	expect(t, []float64{1, 0, 0}, index.Cosines(detector.RawWeights, [][2]string{{"a", "b"}, {"b", "gone"}, {"gone", "b"}}))
}

func TestABodyIsComparedFromTwentyWords(t *testing.T) {
	index := must(gate.Index(t.Context(), catalog{"a": words("a", 19), "b": words("b", 20)}.input()))
	expect(t, [2]bool{false, true}, [2]bool{index.IsCompared(0), index.IsCompared(1)})
}

func TestEveryWayInReturnsTheErrorOfACancelledRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	input, file := catalog{"a": "x"}.input(), filepath.Join(t.TempDir(), "index")
	input.Candidates = input.Roots
	index := must(gate.Index(ctx, input))
	cancel()
	var errs [7]error
	_, errs[0] = gate.Open(ctx, input)
	_, errs[1] = gate.Snapshot(ctx, input)
	_, errs[2] = gate.Scenarios(ctx, input)
	_, _, errs[3] = gate.ExplainScenarios(ctx, input, [2]detector.Member{})
	_, errs[4] = gate.Store(ctx, file, input)
	_, errs[5] = gate.LookUp(ctx, file, input)
	_, errs[6] = index.Pairs(ctx, input.Roots[0])
	for i, err := range errs {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("way %d: %v", i, err)
		}
	}
}
