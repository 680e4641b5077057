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

// A Meter counts postings visited.
type Meter struct{ atomic.Int64 }

// postings lists, for each token, the sets that hold it, in ascending order.
type postings struct {
	start   []uint32
	holders []uint32
}

// invert builds the inverted index of sets, whose tokens must all be less than tokens. It indexes only
// the wanted tokens; nil means all.
func invert(sets [][]uint32, tokens int, wanted []bool) postings {
	// start[t+1] is first the start of t's list, and moves to its end as the list is filled.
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

// Spread counts, for each token, the groups of sets that hold it.
func Spread(sets [][]uint32, tokens int, groups [][]int) []uint32 {
	return SpreadBy(func(set int, into []uint32) []uint32 { return append(into, sets[set]...) }, tokens, groups)
}

// SpreadBy is like Spread, but calls setOf to append each set to a buffer.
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

// Alone returns n groups that have one member each.
func Alone(n int) [][]int { return slices.Collect(slices.Chunk(lists.Range(n), 1)) }

// Intersect returns the tokens of two sorted sets that both hold.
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

// Shared counts the tokens that two sorted sets have in common. It stops early, and returns a
// number below need, once the count cannot reach need.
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
// sorts each set. spread gives each token's frequency; tokens with a spread below least are
// dropped. It returns the new number of each token, and how many tokens are kept.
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

// byCount lists the tokens whose count is least or more, lowest count first (a counting sort).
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

// Overlaps calls visit for each pair of sets a < b that share at least least tokens. Its cost is
// the sum of the squared lengths of the posting lists, which is close to linear if tokens are rare.
// visit is called concurrently for different values of a.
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
// If a set of m tokens shares at least need of them with another set, it shares one of any
// m-need+1. So only that many tokens, the rarest, are looked up. A set is never compared with one
// that is already in its component, and runs of such sets in a posting list are skipped. As a
// result, n sets from one template cost only n comparisons.
type Linker struct {
	Sets   [][]uint32 // each sorted, with rare tokens numbered first
	Tokens int
	// Need returns the fewest tokens that set a must share with another set for the two to be
	// linked.
	Need func(a int) int
	// Link compares two sets of different groups, and reports whether they are linked.
	Link func(a, b int) bool
	// MaxFailures is how many failed comparisons a set may have. Zero means no
	// limit, and an exact result.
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
	index   postings
	groups  Partition
	run     []uint32 // how many postings after this one are known to be in its group
	triedBy []int    // one more than the last set compared with this one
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

// skipGroup returns the first posting from start on that is not in a's group.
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

// A Partition splits the numbers below its length into groups (union-find).
type Partition []int32

// NewPartition starts with each number alone.
func NewPartition(n int) Partition {
	p := make(Partition, n)
	for i := range p {
		p[i] = int32(i)
	}
	return p
}

// Find returns the lowest number of i's group.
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

// Groups lists the groups in order of their lowest number, and says which one each number is in.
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
