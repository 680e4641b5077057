package prose

import (
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// bodyShare is the body's part of a skill's vector; the name and description have the rest.
const bodyShare = 2.0 / 3

// Distinctive returns a space in which each skill's vector shows what sets it apart. It is the
// TF-IDF of the body, without boilerplate and hand-off sentences, plus that of the name and
// description. Scores between sibling skills are reduced.
func Distinctive(c Catalog) Space {
	termOf, idf := c.Terms.Of, c.Terms.Rarity
	// In this first pass, a vector holds the term counts of the body, followed by those of the name
	// and description.
	vectors := make([]Vector, len(c.Texts))
	terms := make([][]uint32, len(c.Texts))
	bodyTerms := make([]int, len(c.Texts))
	parallel.Workers(len(c.Texts), func() func(int) {
		counts := newTally(len(termOf))
		var both Vector
		count := func(words []uint32) { counts.addTerms(words, termOf) }
		return func(i int) {
			text, done := &c.Texts[i], 0
			muted := slices.Concat(c.Boilerplate[i], text.HandOffs)
			slices.SortFunc(muted, func(a, b Span) int { return a.Start - b.Start })
			for _, span := range muted {
				count(text.Body[done:max(done, span.Start)])
				done = max(done, span.End)
			}
			count(text.Body[done:])
			both = counts.appendTo(emptied(both))
			bodyTerms[i] = len(both.Terms)
			count(text.Name)
			count(text.Description)
			both = counts.appendTo(both)
			vectors[i] = Vector{Terms: slices.Clone(both.Terms), Weights: slices.Clone(both.Weights)}
			terms[i] = vectors[i].Terms
		}
	})

	spread := join.Spread(terms, len(termOf), c.Groups)
	parallel.Workers(len(c.Texts), func() func(int) {
		sum := newTally(len(termOf))
		return func(i int) {
			v, n := vectors[i], bodyTerms[i]
			sum.addScaled(v.Terms[:n], v.Weights[:n], idf, bodyShare)
			sum.addScaled(v.Terms[n:], v.Weights[n:], idf, 1-bodyShare)
			vectors[i] = sum.appendTo(emptied(v))
		}
	})
	return Space{Vectors: vectors, Adjust: newSiblings(c, termOf, vectors).discount, catalog: c, spread: spread}
}

// minSeries is the number of names with one first word that makes a series.
const minSeries = 3

// siblings recognises skills that read alike because they were written as counterparts, such as
// aws-deploy and azure-deploy. They are the most common false alarm.
type siblings struct {
	names   [][]uint32 // each skill's name, as terms
	series  map[uint32]int
	vectors []Vector
}

func newSiblings(c Catalog, termOf []uint32, vectors []Vector) siblings {
	s := siblings{make([][]uint32, len(c.Texts)), map[uint32]int{}, vectors}
	for i := range c.Texts {
		terms := lists.Map(c.Texts[i].Name, func(word uint32) uint32 { return termOf[word] })
		s.names[i] = lists.Filter(terms, func(term uint32) bool { return term != NoTerm })
	}
	for _, group := range c.Groups {
		if name := s.names[group[0]]; len(name) > 1 {
			s.series[name[0]]++
		}
	}
	return s
}

// discount reduces the score of a pair of siblings by up to half. The closer they are, the smaller
// the reduction.
func (s siblings) discount(a, b int, cosine float64) float64 {
	if s.are(a, b) {
		return cosine * (1 + cosine) / 2
	}
	return cosine
}

// are reports whether a and b are siblings. Each name must have a word that the other lacks. In
// addition, either the names belong to one series, or neither skill uses the other's word anywhere.
func (s siblings) are(a, b int) bool {
	lacks := func(terms []uint32, skill int) bool {
		return slices.ContainsFunc(s.names[skill], func(term uint32) bool { return !slices.Contains(terms, term) })
	}
	if !lacks(s.names[a], b) || !lacks(s.names[b], a) {
		return false
	}
	first := s.names[a][0]
	return first == s.names[b][0] && s.series[first] >= minSeries || lacks(s.vectors[a].Terms, b) && lacks(s.vectors[b].Terms, a)
}
