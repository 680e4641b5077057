package detector_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/mutants/selftest"
)

// catalog maps each skill's folder to its body; any other path is a file as it is.
type catalog map[string]string

func (c catalog) root() corpus.Root {
	files := plant.Files{}
	for name, text := range c {
		if strings.Contains(name[1:], ".") {
			files[name] = text
		} else {
			files[name+"/SKILL.md"] = plant.Skill("''", text)
		}
	}
	return files.Root()
}

func (c catalog) input() detector.Input { return detector.Input{Roots: []corpus.Root{c.root()}} }

func (c catalog) with(more catalog) catalog {
	all := maps.Clone(c)
	maps.Copy(all, more)
	return all
}

var (
	gate  = detector.New(detector.DefaultPolicy())
	words = plant.Words
	shell = plant.Shell
	demo  = detector.Input{Roots: []corpus.Root{sample.Demo()}}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// lines describes findings in full, but for similar notes.
func lines(findings []detector.Finding) (described []string) {
	for _, f := range findings {
		if f.Rule == detector.Similar {
			continue
		}
		line := fmt.Sprintf("%s %s %v", f.Level, f.Rule, f.Score)
		for _, m := range f.Members {
			line += fmt.Sprintf(" %s:%d", strings.TrimSuffix(m.Path, "/SKILL.md"), m.Line)
			if m.EndLine > 0 {
				line += fmt.Sprint("-", m.EndLine)
			}
			if m.SeenAt != "" {
				line += "@" + m.SeenAt
			}
		}
		described = append(described, line+": "+f.Message)
	}
	return described
}

func expect[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTheSelfTestPasses(t *testing.T) {
	for _, result := range selftest.Run(t.Context(), selftest.Checks(), &selftest.Subject{Gate: gate, Catalog: sample.Reference()}) {
		if result.Status != selftest.Passed && !result.OfCommand {
			t.Errorf("%s %s: %s", result.ID, result.Status, result.Detail)
		}
	}
}

func TestFindings(t *testing.T) {
	text, block := words("text", 104), words("block", 60)
	own := func(name string, parts ...string) string { return words(name, 60) + strings.Join(parts, "") }
	made := func(name string) string { return words("template", 100) + words(name, 40) }
	for name, c := range map[string]struct {
		catalog catalog
		want    []string
	}{
		"larger groups of copies come first, scored by their weakest link": {
			catalog{"a": block, "b": block, "c": text, "d": words("text", 99) + words("d", 5), "e": "\n\n" + text},
			[]string{"error copy 0.95 c:5 d:5 e:7: 3 skills are copies", "error copy 1 a:5 b:5: a and b are copies"},
		},
		"a copy of a mirror is a copy": {
			catalog{"p/a": text, "q/a": text, "q/b": text},
			[]string{
				"error copy 1 p/a:5 q/a:5 q/b:5: 3 skills are copies",
				"note same-name 1 p/a:5 q/a:5: 2 skills are named a, and are identical: a mirror",
			},
		},
		"namesakes under one parent are no mirrors": {
			catalog{"a-b": text, "a_b": text, "c-d": own("1", shell("x", 5)), "c_d": own("2", shell("x", 6))},
			[]string{"error copy 1 a-b:5 a_b:5: a-b and a_b are copies", "error subsumed 1 c-d:12 c_d:12: all 5 actions of c-d are also in c_d"},
		},
		"namesakes get same-name alone": {
			catalog{"a-b": own("1", block), "a_b": own("2", block), "p/c": own("3", shell("x", 6)), "q/c": own("4", shell("x", 6))},
			[]string{
				"warning same-name 0.0476 p/c:5 q/c:5: 2 skills are named c, and differ altogether",
				"warning same-name 0.4828 a-b:5 a_b:5: 2 skills are named a-b, and have diverged",
			},
		},
		"two groups are one pair, by their closest members": {
			catalog{
				"a1": text + shell("x", 8) + shell("p", 4), "a2": text + shell("x", 8) + shell("q", 1), "a3": text + shell("x", 8) + shell("r", 2),
				"b": own("b", shell("x", 8), shell("y", 9)),
			},
			[]string{
				"error copy 0.9821 a1:5 a2:5 a3:5: 3 skills are copies",
				"error undeclared 0.8889 a2:17 b:12: a2 shares 8 of its 9 actions with b, and neither names the other",
			},
		},
		"an authored copy speaks for an imported original": {
			catalog{
				"a1": text + shell("x", 6), "a1/.source.json": "", "a2": text + shell("x", 6), "b": own("b", shell("x", 9)), "b/.source.json": "",
			},
			[]string{"error copy 1 a1:5 a2:5: a1 and a2 are copies", "error subsumed 1 a2:17 b:12: all 6 actions of a2 are also in b"},
		},
		"a namesake's hand-off is its own": {
			catalog{
				"p/a": "use b\n" + own("1", shell("x", 8), shell("y", 1)), "q/a": own("2", shell("x", 8), shell("z", 2)),
				"r/b": own("3", shell("x", 8), shell("w", 9)),
			},
			[]string{
				"error undeclared 0.8 q/a:12 r/b:12: a shares 8 of its 10 actions with b, and neither names the other",
				"warning same-name 0.0882 p/a:5 q/a:5: 2 skills are named a, and differ altogether",
			},
		},
		"a pair is reported once, and evidence in a bundle is placed": {
			catalog{"a": own("a", block, shell("x", 7)), "b": own("b", block), "b/run.md": "\n" + shell("x", 5)},
			[]string{"error subsumed 1 a:18 b:5@b/run.md:3: all 5 actions of b are also in a"},
		},
		"a family that is half template is called that": {
			catalog{
				"a": made("a") + shell("x", 9), "b": made("b"), "c": made("c") + shell("x", 9),
				"d": own("d", shell("x", 9)), "e": own("e", shell("x", 9)), "f": own("f", shell("x", 9)),
				"g": own("g", shell("x", 9)), "h": made("h"),
			},
			[]string{"note family 0.7023 a:5 b:5 c:5 d:5 e:5 f:5 g:5 h:5: 8 skills come from one template, which makes up 70% of a body"},
		},
		"a template is discounted from passages": {
			catalog{"a": made("a"), "b": made("b"), "c": made("c"), "d": made("d") + words("more", 200)},
			[]string{`note family 0.7059 a:5 b:5 c:5: 3 skills come from one template, which makes up 71% of a body`},
		},
		"larger families and more repeated passages come first": {
			catalog{
				"a": made("a"), "b": made("b"), "c": made("c"),
				"d": own("d", shell("x", 9)), "e": own("e", shell("x", 9)), "f": own("f", shell("x", 9)), "g": own("g", shell("x", 9)),
				"h": own("h", shell("x", 9)), "i": own("i", shell("x", 9), shell("y", 18)), "j": own("j", shell("x", 9), shell("z", 19)),
				"k": own("k", block), "l": own("l", block, words("l2", 30)), "m": own("m", text, words("m2", 150)),
				"n": own("n", text, words("n2", 150)),
			},
			[]string{
				"note family 0.75 d:5 e:5 f:5 g:5 h:5 i:5: 6 skills run the same common actions, which make up 75% of what they do",
				"note family 0.7059 a:5 b:5 c:5: 3 skills come from one template, which makes up 71% of a body",
				"note passage 0.3312 m:11-21 n:11-21: a block of 104 words is kept in 2 skills",
				"note passage 0.5 k:11-16 l:11-16: a block of 60 words is kept in 2 skills",
			},
		},
	} {
		t.Run(name, func(t *testing.T) { expect(t, c.want, lines(must(gate.Run(t.Context(), c.catalog.input())).Findings)) })
	}
}

func TestOfEquallyWeakLinksTheFirstIsShown(t *testing.T) {
	c := catalog{"a": words("x", 44), "b": words("x", 34), "c": words("x", 24)}
	expect(t, "30 of 30 five-word runs shared", must(gate.Run(t.Context(), c.input())).Findings[0].Texts()[0])
}

func TestAStubInLongerSkillsIsNamed(t *testing.T) {
	stub := words("stub", 24)
	c := catalog{"a": stub + words("a", 25), "b": stub + words("b", 24), "stub": stub}
	expect(t, []string{"error copy 1 a:5 stub:5: the text of stub is a part of a", "error copy 1 b:5 stub:5: the text of stub is a part of b"},
		lines(must(gate.Run(t.Context(), c.input())).Findings)[:2])
}

func TestADriftedMirrorShowsWhatDiffers(t *testing.T) {
	text := words("text", 60)
	for name, c := range map[string]struct {
		catalog catalog
		want    []string
	}{
		"lines and files": {
			catalog{
				"p/a": text + "old\n", "q/a": "new\n\n" + text, "q/a/x.md": "", "p/a/y.md": "same", "q/a/y.md": "same\n", "r/a": words("other", 60),
			},
			[]string{
				"mixed", "diverged: p/a, q/a", "different altogether: r/a", "only in p/a/SKILL.md:11: old",
				"only in q/a/SKILL.md:5: new", "only in q/a/x.md",
			},
		},
		"many lines": {
			catalog{"p/a": text + "1\n2\n3\n4", "q/a": text + "5\n6\n7"},
			[]string{
				"diverged", "only in p/a/SKILL.md:11: 1", "only in p/a/SKILL.md:12: 2", "only in q/a/SKILL.md:11: 5",
				"only in q/a/SKILL.md:12: 6", "3 more lines differ",
			},
		},
		"of equally close ones, the first": {
			catalog{"p/a": text, "q/a": text + "1", "r/a": text + "2"}, []string{"diverged", "diverged: p/a, q/a, r/a", "only in q/a/SKILL.md:11: 1"},
		},
		"a line for a line": {
			catalog{"p/a": text + "1", "q/a": text + "2"}, []string{"diverged", "only in p/a/SKILL.md:11: 1", "only in q/a/SKILL.md:11: 2"},
		},
		"one side": {
			catalog{"p/a": text + "1\n2\n3\n4", "q/a": text},
			[]string{
				"diverged", "only in p/a/SKILL.md:11: 1", "only in p/a/SKILL.md:12: 2", "only in p/a/SKILL.md:13: 3", "only in p/a/SKILL.md:14: 4",
			},
		},
		"late in a long line": {
			catalog{"p/a": text + strings.Repeat("é ", 100) + "old", "q/a": text + strings.Repeat("é ", 100) + "new"},
			[]string{
				"diverged", "only in p/a/SKILL.md:11: … " + strings.Repeat("é ", 16) + "old",
				"only in q/a/SKILL.md:11: … " + strings.Repeat("é ", 16) + "new",
			},
		},
		"order": {catalog{"p/a": text + "1\n2", "q/a": text + "2\n1"}, []string{"diverged", "the same lines, in another order or spacing"}},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, c.want, must(gate.Run(t.Context(), c.catalog.input())).Findings[0].Texts())
		})
	}
}

