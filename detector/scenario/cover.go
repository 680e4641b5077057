package scenario

import (
	"cmp"
	"slices"
)

// A Cover records that everything a scenario runs, or some rows of its Examples, is also run by
// another scenario or row.
type Cover struct {
	Covered, By Fingerprint
	// Rows and ByRows are the lines of corresponding Examples rows; 0 stands for a scenario with no
	// Examples.
	Rows, ByRows []int
	IsWhole      bool // every row of Covered is covered
	IsStart      bool // By has more steps after those of Covered
	IsRetagged   bool // their tags differ
}

// covering holds the runs of a suite. Its other fields are indexed by scenario.
type covering struct {
	runs            []run
	backgrounds     [][2][]uint64
	lengths, counts []int
}

func (r run) whole() uint64 { return r.chain[len(r.chain)-1] }

// Covers finds the runs that another run covers. A run is covered by an equal one with the same
// tags, or else by the longest run that starts with it. Among equal runs, the one in the largest
// outline is kept, or else the first.
func Covers(fingerprints []Fingerprint, usual Types) (covers []Cover) {
	c := expand(fingerprints, usual)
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
		k := key{one.fingerprint, by.fingerprint, one.tags != by.tags}
		if _, seen := placeOf[k]; !seen {
			placeOf[k] = len(covers)
			covers = append(covers, Cover{
				Covered: fingerprints[k.covered], By: fingerprints[k.by], IsStart: c.lengths[k.by] > c.lengths[k.covered], IsRetagged: k.isRetagged,
			})
		}
		cover := &covers[placeOf[k]]
		cover.Rows = append(cover.Rows, one.line)
		cover.ByRows = append(cover.ByRows, by.line)
		cover.IsWhole = len(cover.Rows) == c.counts[one.fingerprint]
	}
	return covers
}

func expand(fingerprints []Fingerprint, usual Types) *covering {
	r := runner{usual: usual}
	c := &covering{backgrounds: make([][2][]uint64, len(fingerprints)), lengths: make([]int, len(fingerprints)), counts: make([]int, len(fingerprints))}
	for i, p := range fingerprints {
		if p.isRun() {
			hashes, last := r.start(p.Source)
			own := r.runs(i, p, last)
			c.runs = append(c.runs, own...)
			c.backgrounds[i] = hashes
			c.lengths[i] = len(hashes[0]) + len(hashes[1]) + p.Length
			c.counts[i] = len(own)
		}
	}
	return c
}

func (c *covering) isBetter(a, b run) bool {
	return cmp.Or(c.lengths[a.fingerprint]-c.lengths[b.fingerprint], c.counts[a.fingerprint]-c.counts[b.fingerprint]) > 0
}

// equalKeepers maps the hash and tags of a run to the run that is kept among those equal to it.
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

// longestKeepers maps the hash of each run to the longest run that starts with it.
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
	// A run may equal the start of another's Background. Runs under one Background share those
	// hashes, so offer them only for a run that is better than the previous ones.
	type under struct {
		first *uint64
		salt  uint64
	}
	longest := map[under]run{}
	for i, one := range c.runs {
		for _, hash := range one.chain {
			offer(hash, i)
		}
		for _, hashes := range c.backgrounds[one.fingerprint] {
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
