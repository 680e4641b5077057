package action

import (
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/join"
)

// Families groups the given skills by pairs of class Family whose common
// actions are a third or more of both signatures. Without that last condition
// any two users of a popular library are a pair, and chain a catalog into one family.
func (t *Table) Families(skills []int, minShared, maxFailures int, classify func(Overlap) Class) join.Partition {
	sets, alone := make([][]uint32, len(skills)), make([][]int, len(skills))
	for i, skill := range skills {
		sets[i], alone[i] = slices.Clone(t.signatures[skill]), []int{i}
	}
	need := func(i int) int { return max(minShared, (len(t.signatures[skills[i]])+2)/3) }
	_, tokens := join.RarestFirst(sets, join.Spread(sets, len(t.distinctive), alone), 3)
	return join.Linker{Sets: sets, Tokens: tokens, Need: need, MaxFailures: maxFailures, Link: func(a, b int) bool {
		least := max(need(a), need(b))
		return join.Shared(sets[a], sets[b], least) >= least && classify(t.Overlap(skills[a], skills[b])) == Family
	}}.Run(t.meter)
}
