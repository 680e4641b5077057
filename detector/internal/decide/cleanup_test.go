package decide

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestGroupsNeverChain(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 5))
		var ties []tie
		for range random.IntN(10) {
			pair := random.Perm(6)
			ties = append(ties, tie{keep: min(pair[0], pair[1]), drop: max(pair[0], pair[1])})
		}
		seen := map[int]bool{}
		sets := stars(ties)
		for _, set := range sets {
			skills := []int{set[0].keep}
			for _, one := range set {
				if skills = append(skills, one.drop); one.keep != set[0].keep || !slices.Contains(ties, one) {
					t.Fatalf("seed %d: %v is not tied to its keeper", seed, one)
				}
			}
			for _, s := range skills {
				if seen[s] || !slices.IsSorted(skills) {
					t.Fatalf("seed %d: %d stands twice, or out of order, in %v", seed, s, sets)
				}
				seen[s] = true
			}
		}
		if slices.ContainsFunc(ties, func(one tie) bool { return !seen[one.keep] && !seen[one.drop] }) {
			t.Fatalf("seed %d: a tie of %v is left out of %v", seed, ties, sets)
		}
	}
}

func TestABetterKeeperTakesOverAGroup(t *testing.T) {
	if got := fmt.Sprint(stars([]tie{{keep: 1, drop: 2}, {keep: 0, drop: 1}, {keep: 0, drop: 2}})); got != "[[{0 1  0} {0 2  0}]]" {
		t.Error(got)
	}
}
