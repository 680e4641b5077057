package nearby

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/detector/prose"
)

func TestWinnowingAgreesWithTheLeastOfEachWindow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var shingles, want []Key
		for _, n := range random.Perm(random.IntN(4 * window)) {
			if shingles = append(shingles, Key(n)); len(shingles) >= window {
				want = append(want, slices.Min(shingles[len(shingles)-window:]))
			}
		}
		if got := winnowed(shingles); !slices.Equal(got, slices.Compact(want)) {
			t.Fatalf("%v is winnowed to %v", shingles, got)
		}
	}
}

func TestEachRunOfFiveWordsHasItsOwnKey(t *testing.T) {
	for body, want := range map[string]int{
		words("w", prose.MinWords-1): 0, words("w", prose.MinWords): prose.MinWords - 4, strings.Repeat("a b c a b d ", 5): 6,
	} {
		keys := shinglesOf(factsOf("s", body))
		if slices.Sort(keys); len(slices.Compact(keys)) != want {
			t.Errorf("%q has the keys %v", body, keys)
		}
	}
}

func TestASkillHasEachKeyOnce(t *testing.T) {
	keys := keysOf(factsOf("s", strings.Repeat(words("w", 200), 2)))
	if len(keys) == 0 || !slices.IsSorted(keys) || len(slices.Compact(slices.Clone(keys))) != len(keys) {
		t.Errorf("the keys are %v", keys)
	}
}

func TestTheSubjectIsWhatTheBodyRepeatsMost(t *testing.T) {
	f := factsOf("pdf", "kettle the the the the otter otter heron heron heron")
	for most, want := range map[int]string{1: "heron pdf", 9: "heron otter pdf"} {
		if got := strings.Join(subjectOf(f, most), " "); got != want {
			t.Errorf("with %d of the body it is %q", most, got)
		}
	}
}
