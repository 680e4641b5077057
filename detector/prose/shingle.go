package prose

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

const (
	shingleWords = 5
	// MinWords is the length of the shortest body that is compared.
	MinWords = 20
)

// windows appends to into a 64-bit hash of each sequence of size consecutive words. Among the 80
// million five-word sequences of 100,000 skills, the odds that any two collide are 1 in 5,000.
func windows[Word uint32 | uint64](words []Word, size int, into []uint64) []uint64 {
	const base = 0x9e3779b97f4a7c15
	var hash, shifted uint64 = 0, 1
	for range size {
		shifted *= base
	}
	into = slices.Grow(into, len(words))
	for i, word := range words {
		hash = hash*base + intern.Mix(uint64(word))
		if i >= size {
			hash -= shifted * intern.Mix(uint64(words[i-size]))
		}
		if i >= size-1 {
			into = append(into, hash)
		}
	}
	return into
}

// ShinglesOf appends to into the hash of each five-word sequence of body, whose words are given as
// IDs or hashes. It appends nothing if body has fewer than MinWords words.
func ShinglesOf[Word uint32 | uint64](body []Word, into []uint64) []uint64 {
	if len(body) < MinWords {
		return into
	}
	return windows(body, shingleWords, into)
}

// Shingles indexes the five-word sequences ("shingles") of a catalog's bodies.
//
// It stores only shingles that occur in two or more bodies, which is about one in five on real
// catalogs. The others are only counted. That rules out most bodies at once: if more than a tenth
// of a body's shingles are unique, it is not a copy.
type Shingles struct {
	texts            []Text
	sizes            []int      // the number of distinct shingles in each body
	shared           [][]uint32 // for each body, the IDs of its shingles that another body has too, rarest first
	tokens           int
	placed           []placement
	repeating        []int // the bodies that may contain the same passage twice
	meter            *join.Meter
	spreadOverBodies func() []uint32
}

// NewShingles indexes the five-word sequences in the Body of each of texts. meter counts the work that
// later searches of the index do.
func NewShingles(texts []Text, meter *join.Meter) *Shingles {
	n, total := len(texts), lists.Sum(texts, func(text Text) int { return len(text.Body) })
	repeats, ids := intern.Repeats(n, total, func(i int, into []uint64) []uint64 { return ShinglesOf(texts[i].Body, into) })
	s := &Shingles{texts: texts, sizes: make([]int, n), shared: make([][]uint32, n), placed: make([]placement, n), meter: meter}

	holders, lastHolder := make([]uint32, ids), make([]uint32, ids)
	for i, list := range repeats {
		if len(texts[i].Body) >= MinWords {
			s.sizes[i] = len(texts[i].Body) - shingleWords + 1
		}
		run, longest, next := 0, 0, uint32(0)
		for _, repeat := range list {
			if lastHolder[repeat.ID] == uint32(i+1) {
				s.sizes[i]--
				if repeat.Position != next {
					run = 0
				}
				run, next = run+1, repeat.Position+1
				longest = max(longest, run)
			} else {
				lastHolder[repeat.ID] = uint32(i + 1)
				holders[repeat.ID]++
			}
		}
		if longest > passageWords-shingleWords {
			s.repeating = append(s.repeating, i)
		}
	}
	parallel.For(n, func(i int) {
		s.placed[i] = place(slices.DeleteFunc(repeats[i], func(repeat intern.Repeat) bool { return holders[repeat.ID] < 2 }), len(texts[i].Body))
		s.shared[i], repeats[i] = slices.Clone(s.placed[i].shingles), nil
	})
	renumbered, tokens := join.RarestFirst(s.shared, holders, 2)
	parallel.For(n, func(i int) {
		for j, id := range s.placed[i].shingles {
			s.placed[i].shingles[j] = renumbered[id]
		}
	})
	s.tokens, s.spreadOverBodies = tokens, sync.OnceValue(s.shingleFrequency)
	return s
}

