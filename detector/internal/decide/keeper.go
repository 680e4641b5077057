package decide

import (
	"cmp"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/shape"
)

// A reason is one ground for keeping an entry rather than another. The entry with the higher score wins.
type reason struct {
	text  string
	score func(p *planner, entry, other int) int
}

// reasons are tried in order. A longer list did not help: with eighteen reasons, the choice matched
// the maintainers' own in only 7 of 14 cases.
var reasons = []reason{
	{"--keep names it", func(p *planner, entry, _ int) int { return oneIf(p.isKept(p.Entries[entry].Path)) }},
	{"its role is closer to a source", func(p *planner, entry, _ int) int { return p.standing(entry) }},
	{"it has everything that the other has, and more", func(p *planner, entry, other int) int { return oneIf(p.contains(entry, other)) }},
	{"more entries name it", func(p *planner, entry, _ int) int { return len(p.namers(entry)) }},
}

// EitherCanGo is the reason given for a keeper that is no better than the entry dropped for it.
const EitherCanGo = "nothing tells them apart, so either can go"

// choose returns the entry of a pair to keep, the other one, and the reason. If no reason decides, it keeps a.
func (p *planner) choose(a, b int) (keep, drop int, why string) {
	for _, r := range reasons {
		switch cmp.Compare(r.score(p, a, b), r.score(p, b, a)) {
		case 1:
			return a, b, r.text
		case -1:
			return b, a, r.text
		}
	}
	return a, b, EitherCanGo
}

// bestFirst orders entries so that likely keepers come first. It compares sizes instead of
// containment, because containment is not a total order.
func (p *planner) bestFirst(a, b int) int {
	rank := func(s int) []int {
		e := &p.Entries[s]
		return []int{oneIf(p.isKept(e.Path)), p.standing(s), len(p.lines(s)) + len(e.Bundle), len(p.namers(s)), -s}
	}
	return slices.Compare(rank(b), rank(a))
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// standing ranks an entry by its role. Higher ranks are more worth keeping.
func (p *planner) standing(s int) int {
	return slices.Index([]shape.Role{shape.SetAside, shape.Pointer, shape.Import, shape.Mirror, shape.Source}, p.Entries[s].Role)
}

// namers lists the main files of the other entries that name an entry.
func (p *planner) namers(s int) []string {
	byName := lists.Map(p.Entries[s].AllNames, func(name string) []string { return p.namersOf[strings.ToLower(name)] })
	return lists.Filter(lists.Set(byName...), func(namer string) bool { return namer != p.Entries[s].Path })
}
