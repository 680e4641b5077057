package decide

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// keeping knows which of two skills is better kept.
type keeping struct {
	Run
	added  func(path string) int64
	namers func(s int) []int
}

// namers returns a function that lists the skills that name one.
func (c Run) namers() func(s int) []int {
	byName := map[string][]int{}
	for s := range c.Entries {
		for _, name := range c.Entries[s].HandOffs {
			byName[name] = append(byName[name], s)
		}
	}
	return func(s int) (namers []int) {
		for _, name := range c.Entries[s].AllNames {
			namers = append(namers, byName[strings.ToLower(name)]...)
		}
		slices.Sort(namers)
		return slices.DeleteFunc(slices.Compact(namers), func(namer int) bool { return namer == s })
	}
}

// compare is negative if a is better kept than b, and says why the better one is.
func (k keeping) compare(a, b int) (order int, reason string) {
	for _, test := range []struct {
		reason string
		merit  func(s, other int) int64
	}{
		{"it holds the other's text", func(s, other int) int64 { return oneIf(k.holds(s, other)) }},
		{"it is authored here", func(s, _ int) int64 { return oneIf(!k.Entries[s].Imported) }},
		{"more skills name it", func(s, _ int) int64 { return int64(len(k.namers(s))) }},
		{"it is older in git, which is weak evidence", func(s, _ int) int64 { return -cmp.Or(k.added(k.Entries[s].Path), math.MaxInt64) }},
		{"it is longer, and nothing else tells them apart", func(s, _ int) int64 { return int64(len(k.Texts[s].Body)) }},
	} {
		if order := cmp.Compare(test.merit(b, a), test.merit(a, b)); order != 0 {
			return order, test.reason
		}
	}
	return a - b, "nothing tells them apart, and its path is first"
}

func oneIf(isSo bool) int64 {
	if isSo {
		return 1
	}
	return 0
}

// holds reports whether most of the other's body is in a skill's bundle, or nearly all in its body with a twentieth more beside it.
func (k keeping) holds(s, other int) bool {
	if move := k.Moves()[[2]int{min(s, other), max(s, other)}]; move.Share >= rules.MostText {
		return move.To == s
	}
	return 20*len(k.Texts[s].Body) > 21*len(k.Texts[other].Body) && 100*k.Shingles().Compare(s, other).Containment() >= index.CopyPercent
}
