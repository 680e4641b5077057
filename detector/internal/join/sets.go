// Package join finds the overlapping pairs among many sets or vectors without comparing every pair.
//
// Sets are sorted lists of integer tokens. Each algorithm builds an inverted index from tokens to
// the sets that contain them ("postings"), and visits only pairs that share a token. It adds the
// number of postings visited to a Meter, so that tests can check growth without measuring time.
package join

import (
	"slices"
	"sync/atomic"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
)

// A Meter counts the inverted-index entries (postings) that a search reads, as a measure of its work.
type Meter struct{ atomic.Int64 }

// postings lists, for each token, the sets that hold it, in ascending order.
type postings struct {
	start   []uint32
	holders []uint32
}

// invert builds the inverted index of sets. Every token in them must be less than the parameter
// tokens. Token t is indexed only if wanted is nil or wanted[t] is true.
func invert(sets [][]uint32, tokens int, wanted []bool) postings {
	// This is a counting sort. After the first two loops, start[t+1] is the offset in holders at
	// which token t's list begins. Filling the list advances it to the list's end, which is where
	// the list of t+1 begins.
	start := make([]uint32, tokens+2)
	for _, set := range sets {
		for _, token := range set {
			if wanted == nil || wanted[token] {
				start[token+2]++
			}
		}
	}
	for token := 2; token < len(start); token++ {
		start[token] += start[token-1]
	}
	holders := make([]uint32, start[tokens+1])
	for holder, set := range sets {
		for _, token := range set {
			if wanted == nil || wanted[token] {
				holders[start[token+1]] = uint32(holder)
				start[token+1]++
			}
		}
	}
	return postings{start[:tokens+1], holders}
}

// Spread returns, for each token from 0 to tokens-1, the number of groups that contain it. A group
// is a list of indexes into sets, and counts once however many of its sets have the token.
func Spread(sets [][]uint32, tokens int, groups [][]int) []uint32 {
	return SpreadBy(func(set int, into []uint32) []uint32 { return append(into, sets[set]...) }, tokens, groups)
}

// SpreadBy is like Spread, but gets the sets from setOf, which must append the tokens of the set
// with the given index to into, and return the result.
func SpreadBy(setOf func(set int, into []uint32) []uint32, tokens int, groups [][]int) []uint32 {
	var set []uint32
	spread, lastGroup := make([]uint32, tokens), make([]uint32, tokens)
	for g, members := range groups {
		for _, member := range members {
			set = setOf(member, set[:0])
			for _, token := range set {
				if lastGroup[token] != uint32(g+1) {
					lastGroup[token] = uint32(g + 1)
					spread[token]++
				}
			}
		}
	}
	return spread
}

// Alone returns the n groups {0}, {1}, ..., {n-1}. With these groups, Spread counts every set
// separately.
func Alone(n int) [][]int { return slices.Collect(slices.Chunk(lists.Range(n), 1)) }

// Intersect returns the tokens that are in both a and b, which must be sorted.
func Intersect(a, b []uint32) (both []uint32) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			both, a, b = append(both, a[0]), a[1:], b[1:]
		}
	}
	return both
}

// Shared counts the tokens that the sorted sets a and b have in common. need is the lowest count
// that matters to the caller: once the count cannot reach it, Shared stops early and returns some
// smaller number.
func Shared[T uint32 | uint64](a, b []T, need int) (shared int) {
	for len(a) > 0 && len(b) > 0 && shared+min(len(a), len(b)) >= need {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			shared, a, b = shared+1, a[1:], b[1:]
		}
	}
	return shared
}

// RarestFirst renumbers the tokens of sets in place, so that rarer tokens get lower numbers, and
// sorts each set. spread[t] is the frequency of token t, and t is dropped if spread[t] < least. It
// returns the new number of each token, and how many tokens are kept.
func RarestFirst(sets [][]uint32, spread []uint32, least uint32) (renumbered []uint32, tokens int) {
	old := byCount(spread, least)
	renumbered = make([]uint32, len(spread))
	for rank, token := range old {
		renumbered[token] = uint32(rank)
	}
	parallel.For(len(sets), func(i int) {
		kept := sets[i][:0]
		for _, token := range sets[i] {
			if spread[token] >= least {
				kept = append(kept, renumbered[token])
			}
		}
		slices.Sort(kept)
		sets[i] = slices.Compact(kept)
	})
	return renumbered, len(old)
}

// byCount returns the tokens t for which counts[t] >= least, lowest count first. It is a counting sort.
func byCount(counts []uint32, least uint32) []uint32 {
	if len(counts) == 0 {
		return nil
	}
	start := make([]int, slices.Max(counts)+2)
	for _, count := range counts {
		if count >= least {
			start[count+1]++
		}
	}
	for count := 1; count < len(start); count++ {
		start[count] += start[count-1]
	}
	tokens := make([]uint32, start[len(start)-1])
	for token, count := range counts {
		if count >= least {
			tokens[start[count]] = uint32(token)
			start[count]++
		}
	}
	return tokens
}

