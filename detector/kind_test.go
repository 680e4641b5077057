package detector_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

func TestANewKindIsOneRow(t *testing.T) {
	policy := detector.DefaultPolicy()
	policy.Kinds = append(corpus.Kinds(), corpus.Kind{
		Name: "recipe", Plural: "recipes", Rivals: "recipe", Places: []corpus.Place{{Folder: "recipes", Suffix: ".md"}},
	})
	g, text, file := detector.New(policy), plant.Skill("Cooks.", words("x", 60)), filepath.Join(t.TempDir(), "index")
	input := catalog{".claude/recipes/soup.md": text, ".claude/recipes/stew.md": text, "cook": words("x", 60)}.input()
	index := must(g.Open(t.Context(), input))
	const found = "warning copy 1 .claude/recipes/soup.md:5 .claude/recipes/stew.md:5: soup and stew are copies"
	expect(t, []string{found}, lines(index.Report().Findings))
	expect(t, []string{found}, lines(must(index.Explain("soup", "stew")).Findings))
	expect(t, true, strings.Contains(string(must(json.Marshal(index.Report()))), `"recipes":2`))
	expect(t, ".claude/recipes/soup.md", detector.Runs{{Index: index, Report: index.Report()}}.Cleanup(nil).Groups[0].Keep)

	expect(t, 2, must(g.Store(t.Context(), file, input)).Others)
	input.Candidates = []corpus.Root{catalog{".codex/recipes/broth.md": text}.root()}
	expect(t, "3 recipes are copies", must(g.LookUp(t.Context(), file, input)).Findings[0].Message)
}

// Commands copy the skills here, share their actions and name them.
func TestOtherKindsChangeNoFindingAboutSkills(t *testing.T) {
	others := 0
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 6))
		models, policy := randomModels(random)
		g, alone := detector.New(policy), catalogOf(models...)
		beside := maps.Clone(alone)
		for i := range 6 {
			m := models[random.IntN(len(models))]
			beside[fmt.Sprintf(".claude/%s/c%d.md", []string{"commands", "agents"}[i%2], i)] = plant.Skill("Does it.",
				alone[m.name]+alone[m.name+"/more.md"])
		}
		findings := slices.DeleteFunc(must(g.Run(t.Context(), beside.input())).Findings, func(f detector.Finding) bool {
			isOther := slices.ContainsFunc(f.Members, func(m detector.Member) bool { return m.Kind != corpus.Skill })
			if isOther && f.Level == corpus.Error {
				t.Errorf("seed %d: it blocks that %s", seed, f.Message)
			}
			if isOther {
				others++
			}
			return isOther
		})
		if expect(t, lines(must(g.Run(t.Context(), alone.input())).Findings), lines(findings)); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
	if others < 100 {
		t.Errorf("only %d findings had other kinds", others)
	}
}
