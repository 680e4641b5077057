package prose

import (
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// A Link records that the bodies of skills A and B share text. Shared is the number of shingles
// (five-word sequences) that both have, and Shorter is the number that the shorter body has in all.
type Link struct {
	A, B            int
	Shared, Shorter int
}

// Containment returns the fraction of the shorter body's shingles that occur in the other body.
func (l Link) Containment() float64 { return float64(l.Shared) / float64(max(1, l.Shorter)) }

// Compare counts the shingles that the bodies a and b have in common.
func (s *Shingles) Compare(a, b int) Link {
	return Link{a, b, join.Shared(s.shared[a], s.shared[b], 0), min(s.sizes[a], s.sizes[b])}
}

// OfLonger returns the share of the longer of a link's two bodies that also occurs in the shorter.
func (s *Shingles) OfLonger(l Link) float64 {
	return float64(l.Shared) / float64(max(1, s.sizes[l.A], s.sizes[l.B]))
}

// sameShare is how much of the longer of two copies must occur in the shorter for them to be the
// same text. Below that, one is a part of the other.
const sameShare = 0.75

// AreSame reports whether the two bodies of a link are the same text, as opposed to one being a part
// of a much longer other.
func (s *Shingles) AreSame(l Link) bool { return s.OfLonger(l) >= sameShare }

func percentOf(size, percent int) int { return (size*percent + 99) / 100 }

// A need returns how many of a body's shingles (five-word sequences) must occur in a longer body for
// the two to be reported as a Link.
type need func(body int) int

// Copies returns links between bodies that are copies: the longer has at least percent of the
// shorter one's shingles, or more where CopyNeed requires it. It does not return every such pair,
// only enough to connect each set of copies, and each set of bodies with the same text, and to link
// a text to every much longer text that contains it.
func (s *Shingles) Copies(percent int) (links []Link) {
	connected := join.NewPartition(len(s.texts))
	needs := lists.Map(lists.Range(len(s.texts)), func(body int) int { return s.CopyNeed(body, percent) })
	least := func(body int) int { return needs[body] }
	s.link(s.shared, s.tokens, func(i int) int { return i }, least, 0, func(link Link) bool {
		connected.Join(link.A, link.B)
		links = append(links, link)
		return true
	})
	parts := lists.ByKey(lists.Filter(links, func(link Link) bool { return !s.AreSame(link) }), func(link Link) int { return connected.Find(link.A) })
	sets, _ := connected.Groups()
	same := join.NewPartition(len(s.texts))
	for _, bodies := range sets {
		if len(bodies) > 2 && parts[bodies[0]] != nil {
			links = append(links, s.partsAndWholes(bodies, least, same)...)
		}
	}
	return links
}

func (s *Shingles) partsAndWholes(bodies []int, least need, same join.Partition) (links []Link) {
	s.among(bodies, least, 0, func(link Link) bool {
		if s.AreSame(link) {
			same.Join(link.A, link.B)
			links = append(links, link)
		}
		return s.AreSame(link)
	})
	firsts := lists.Filter(bodies, func(body int) bool { return same.Find(body) == body })
	s.among(firsts, least, 0, func(link Link) bool {
		links = append(links, link)
		return false
	})
	return links
}

// Among calls visit for the pairs of bodies in which at least percent of the shorter one's shingles
// occur in the other. If visit returns true, the two are joined in one set, and no further pair
// within that set is visited. maxFailures limits the failed comparisons for each body; 0 means no
// limit.
func (s *Shingles) Among(bodies []int, percent, maxFailures int, visit func(Link) (joins bool)) {
	s.among(bodies, func(body int) int { return percentOf(s.sizes[body], percent) }, maxFailures, visit)
}

// neededBy returns how many shingles bodies a and b must share to be linked. The function least
// gives that number for one body, and the shorter body's number applies. If they have the same
// length, the smaller number applies.
func (s *Shingles) neededBy(a, b int, least need) int {
	switch {
	case s.sizes[a] < s.sizes[b]:
		return least(a)
	case s.sizes[a] > s.sizes[b]:
		return least(b)
	default:
		return min(least(a), least(b))
	}
}

func (s *Shingles) among(bodies []int, least need, maxFailures int, visit func(Link) bool) {
	if len(bodies) == 2 {
		if link := s.Compare(bodies[0], bodies[1]); link.Shorter > 0 && link.Shared >= s.neededBy(link.A, link.B, least) {
			visit(link)
		}
		return
	}
	// Renumber the shingles of these bodies from 0, so that the cost does not depend on the catalog's size.
	sets := lists.Map(bodies, func(body int) []uint32 { return s.shared[body] })
	tokens := lists.Set(sets...)
	for i, set := range sets {
		sets[i] = lists.Map(set, func(token uint32) uint32 {
			at, _ := slices.BinarySearch(tokens, token)
			return uint32(at)
		})
	}
	s.link(sets, len(tokens), func(i int) int { return bodies[i] }, least, maxFailures, visit)
}

func (s *Shingles) link(sets [][]uint32, tokens int, bodyOf func(int) int, least need, maxFailures int, visit func(Link) bool) {
	join.Linker{Sets: sets, Tokens: tokens, Need: func(a int) int { return least(bodyOf(a)) }, MaxFailures: maxFailures, Link: func(a, b int) bool {
		link := Link{A: bodyOf(a), B: bodyOf(b), Shorter: min(s.sizes[bodyOf(a)], s.sizes[bodyOf(b)])}
		needed := s.neededBy(link.A, link.B, least)
		link.Shared = join.Shared(sets[a], sets[b], needed)
		return link.Shared >= needed && visit(link)
	}}.Run(s.meter)
}

// A Splitter divides the text that two skills share into text that is specific to them, and text
// that many other skills have too.
type Splitter struct {
	shingles *Shingles
	spread   []uint32
}

// Splitter returns a Splitter. Each of groups lists a skill with its copies, which count as one when
// the skills that have a shingle are counted.
func (s *Shingles) Splitter(groups [][]int) Splitter {
	return Splitter{s, join.Spread(s.shared, s.tokens, groups)}
}

// maxOwnSpread is the most skills, including the pair itself, that may have a shingle for it to count
// as specific to the pair. It is 3 because a skill is often forked twice.
const maxOwnSpread = 3

// Split returns the fraction of the shorter of bodies a and b that occurs in the other, in two
// parts: own is for text that at most three skills have, and common is for the rest.
func (s Splitter) Split(a, b int) (own, common float64) {
	shared := join.Intersect(s.shingles.shared[a], s.shingles.shared[b])
	rare := lists.Count(shared, func(shingle uint32) bool { return s.spread[shingle] <= maxOwnSpread })
	shorter := float64(max(1, min(s.shingles.sizes[a], s.shingles.sizes[b])))
	return float64(rare) / shorter, float64(len(shared)-rare) / shorter
}

// These constants keep a shared preamble from making skills look like copies. Some catalogs put one
// long preamble in every skill. It can be nine tenths of a body, and yet says nothing about the
// skill's job. In one real catalog, 40 skills have it, and the shortest have some 400 other words.
const (
	// BoilerplateSpread is the number of different bodies that must contain some text for it to count as
	// boilerplate.
	BoilerplateSpread = 5
	// OwnStretch is the fewest consecutive words outside boilerplate that count as a body's own
	// text. Shorter runs are ignored, because small edits to a copy produce them.
	OwnStretch = 30
	// LeastOwn is the fewest words of its own text that a body needs for the skill to count as more
	// than its boilerplate.
	LeastOwn = 150
)

// CopyNeed returns how many of body's shingles must occur in another body for it to be a copy.
// Normally that is percent of them. If body has at least LeastOwn words outside boilerplate, the
// number of missing shingles must also be at most half the number of those words, so that shared
// boilerplate alone does not make a copy.
func (s *Shingles) CopyNeed(body, percent int) int {
	size := s.sizes[body]
	least := percentOf(size, percent)
	if len(s.shared[body]) < least || size-LeastOwn/2 <= least {
		return least
	}
	spread, own, end := s.spreadOverBodies(), 0, 0
	boilerplate := s.runs(body, func(shingle uint32) bool { return spread[shingle] >= BoilerplateSpread })
	for _, run := range append(boilerplate, Span{Start: len(s.texts[body].Body)}) {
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

// shingleFrequency counts the distinct bodies that contain each shingle. Identical bodies count once, so
// that copies are not mistaken for boilerplate.
func (s *Shingles) shingleFrequency() []uint32 {
	var firsts [][]int
	isSeen := map[[2]uint64]bool{}
	for body, set := range s.shared {
		key := [2]uint64{uint64(s.sizes[body])}
		for _, shingle := range set {
			key[1] += intern.Mix(uint64(shingle) + 1)
		}
		// key covers only the shingles that body shares with others. A body that also has unique
		// shingles cannot equal another, so it always counts.
		if len(set) < s.sizes[body] || !isSeen[key] {
			isSeen[key], firsts = true, append(firsts, []int{body})
		}
	}
	return join.Spread(s.shared, s.tokens, firsts)
}

// IsCopy reports whether the two bodies of l share enough shingles to be copies: percent of the
// shorter one's, or more where CopyNeed requires it.
func (s *Shingles) IsCopy(l Link, percent int) bool {
	return l.Shorter > 0 && l.Shared >= s.neededBy(l.A, l.B, func(body int) int { return s.CopyNeed(body, percent) })
}
