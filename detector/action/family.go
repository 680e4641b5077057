package action

import (
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/join"
)

// Families partitions skills into families. Two skills are linked if their pair has class Family,
// and their shared actions are at least a third of both signatures. Without the second condition,
// any two users of a popular library would be linked, and a whole catalog would become one family.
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
