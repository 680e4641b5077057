package prose

import (
	"slices"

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
	vectors, terms, bodyTerms := make([]Vector, len(c.Texts)), make([][]uint32, len(c.Texts)), make([]int, len(c.Texts))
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