func TestSimilarNotesAreRankedAndNeverRepeatAPair(t *testing.T) {
	backwards := func(text string) string {
		fields := strings.Fields(text)
		slices.Reverse(fields)
		return strings.Join(fields, " ") + "\n"
	}
	c := catalog{}
	for i := range 104 {
		c[fmt.Sprint("a", i)], c[fmt.Sprint("b", i)] = words(fmt.Sprint(i), 30)+words(fmt.Sprint("own", i), i/4), backwards(words(fmt.Sprint(i), 30))
	}
	c["copy"], c["a1"], c["b1"], c["p/n"], c["q/n"] = c["a0"], c["a1"]+shell("x", 5), c["b1"]+shell("x", 5), words("n", 30), backwards(words("n", 30))
	pairs, last, quiet := map[string]bool{}, 1.0, gate
	quiet.Policy.Levels = map[detector.Rule]corpus.Level{"same-job": detector.Off}
	for _, f := range must(quiet.Run(t.Context(), c.input())).Findings {
		if f.Rule == detector.Similar {
			if pairs[f.Members[0].Name+" "+f.Members[1].Name] = true; f.Score > last {
				t.Errorf("%v comes after %v", f.Score, last)
			}
			last = f.Score
		}
	}
	if len(pairs) != 103 || pairs["a0 b0"] == pairs["b0 copy"] || pairs["a0 copy"] || pairs["a1 b1"] || pairs["n n"] {
		t.Errorf("%d pairs: %v", len(pairs), pairs)
	}
}

