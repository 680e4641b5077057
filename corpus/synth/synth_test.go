package synth_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/corpus/synth"
)

func ordinary(t *testing.T, seed uint64) plant.Files {
	t.Helper()
	files, err := synth.Catalog{Shape: synth.Ordinary, Size: 400, Seed: seed}.Files()
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestItLooksLikeARealCatalog(t *testing.T) {
	files := ordinary(t, 1)
	if !maps.Equal(files, ordinary(t, 1)) || maps.Equal(files, ordinary(t, 2)) {
		t.Error("the files must depend on the seed, and on nothing else")
	}
	var sizes []int
	codeless := 0
	for name, text := range files {
		if strings.HasSuffix(name, "SKILL.md") {
			if sizes = append(sizes, len(text)); !strings.Contains(text, "```") {
				codeless++
			}
		}
	}
	slices.Sort(sizes)
	if len(sizes) != 400 || sizes[200] < 3000 || sizes[200] > 4400 || sizes[396] < 4*sizes[200] || codeless < 120 || codeless > 180 {
		t.Errorf("%d skills, median %d bytes, 99th percentile %d, %d without code", len(sizes), sizes[200], sizes[396], codeless)
	}
}

func TestWriteOverwritesNothing(t *testing.T) {
	folder, catalog := t.TempDir(), synth.Catalog{Shape: synth.Scenarios, Size: 3}
	if first, second := catalog.Write(t.Context(), folder), catalog.Write(t.Context(), folder); first != nil || second == nil {
		t.Errorf("the first gives %v, and the second %v", first, second)
	}
}