func windowSet(words []uint32, size int) []uint64 { return lists.Set(windows(words, size, nil)) }

// SharedText returns the fraction of the shorter body's five-word sequences that occur in the other.
// It needs no index. If either body has fewer than MinWords words, it compares single words instead.
func SharedText(a, b *Text) float64 {
	size := shingleWords
	if min(len(a.Body), len(b.Body)) < MinWords {
		size = 1
	}
	left, right := windowSet(a.Body, size), windowSet(b.Body, size)
	if slices.Equal(left, right) {
		return 1
	}
	return Link{Shared: join.Shared(left, right, 0), Shorter: min(len(left), len(right))}.Containment()
}

// A placement records where in a body its shared shingles are.
type placement struct {
	starts   []uint64 // a bit for each word of the body, set if a shared shingle starts there
	shingles []uint32 // the ID of the shingle at each set bit, in order
}

func place(repeats []intern.Repeat, words int) placement {
	p := placement{make([]uint64, words/64+1), make([]uint32, len(repeats))}
	for i, repeat := range repeats {
		p.starts[repeat.Position/64] |= 1 << (repeat.Position % 64)
		p.shingles[i] = repeat.ID
	}
	return p
}

// runs returns the spans of a body in which every shingle is shared with another body and satisfies keep.
func (s *Shingles) runs(body int, keep func(shingle uint32) bool) (runs []Span) {
	shingles := s.placed[body].shingles
	for block, starts := range s.placed[body].starts {
		for ; starts != 0; starts, shingles = starts&(starts-1), shingles[1:] {
			switch at, last := 64*block+bits.TrailingZeros64(starts), len(runs)-1; {
			case !keep(shingles[0]):
			case last >= 0 && runs[last].End == at+shingleWords-1:
				runs[last].End++
			default:
				runs = append(runs, Span{at, at + shingleWords})
			}
		}
	}
	return runs
}

// commonSpread is the number of skills that must have a shingle for it to count as part of a
// template or as boilerplate. Copies of a skill count as one.
const commonSpread = 3

// common returns a function that reports whether a shingle occurs in at least commonSpread different
// groups. Each of groups lists a skill with its copies.
func (s *Shingles) common(groups [][]int) func(shingle uint32) bool {
	spread := join.Spread(s.shared, s.tokens, groups)
	return func(shingle uint32) bool { return spread[shingle] >= commonSpread }
}

// Boilerplate returns, for each body, the spans of text that occur in three or more groups, counting
// its own. Each of groups lists a skill with its copies.
func (s *Shingles) Boilerplate(groups [][]int) [][]Span {
	isCommon := s.common(groups)
	return parallel.Map(lists.Range(len(s.texts)), func(body int) []Span { return s.runs(body, isCommon) })
}

// Templates partitions groups by the template from which they were written. Each group lists a skill
// with its copies, and is represented by the body of the first. Two groups are linked if at least
// half of each body consists of shingles that both have, and that a third group has too. The second
// result gives the fraction of each group's shingles that three or more groups have, or 0 if that is
// under half.
func (s *Shingles) Templates(groups [][]int, maxFailures int) (join.Partition, []float64) {
	isCommon := s.common(groups)
	sets, shares := make([][]uint32, len(groups)), make([]float64, len(groups))
	need := func(g int) int { return percentOf(s.sizes[groups[g][0]], 50) }
	parallel.For(len(groups), func(g int) {
		body := groups[g][0]
		if len(s.shared[body]) < need(g) {
			return
		}
		if set := lists.Filter(s.shared[body], isCommon); len(set) >= max(1, need(g)) {
			sets[g], shares[g] = set, float64(len(set))/float64(s.sizes[body])
		}
	})
	return join.Linker{Sets: sets, Tokens: s.tokens, Need: need, MaxFailures: maxFailures, Link: func(a, b int) bool {
		least := max(need(a), need(b))
		return join.Shared(sets[a], sets[b], least) >= least
	}}.Run(s.meter), shares
}
