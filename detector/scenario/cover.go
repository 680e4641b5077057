package scenario

import (
	"cmp"
	"slices"
)

// A Cover says that all that a scenario runs, or some rows of its Examples, is also run by another scenario or row.
type Cover struct {
	Covered, By Print
	// Rows and ByRows are lines of Examples, pair by pair; 0 stands for a scenario without.
	Rows, ByRows []int
	IsWhole      bool // no run of Covered is left
	IsStart      bool // By goes on
}

// Covers finds, for each run, the longest that starts with it. Of equal runs it keeps the one in the larger outline, or else the first.
func Covers(prints []Print) (covers []Cover) {
	var r runner
	var runs []run
	backgrounds, lengths, counts := make([][2][]uint64, len(prints)), make([]int, len(prints)), make([]int, len(prints))
	for i, p := range prints {
		if p.Length == 0 || p.isTooLong || p.Source == nil {
			continue
		}
		hashes, last := r.start(p.Source)
		own := r.runs(i, p, last)
		runs = append(runs, own...)
		backgrounds[i], lengths[i], counts[i] = hashes, len(hashes[0])+len(hashes[1])+p.Length, len(own)
	}
	keeper := make(map[uint64]int, len(runs)) // by a whole run's hash
	for i, one := range slices.Backward(runs) {
		keeper[one.chain[len(one.chain)-1]] = i
	}
	isBetter := func(a, b run) bool {
		return cmp.Or(lengths[a.print]-lengths[b.print], counts[a.print]-counts[b.print]) > 0
	}
	offer := func(hash uint64, i int) {
		if best, isRun := keeper[hash]; isRun && isBetter(runs[i], runs[best]) {
			keeper[hash] = i
		}
	}
	// A run may end within another's Background. Of the runs under one Background, only one that beats the earlier can matter.
	type under struct {
		first *uint64
		salt  uint64
	}
	longest := map[under]run{}
	for i, one := range runs {
		for _, hash := range one.chain {
			offer(hash, i)
		}
		for _, hashes := range backgrounds[one.print] {
			if len(hashes) == 0 {
				continue
			}
			at := under{&hashes[0], one.salt}
			if best, seen := longest[at]; !seen || isBetter(one, best) {
				longest[at] = one
				for _, hash := range hashes {
					offer(hash^one.salt, i)
				}
			}
		}
	}
	placeOf := map[[2]int]int{}
	for i, one := range runs {
		best := keeper[one.chain[len(one.chain)-1]]
		if best == i {
			continue
		}
		by := runs[best]
		at, seen := placeOf[[2]int{one.print, by.print}]
		if !seen {
			at, covers = len(covers), append(covers, Cover{Covered: prints[one.print], By: prints[by.print], IsStart: lengths[by.print] > lengths[one.print]})
			placeOf[[2]int{one.print, by.print}] = at
		}
		c := &covers[at]
		c.Rows, c.ByRows = append(c.Rows, one.line), append(c.ByRows, by.line)
		c.IsWhole = len(c.Rows) == counts[one.print]
	}
	return covers
}
