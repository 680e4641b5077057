package prose

import (
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// Some catalogs put one long preamble in every skill. It can be nine tenths of a body, and yet says nothing of its job.
// In the catalog that showed this, the shortest skills have some 400 words of their own, and 40 skills have the preamble.
const (
	// HouseSpread is the number of different bodies that must contain some text for it to count as
	// boilerplate.
	HouseSpread = 5
	// OwnStretch is the fewest words in a row that count as a body's own. Edits to a copy leave shorter ones.
	OwnStretch = 30
	// LeastOwn is the fewest such words with which a skill has a job of its own.
	LeastOwn = 150
)

// CopyNeed returns how many of a body's shingles must occur in another for it to be a copy. That is
// percent of them. If the body is mostly boilerplate but has enough text of its own, half of that
// text must occur too.
func (s *Shingles) CopyNeed(body, percent int) int {
	size := s.sizes[body]
	least := percentOf(size, percent)
	if len(s.shared[body]) < least || size-LeastOwn/2 <= least {
		return least
	}
	spread, own, end := s.spreadOverBodies(), 0, 0
	house := s.appendRuns(nil, body, func(shingle uint32) bool { return spread[shingle] >= HouseSpread })
	for _, run := range append(house, Span{Start: len(s.texts[body].Body)}) {
		if run.Start-end >= OwnStretch {
			own += run.Start - end
		}
		end = run.End
	}
	if own < LeastOwn {
		return least
	}
	return max(least, size-own/2)
}

// countBodies counts the distinct bodies that contain each shingle. Identical bodies count once, so
// that copies are not mistaken for boilerplate.
func (s *Shingles) countBodies() []uint32 {
	var firsts [][]int
	isSeen := map[[2]uint64]bool{}
	for body, set := range s.shared {
		key := [2]uint64{uint64(s.sizes[body])}
		for _, shingle := range set {
			key[1] += intern.Mix(uint64(shingle) + 1)
		}
		// Bodies with shingles that no other has are all different.
		if len(set) < s.sizes[body] || !isSeen[key] {
			isSeen[key], firsts = true, append(firsts, []int{body})
		}
	}
	return join.Spread(s.shared, s.tokens, firsts)
}

// IsCopy reports whether a link is one between copies.
func (s *Shingles) IsCopy(l Link, percent int) bool {
	return l.Shorter > 0 && l.Shared >= s.neededBy(l.A, l.B, func(body int) int { return s.CopyNeed(body, percent) })
}
