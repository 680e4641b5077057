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

// Containment is the share of the shorter body that occurs in the other.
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

// A need returns how many of a body's shingles must occur in a longer body for the two to be
// linked.
type need func(body int) int

// Copies returns links between copies: pairs in which the longer body has at least CopyNeed of the
// shorter one's shingles. It does not return every such pair. The links are enough to connect each
// set of copies and each set with the same text, and to join every part to every whole that
// contains it.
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

// Among visits the pairs of bodies in which at least percent of the shorter one's shingles occur in
// the other. If visit returns true, the two are joined in one set, and no further pair within that
// set is visited. maxFailures is as in join.Linker.
func (s *Shingles) Among(bodies []int, percent, maxFailures int, visit func(Link) (joins bool)) {
	s.among(bodies, func(body int) int { return percentOf(s.sizes[body], percent) }, maxFailures, visit)
}

// neededBy returns least for the shorter of two bodies. If they have the same length, it returns
// the smaller value.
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

// A Splitter separates the text that only two skills share from the text that many other skills have
// too.
type Splitter struct {
	shingles *Shingles
	spread   []uint32
}

// Splitter returns a Splitter in which each of groups counts as one skill.
func (s *Shingles) Splitter(groups [][]int) Splitter {
	return Splitter{s, join.Spread(s.shared, s.tokens, groups)}
}

// fewOthers is how many other skills may have a shingle while it still counts as specific to a
// pair. A skill is often forked twice.
const fewOthers = 3

// Split returns the share of the shorter body that occurs in the other, in two parts: text that few
// other skills have, and text that many have.
func (s Splitter) Split(a, b int) (own, common float64) {
	shared := join.Intersect(s.shingles.shared[a], s.shingles.shared[b])
	rare := lists.Count(shared, func(shingle uint32) bool { return s.spread[shingle] <= fewOthers })
	shorter := float64(max(1, min(s.shingles.sizes[a], s.shingles.sizes[b])))
	return float64(rare) / shorter, float64(len(shared)-rare) / shorter
}

// Some catalogs put one long preamble in every skill. It can be nine tenths of a body, and yet says
// nothing of its job. In the catalog that showed this, the shortest skills have some 400 words of
// their own, and 40 skills have the preamble.
const (
	// BoilerplateSpread is the number of different bodies that must contain some text for it to count as
	// boilerplate.
	BoilerplateSpread = 5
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
