package selftest

import (
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
)

// probe returns the statuses of live-copy, live-hand-off, live-pair and live-index.
func probe(t *testing.T, policy detector.Policy, catalog ...corpus.Root) string {
	t.Helper()
	var statuses []string
	for _, result := range Run(t.Context(), liveChecks(), &Subject{Gate: detector.New(policy), Catalog: catalog}) {
		statuses = append(statuses, string(result.Status))
	}
	return strings.Join(statuses, " ")
}

func TestOnlySettingsThatBlindTheGateTurnItRed(t *testing.T) {
	const green = "ok ok ok ok"
	for name, c := range map[string]struct {
		change func(*detector.Policy)
		want   string
	}{
		"every action is platform": {func(p *detector.Policy) { p.Platform = []string{"*"} }, "ok ok failed ok"},
		"nothing is distinctive":   {func(p *detector.Policy) { p.MaxSpread = 1 }, "ok ok failed ok"},
		"nothing shares enough":    {func(p *detector.Policy) { p.MinShared = 1e9 }, "ok ok failed ok"},
		"everything is excluded":   {func(p *detector.Policy) { p.Exclude = []string{"**"} }, "skipped ok failed skipped"},
		"everything is imported":   {func(p *detector.Policy) { p.Imported = []string{"**"} }, "failed ok ok ok"},
		"some is imported":         {func(p *detector.Policy) { p.Imported = []string{"skills/**"} }, green},
		"lenient":                  {func(p *detector.Policy) { p.MaxOverlap, p.MinShared, p.Advisory = 1, 200, true }, green},
		"harsh":                    {func(p *detector.Policy) { p.MaxOverlap, p.MaxSpread, p.Strict = 0.05, 0, true }, green},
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
	if got := probe(t, policy, catalog.Root()); got != "skipped ok ok skipped" {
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
		last, err := (&Subject{Gate: detector.New(policy), Catalog: []corpus.Root{catalog.Root()}}).planting(t.Context(), false)
		if err != nil {
			t.Fatal(err)
		}
		catalog = files(catalog, contribution(last.tool))
		if got := probe(t, policy, catalog.Root()); got != "ok ok ok ok" {
			t.Errorf("after %s: %s", name, got)
		}
	}
}
