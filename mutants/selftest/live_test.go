package selftest

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/prose"
)

// probe returns the statuses of the probes: copy, subsumed, hand-off, pair, authored, index and scenario.
func probe(t *testing.T, policy detector.Policy, catalog ...corpus.Root) string {
	t.Helper()
	var statuses []string
	for _, result := range Run(t.Context(), liveChecks(), &Subject{Gate: detector.New(policy), Catalog: catalog}) {
		statuses = append(statuses, string(result.Status))
	}
	return strings.Join(statuses, " ")
}

func TestOnlySettingsThatBlindTheGateTurnItRed(t *testing.T) {
	const green = "ok ok ok ok ok ok ok"
	for name, c := range map[string]struct {
		change func(*detector.Policy)
		want   string
	}{
		"every action is platform": {func(p *detector.Policy) { p.Platform = []string{"*"} }, "ok failed ok failed ok ok ok"},
		"nothing is distinctive":   {func(p *detector.Policy) { p.MaxSpread = 1 }, "ok failed ok failed ok ok ok"},
		"no signature is enough":   {func(p *detector.Policy) { p.MinShared = 200 }, "ok ok ok failed ok ok ok"},
		"nothing is above 1":       {func(p *detector.Policy) { p.MaxOverlap = 1 }, "ok ok ok failed ok ok ok"},
		"everything is excluded":   {func(p *detector.Policy) { p.Exclude = []string{"**"} }, "skipped failed ok failed skipped skipped skipped"},
		"every skill is imported":  {func(p *detector.Policy) { p.Imported = []string{"skills/**"} }, "failed failed ok failed failed ok ok"},
		"some are imported":        {func(p *detector.Policy) { p.Imported = []string{"skills/[a-m]*"} }, green},
		"globs match some names":   {func(p *detector.Policy) { p.Exclude, p.Platform = []string{"[p-r]*", "*-a"}, []string{"cmd:p*"} }, green},
		"a rule is lowered": {func(p *detector.Policy) {
			p.MaxOverlap, p.Levels = 1, map[detector.Rule]corpus.Level{detector.Undeclared: corpus.Note, detector.ExactDuplicate: detector.Off}
		}, "ok ok skipped skipped ok ok skipped"},
		"lenient":     {func(p *detector.Policy) { p.MaxOverlap, p.MinShared = 0.95, 12 }, green},
		"too lenient": {func(p *detector.Policy) { p.MaxOverlap = 0.99 }, "ok ok ok failed ok ok ok"},
		"advisory":    {func(p *detector.Policy) { p.Advisory = true }, "ok ok ok skipped ok ok ok"},
		"harsh":       {func(p *detector.Policy) { p.MaxOverlap, p.MaxSpread, p.Strict = 0.05, 0, true }, green},
	} {
		policy := detector.DefaultPolicy()
		c.change(&policy)
		if got := probe(t, policy, sample.Reference()...); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestNoContributionTurnsItRed(t *testing.T) {
	policy, catalog := detector.DefaultPolicy(), plant.Files{}
	if got := probe(t, policy, catalog.Root()); got != "skipped ok ok ok skipped skipped skipped" {
		t.Errorf("an empty catalog: %s", got)
	}
	catalog = files(skill("first-one"), skill("second-one"))
	for name, contribution := range map[string]func(tool string) plant.Files{
		"a copy":          func(string) plant.Files { return plant.Files{"twin/SKILL.md": catalog["first-one/SKILL.md"]} },
		"a mirror":        func(string) plant.Files { return plant.Files{"p/second-one/SKILL.md": catalog["second-one/SKILL.md"]} },
		"a close pair":    func(string) plant.Files { return pair("frob", 11, 12) },
		"a broken file":   func(string) plant.Files { return plant.Files{"x.feature": "no", "bad/SKILL.md": "\x00"} },
		"the last plants": func(tool string) plant.Files { return pair(tool, 39, 40) },
		"their actions":   func(tool string) plant.Files { return plant.Files{"first-one/x.md": plant.Shell(tool, 40)} },
	} {
		last, err := Subject{Gate: detector.New(policy), Catalog: []corpus.Root{catalog.Root()}}.Live().planting(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		catalog = files(catalog, contribution(last.undeclared[0]))
		if got := probe(t, policy, catalog.Root()); got != "ok ok ok ok ok ok skipped" {
			t.Errorf("after %s: %s", name, got)
		}
	}
}

func TestWhatDecisionsHideIsCounted(t *testing.T) {
	policy := detector.DefaultPolicy()
	policy.Exclude, policy.Allow = []string{"drafts"}, []detector.Waiver{{
		Rule: detector.Copy, Members: []string{"first-one", "second-one"}, Reason: "r",
	}}
	catalog := files(copies("first-one", "second-one"), pair("frob", 11, 12), skill("drafts/a"), skill("drafts/b"))
	subject := &Subject{
		Gate: detector.New(policy), Catalog: []corpus.Root{catalog.Root()},
		Input: detector.Input{Labels: []detector.Label{{Left: "frob-a", Right: "frob-b", Label: "distinct"}}},
	}
	if got, err := subject.Hidden(t.Context()); err != nil || got != (Hidden{Excluded: 2, Waived: 1, Labelled: 1}) {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestARedSelfTestNamesItsCause(t *testing.T) {
	for want, change := range map[string]func(*detector.Gate){
		"&{false [max-overlap] false}":         func(g *detector.Gate) { g.Policy.MaxOverlap, g.Policy.MinShared = 0.99, 9 },
		"&{false [min-shared imported] false}": func(g *detector.Gate) { g.Policy.MinShared, g.Policy.Imported = 40, []string{"skills/**"} },
		"&{true [] false}":                     func(g *detector.Gate) { g.Stages.Copies = func(*prose.Shingles, int) []prose.Link { return nil } },
		"<nil>":                                func(*detector.Gate) {},
	} {
		subject := &Subject{Gate: detector.New(detector.DefaultPolicy()), Catalog: sample.Reference()}
		change(&subject.Gate)
		if got := fmt.Sprint(subject.Blame(t.Context(), Run(t.Context(), liveChecks(), subject))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func files(parts ...plant.Files) plant.Files {
	all := plant.Files{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return all
}

func skill(folder string, code ...string) plant.Files {
	return plant.Files{folder + "/SKILL.md": header(folder) + plant.Words(folder, 40) + strings.Join(code, "")}
}

// pair returns tool-a and tool-b, which have size actions each, and share some of them.
func pair(tool string, shared, size int) plant.Files {
	return files(
		skill(tool+"-a", plant.Shell(tool, shared), plant.Shell(tool+"a", size-shared)),
		skill(tool+"-b", plant.Shell(tool, shared), plant.Shell(tool+"b", size-shared)))
}

func copies(first, second string) plant.Files {
	text := plant.Words("one text", 60)
	return plant.Files{first + "/SKILL.md": header(first) + text, second + "/SKILL.md": header(second) + text}
}
