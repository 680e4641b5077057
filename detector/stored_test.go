package detector_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/synth"
	"github.com/overlap-lint/overlap/detector"
)

func loud(report detector.Report) []string {
	return lines(slices.DeleteFunc(report.Findings, func(f detector.Finding) bool { return f.Level == corpus.Note }))
}

func TestAnUpdatedIndexAgreesWithAWholeRun(t *testing.T) {
	compared := 0
	for seed := range uint64(15) {
		random, file, held := rand.New(rand.NewPCG(seed, 3)), filepath.Join(t.TempDir(), "index"), map[string]model{}
		for step := range 5 {
			models, policy := randomModels(random)
			before, want := maps.Clone(held), detector.IndexChanges{}
			for _, m := range models[1:] {
				switch random.IntN(3) {
				case 0:
					delete(held, m.name)
				case 1:
					held[m.name] = m
				}
			}
			for name, m := range held {
				if old, existed := before[name]; !existed {
					want.Added++
				} else if !maps.Equal(catalogOf(old), catalogOf(m)) {
					want.Changed++
				}
			}
			want.Skills, want.Removed = len(held), len(before)+want.Added-len(held)
			input := catalogOf(slices.Collect(maps.Values(held))...).input()
			// The settings differ each time, and need no rebuild.
			expect(t, want, must(gate.Store(t.Context(), file, input)))
			models[0].name = "newcomer"
			input.Candidates = []corpus.Root{catalogOf(models[0]).root()}
			got := loud(must(detector.New(policy).LookUp(t.Context(), file, input)))
			if expect(t, loud(must(detector.New(policy).Run(t.Context(), input))), got); t.Failed() {
				t.Fatalf("seed %d, step %d", seed, step)
			}
			compared += len(got)
		}
	}
	if compared < 20 {
		t.Errorf("only %d findings were compared", compared)
	}
}

// Past 2,000 skills only a neighbourhood is loaded. The oracle is the gate with no candidate, which joins them all.
func TestANeighbourhoodGivesTheErrorsOfAWholeRun(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads 9 MB several times")
	}
	folder, file := t.TempDir(), filepath.Join(t.TempDir(), "index")
	recipe := synth.Catalog{Shape: synth.Ordinary, Size: 2100, Seed: 2}
	if err := recipe.Write(t.Context(), folder); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	input := detector.Input{Roots: []corpus.Root{must(corpus.OnDisk("."))}}
	whole := must(gate.Run(t.Context(), input))
	must(gate.Store(t.Context(), file, input))
	compared := 0
	for _, p := range recipe.Plants() {
		if p.Folders[1] == "" || compared >= 20 {
			continue
		}
		errorsOf := func(report detector.Report) (ids []string) {
			for _, f := range report.Findings {
				if f.Level == corpus.Error && slices.ContainsFunc(f.Members, func(m detector.Member) bool { return m.Name == p.Names[1] }) {
					ids = append(ids, f.ID)
				}
			}
			return ids
		}
		got := errorsOf(must(gate.LookUp(t.Context(), file, detector.Input{Candidates: []corpus.Root{must(corpus.OnDisk(p.Folders[1]))}})))
		expect(t, errorsOf(whole), got)
		compared += len(got)
	}
	if compared < 10 {
		t.Errorf("only %d errors were compared", compared)
	}
}

// The filler takes the catalog past what is loaded whole.
func TestALookUpSeesTheMirrorTreesThatAFullRunSees(t *testing.T) {
	c := catalog{"skills/other": words("other", 60)}
	for i := range 5 {
		c[fmt.Sprint("skills/ann/s", i)] = words(fmt.Sprint("text", i), 60)
		c[fmt.Sprint("skills/bob/s", i)] = words(fmt.Sprint("text", i), 60)
	}
	newcomer := catalog{"skills/bob/s0": c["skills/bob/s0"]}
	delete(c, "skills/bob/s0")
	small := gate
	small.MaxLoadedWhole = 0
	for _, pairs := range []int{5, 4} {
		file, input := filepath.Join(t.TempDir(), "index"), c.input()
		must(small.Store(t.Context(), file, input))
		input.Candidates = []corpus.Root{newcomer.root()}
		run := loud(must(gate.Run(t.Context(), input)))
		// Five pairs make the two folders mirror trees, and four leave a copy within one scope.
		expect(t, 5-pairs, len(run))
		expect(t, run, loud(must(small.LookUp(t.Context(), file, input))))
		delete(c, "skills/bob/s4")
	}
}

func TestALookUpAgreesWithAFullRunWithCandidates(t *testing.T) {
	text := words("text", 100)
	c := catalog{"a": text, "p/x.feature": "Feature: F\nScenario: S\nGiven a\n"}
	for i := range 2000 {
		c[fmt.Sprint("filler", i)] = ""
	}
	file, input := filepath.Join(t.TempDir(), "index"), c.input()
	must(gate.Store(t.Context(), file, input))
	input.Candidates = []corpus.Root{catalog{"fork": words("text", 80) + words("fork", 20), "q/x.feature": c["p/x.feature"]}.root()}
	index := must(gate.Open(t.Context(), input))
	run, lookUp := loud(index.Report()), loud(must(gate.LookUp(t.Context(), file, input)))
	if len(run) != 2 || len(index.Skills()) != 2002 {
		t.Fatalf("%d skills were judged, with the findings %q", len(index.Skills()), run)
	}
	expect(t, run, lookUp)
}
