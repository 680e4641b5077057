package decide

import (
	"cmp"
	"maps"
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// A tie joins two skills that do one job.
type tie struct {
	keep, drop int
	rule       finding.Rule
	sureness   float64
}

// stars takes ties in order, and groups them so that nothing chains: no keeper is dropped, and none is dropped twice.
func stars(ties []tie) [][]tie {
	between := map[[2]int]tie{}
	for _, t := range ties {
		between[[2]int{t.keep, t.drop}] = t
	}
	kept, isDropped := map[int][]tie{}, map[int]bool{}
	for _, t := range ties {
		if isDropped[t.keep] || isDropped[t.drop] {
			continue
		}
		// A keeper gives way to a better one only if that can stand for all its drops too.
		inherited := []tie{t}
		for _, old := range kept[t.drop] {
			if direct, exists := between[[2]int{t.keep, old.drop}]; exists {
				inherited = append(inherited, direct)
			}
		}
		if len(inherited) == 1+len(kept[t.drop]) {
			kept[t.keep], isDropped[t.drop] = append(kept[t.keep], inherited...), true
			delete(kept, t.drop)
		}
	}
	sets := slices.Collect(maps.Values(kept))
	for _, set := range sets {
		slices.SortFunc(set, func(s, t tie) int { return cmp.Or(cmp.Compare(t.sureness, s.sureness), s.drop-t.drop) })
	}
	slices.SortFunc(sets, func(s, t []tie) int { return cmp.Or(cmp.Compare(t[0].sureness, s[0].sureness), s[0].keep-t[0].keep) })
	return sets
}
