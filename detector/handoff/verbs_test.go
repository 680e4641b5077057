package handoff

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestVerbsAreFoundWhereAPlainScanFindsThem(t *testing.T) {
	for seed := range uint64(500) {
		random, text := rand.New(rand.NewPCG(seed, 3)), ""
		for range 6 {
			verb := supersedingVerbs[random.IntN(len(supersedingVerbs))]
			text += strings.Repeat("x", random.IntN(6)) + verb[:len(verb)-random.IntN(2)]
		}
		var got, want [][2]int
		for start := range len(text) {
			for _, verb := range supersedingVerbs {
				if strings.HasPrefix(text[start:], verb) {
					want = append(want, [2]int{start, start + len(verb)})
				}
			}
		}
		for start, end := range verbsIn(text) {
			got = append(got, [2]int{start, end})
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	}
}