// Overlaps calls visit(a, b, shared) for each pair of sets a < b for which shared, the number of
// tokens in common, is >= least. Its cost is the sum, over all tokens, of the squared number of
// sets that have the token, which is close to linear if tokens are rare. visit is called
// concurrently for different values of a.
func Overlaps(sets [][]uint32, tokens, least int, meter *Meter, visit func(a, b, shared int)) {
	index := invert(sets, tokens, nil)
	parallel.Workers(len(sets), func() func(int) {
		hits := make([]int32, len(sets))
		var touched []uint32
		return func(a int) {
			if len(sets[a]) < least {
				return
			}
			visited := 0
			for _, token := range sets[a] {
				holders := index.holders[index.start[token]:index.start[token+1]]
				for i := len(holders) - 1; holders[i] != uint32(a); i-- {
					b := holders[i]
					if hits[b] == 0 {
						touched = append(touched, b)
					}
					hits[b]++
					visited++
				}
			}
			for _, b := range touched {
				if int(hits[b]) >= least {
					visit(a, int(b), int(hits[b]))
				}
				hits[b] = 0
			}
			touched = touched[:0]
			meter.Add(int64(visited))
		}
	})
}

// A Linker finds the connected components of sets, where Link decides whether two sets are
// connected.
//
// If a set of m tokens must share k of them with another set (see Need), then any m-k+1 of its
// tokens include a shared one. So only its m-k+1 rarest tokens are looked up in the inverted index.
// A set is never compared with one that is already in its component, and consecutive such sets in
// the index are skipped in one step. As a result, n nearly identical sets cost only n comparisons.
type Linker struct {
	Sets   [][]uint32 // each in ascending order; rarer tokens have lower numbers
	Tokens int
	// Need returns the fewest tokens that set a must share with another set for the two to be
	// linked.
	Need func(a int) int
	// Link reports whether sets a and b are linked. It is called only for sets that are not yet in
	// the same component.
	Link func(a, b int) bool
	// MaxFailures is how many times Link may return false for one set before the search for that
	// set's links stops. Zero means no limit, and an exact result.
	MaxFailures int
}

// Run returns the connected components, as a partition of the positions in l.Sets.
func (l Linker) Run(meter *Meter) Partition {
	prefixes, wanted := make([][]uint32, len(l.Sets)), make([]bool, l.Tokens)
	for a, set := range l.Sets {
		prefixes[a] = set[:max(0, len(set)-max(1, l.Need(a))+1)]
		for _, token := range prefixes[a] {
			wanted[token] = true
		}
	}
	index := invert(l.Sets, l.Tokens, wanted)
	search := linkSearch{
		Linker: l, index: index, groups: NewPartition(len(l.Sets)),
		run: make([]uint32, len(index.holders)), triedBy: make([]int, len(l.Sets)),
	}
	for a, prefix := range prefixes {
		search.probe(a, prefix)
	}
	meter.Add(search.visited)
	return search.groups
}

type linkSearch struct {
	Linker
	index  postings
	groups Partition
	// run[i] is how many consecutive sets after index.holders[i] are known to be in its group, so
	// that skipGroup can jump over them.
	run     []uint32
	triedBy []int // triedBy[b] is a+1 if set a was the last to be compared with set b, and 0 if none was
	visited int64
}

func (s *linkSearch) probe(a int, prefix []uint32) {
	failures := 0
	for _, token := range prefix {
		for i, end := s.index.start[token], s.index.start[token+1]; ; i++ {
			i = s.skipGroup(a, i, end)
			if i == end {
				break
			}
			s.visited++
			b := int(s.index.holders[i])
			if s.triedBy[b] == a+1 {
				continue
			}
			s.triedBy[b] = a + 1
			if s.Link(a, b) {
				s.groups.Join(a, b)
				continue
			}
			failures++
			if failures == s.MaxFailures {
				return
			}
		}
	}
}

// skipGroup skips the sets that are already linked to set a, since comparing them again would add
// nothing. s.index.holders[start:end] lists the sets that contain one token. The result is the index
// of the first of them that is not in a's group, or end if there is none.
func (s *linkSearch) skipGroup(a int, start, end uint32) uint32 {
	group, i := s.groups.Find(a), start
	for i < end && s.groups.Find(int(s.index.holders[i])) == group {
		i += s.run[i] + 1
		s.visited++
	}
	if i > start {
		s.run[start] = i - start - 1
	}
	return i
}

// A Partition divides the integers from 0 to its length minus 1 into disjoint groups. It is a
// union-find structure.
type Partition []int32

// NewPartition returns a partition of the integers from 0 to n-1, each in a group of its own.
func NewPartition(n int) Partition {
	p := make(Partition, n)
	for i := range p {
		p[i] = int32(i)
	}
	return p
}

// Find returns the smallest member of the group that contains i.
func (p Partition) Find(i int) int {
	for int(p[i]) != i {
		p[i] = p[p[i]]
		i = int(p[i])
	}
	return i
}

// Join merges the groups of a and b.
func (p Partition) Join(a, b int) {
	a, b = p.Find(a), p.Find(b)
	p[max(a, b)] = int32(min(a, b))
}

// Groups returns the groups, ordered by their smallest member. groupOf[i] is the index in groups of
// the group that contains i.
func (p Partition) Groups() (groups [][]int, groupOf []int) {
	groupOf = make([]int, len(p))
	for i := range p {
		if first := p.Find(i); first == i {
			groupOf[i], groups = len(groups), append(groups, nil)
		} else {
			groupOf[i] = groupOf[first]
		}
		groups[groupOf[i]] = append(groups[groupOf[i]], i)
	}
	return groups, groupOf
}
