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
	IsRetagged   bool // their tags differ
}

// covering is a suite's runs. All else is by print.
type covering struct {
	runs            []run
	backgrounds     [][2][]uint64
	lengths, counts []int
}

func (r run) whole() uint64 { return r.chain[len(r.chain)-1] }

// Covers finds, for each run, an equal one with the same tags, or else the longest that starts with it.
// Of equal runs it keeps the one in the larger outline, or else the first.
func Covers(prints []Print, usual Types) (covers []Cover) {
	c := expand(prints, usual)
	equal, longest := c.equalKeepers(), c.longestKeepers()
	type key struct {
		covered, by int
		isRetagged  bool
	}
	placeOf := map[key]int{}
	for i, one := range c.runs {
		best := equal[[2]uint64{one.whole(), one.tags}]
		if best == i {
			best = longest[one.whole()]
		}
		if best == i {
			continue
		}
		by := c.runs[best]
		k := key{one.print, by.print, one.tags != by.tags}
		if _, seen := placeOf[k]; !seen {
			placeOf[k] = len(covers)
			covers = append(covers, Cover{
				Covered: prints[k.covered], By: prints[k.by], IsStart: c.lengths[k.by] > c.lengths[k.covered], IsRetagged: k.isRetagged,
			})
		}
		cover := &covers[placeOf[k]]
		cover.Rows, cover.ByRows = append(cover.Rows, one.line), append(cover.ByRows, by.line)
		cover.IsWhole = len(cover.Rows) == c.counts[one.print]
	}
	return covers
}

func expand(prints []Print, usual Types) *covering {
	r := runner{usual: usual}
	c := &covering{backgrounds: make([][2][]uint64, len(prints)), lengths: make([]int, len(prints)), counts: make([]int, len(prints))}
	for i, p := range prints {
		if p.isRun() {
			hashes, last := r.start(p.Source)
			own := r.runs(i, p, last)
			c.runs = append(c.runs, own...)
			c.backgrounds[i], c.lengths[i], c.counts[i] = hashes, len(hashes[0])+len(hashes[1])+p.Length, len(own)
		}
	}
	return c
}

func (c *covering) isBetter(a, b run) bool {
	return cmp.Or(c.lengths[a.print]-c.lengths[b.print], c.counts[a.print]-c.counts[b.print]) > 0
}

// equalKeepers is by a whole run's hash and its tags.
func (c *covering) equalKeepers() map[[2]uint64]int {
	keeper := make(map[[2]uint64]int, len(c.runs))
	for i, one := range c.runs {
		key := [2]uint64{one.whole(), one.tags}
		if best, seen := keeper[key]; !seen || c.isBetter(one, c.runs[best]) {
			keeper[key] = i
		}
	}
	return keeper
}

// longestKeepers is by a whole run's hash.
func (c *covering) longestKeepers() map[uint64]int {
	keeper := make(map[uint64]int, len(c.runs))
	for i, one := range slices.Backward(c.runs) {
		keeper[one.whole()] = i
	}
	offer := func(hash uint64, i int) {
		if best, isRun := keeper[hash]; isRun && c.isBetter(c.runs[i], c.runs[best]) {
			keeper[hash] = i
		}
	}
	// A run may end within another's Background. Of the runs under one Background, only one that beats the earlier can matter.
	type under struct {
		first *uint64
		salt  uint64
	}
	longest := map[under]run{}
	for i, one := range c.runs {
		for _, hash := range one.chain {
			offer(hash, i)
		}
		for _, hashes := range c.backgrounds[one.print] {
			if len(hashes) == 0 {
				continue
			}
			at := under{&hashes[0], one.salt}
			if best, seen := longest[at]; !seen || c.isBetter(one, best) {
				longest[at] = one
				for _, hash := range hashes {
					offer(hash^one.salt, i)
				}
			}
		}
	}
	return keeper
}