func TestIDsAreDistinctAndSurviveMovedLines(t *testing.T) {
	feature := func(lead string) string { return lead + "Feature: F\nScenario: A\nGiven a\nScenario: B\nGiven b\n" }
	ids := func(lead string) (ids []string) {
		c := catalog{"a": lead + words("x", 30), "b": words("x", 30), "p/x.feature": feature(lead), "q/x.feature": feature("")}
		for _, f := range must(gate.Run(t.Context(), c.input())).Findings {
			ids = append(ids, f.ID)
		}
		return slices.Compact(ids)
	}
	if expect(t, ids(""), ids("\n\n")); len(ids("")) != 3 {
		t.Errorf("ids = %v", ids(""))
	}
}

func TestEachCommandReadsOnlyWhatItNeeds(t *testing.T) {
	input := catalog{
		"a": "x", "a/bad.md": "\x00", "b": "\x00", "c": strings.Repeat("> ", 500), "x.feature": "bad", "y.feature": "Feature: F",
	}.input()
	files := input.Roots[0].FS.(fstest.MapFS)
	files["p/SKILL.md"], files["p.feature"] = &fstest.MapFile{Mode: fs.ModeNamedPipe}, &fstest.MapFile{Mode: fs.ModeNamedPipe}
	describe := func(r detector.Report) string {
		text := fmt.Sprint(r.Outcome, " ", r.Coverage.Skills, r.Coverage.Features)
		for _, p := range r.Problems {
			text += " " + p.Path
		}
		return text
	}
	var read, total atomic.Int64
	watched := input
	watched.Progress = func(_, of int) { read.Add(1); total.Store(int64(of)) }
	expect(t, []string{
		"incomplete 1 1 b/SKILL.md c/SKILL.md p.feature p/SKILL.md x.feature a/bad.md",
		"incomplete 1 0 b/SKILL.md c/SKILL.md p/SKILL.md a/bad.md",
		"incomplete 2 0 b/SKILL.md p/SKILL.md",
		"incomplete 0 1 p.feature x.feature",
		"5 of 5",
	}, []string{
		describe(must(gate.Run(t.Context(), watched))),
		describe(must(gate.Index(t.Context(), input)).ActionReport()),
		describe(must(gate.Prose(t.Context(), input, detector.ProseQuery{Weighting: detector.RawWeights, Threshold: 1})).Report),
		describe(must(gate.Scenarios(t.Context(), input)).Report),
		fmt.Sprint(read.Load(), " of ", total.Load()),
	})
}

func TestBadPoliciesAreRefused(t *testing.T) {
	for want, change := range map[string]func(*detector.Policy){
		"":                             func(p *detector.Policy) { p.MaxOverlap, p.MinShared, p.MaxSpread = 1, 5, 0 },
		"at most 1, not 0":             func(p *detector.Policy) { p.MaxOverlap = 0 },
		"at most 1, not NaN":           func(p *detector.Policy) { p.MaxOverlap = math.NaN() },
		"at most 1, not 1.1":           func(p *detector.Policy) { p.MaxOverlap = 1.1 },
		"min-shared must be 5 or more": func(p *detector.Policy) { p.MinShared = 4 },
		"max-spread must be 0":         func(p *detector.Policy) { p.MaxSpread = -1 },
		"scope must be":                func(p *detector.Policy) { p.Scope = "some" },
		"not a valid glob":             func(p *detector.Policy) { p.Imported = []string{"["} },
		"matches no action":            func(p *detector.Policy) { p.Identity = []string{"helm"} },
		"rule must be one of":          func(p *detector.Policy) { p.Allow = []detector.Waiver{{Rule: "cpy"}} },
		"members must name":            func(p *detector.Policy) { p.Allow = []detector.Waiver{{Rule: detector.Copy, Reason: "x"}} },
		"needs a reason":               func(p *detector.Policy) { p.Allow = []detector.Waiver{{Rule: detector.Copy, Members: []string{"a"}}} },
	} {
		policy := detector.DefaultPolicy()
		change(&policy)
		if _, err := detector.New(policy).Run(t.Context(), demo); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("err = %v, want %q", err, want)
		}
	}
	for _, query := range []detector.ProseQuery{
		{Weighting: detector.RawWeights}, {Weighting: detector.RawWeights, Threshold: 1.1}, {Weighting: "idf", Threshold: 1},
	} {
		if _, err := gate.Prose(t.Context(), demo, query); err == nil {
			t.Errorf("%+v was taken", query)
		}
	}
}

func TestACancelledRunIsNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	input := demo
	input.Progress = func(int, int) { cancel() }
	if _, err := gate.Run(ctx, input); !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v", err)
	}
}

func TestEitherKindOfFileIsSomethingRead(t *testing.T) {
	for _, c := range []catalog{{"a": ""}, {"x.feature": ""}, {"a": "", "x.feature": ""}} {
		expect(t, detector.Passed, must(gate.Run(t.Context(), c.input())).Outcome)
	}
}

func TestAFamilyShowsItsTemplateAndItsCommonestActions(t *testing.T) {
	c := catalog{}
	for _, name := range []string{"a", "b", "c", "d"} {
		c[name], c[name+"/run.sh"] = words(name, 8)+"1 2 3 4 5 6 7 8 9 10 11 12", "zed; yak"
	}
	c["a/run.sh"] = "zed"
	expect(t, []string{`"1 2 3 4 5 6 7 8 9 10 11 12 …"`, "cmd:zed", "cmd:yak"}, must(gate.Run(t.Context(), c.input())).Findings[0].Texts())
}
