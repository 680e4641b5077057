package prose

import (
	"math"
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// A Vector is one skill's weighted tokens.
type Vector = join.Vector

// A Match is two skills, A < B, and how alike they are, from 0 to 1.
type Match = join.Match

// A Space holds a word vector for each skill of a catalog, so that skills can be compared by cosine
// similarity.
type Space struct {
	Vectors []Vector
	// Adjust, if not nil, converts a pair's cosine into its score, which must not be higher.
	Adjust func(a, b int, cosine float64) float64

	catalog Catalog
	spread  []uint32 // how many groups have each term
}

// A Catalog holds the texts from which a Space is built.
type Catalog struct {
	Texts []Text
	// Each of Groups counts as one skill, and the spans in Boilerplate are ignored. Raw does not
	// need these fields or Terms.
	Groups      [][]int
	Boilerplate [][]Span
	Terms       Terms

	lexicon *intern.Strings
	meter   *join.Meter
}

// NewCatalog returns a Catalog of texts, whose words are numbered in lexicon.
func NewCatalog(texts []Text, lexicon *intern.Strings, meter *join.Meter) Catalog {
	return Catalog{Texts: texts, lexicon: lexicon, meter: meter}
}

// Raw returns a space in which each word's weight is the number of times that it occurs in a skill's
// body.
func Raw(c Catalog) Space {
	isToken := tokensOf(c.lexicon)
	vectors := make([]Vector, len(c.Texts))
	parallel.Workers(len(c.Texts), func() func(int) {
		counts := newTally(len(isToken))
		return func(i int) {
			for _, word := range c.Texts[i].Body {
				if isToken[word] {
					counts.add(word, 1)
				}
			}
			vectors[i] = join.NewVector(counts.take())
		}
	})
	return Space{Vectors: vectors, catalog: c}
}

// Above returns every pair that scores the threshold or more. It is exact.
func (s Space) Above(threshold float64) []Match {
	return s.adjusted(join.Cosines(s.Vectors, s.catalog.lexicon.Len(), threshold, s.catalog.meter), threshold)
}

// Nearest is like Above, but considers only pairs for which wanted is true, and uses an approximate
// search that can miss some. The space must come from Distinctive.
func (s Space) Nearest(threshold float64, wanted func(a, b int) bool) []Match {
	return s.adjusted(join.Nearest(s.Vectors, s.spread, threshold, wanted, s.catalog.meter), threshold)
}

// Scan compares one skill with each that is wanted, and returns the n closest at or above a threshold.
func (s Space) Scan(a, n int, threshold float64, wanted func(b int) bool) []Match {
	return s.adjusted(join.Scan(s.Vectors, s.catalog.lexicon.Len(), a, n, wanted), threshold)
}

func (s Space) adjusted(matches []Match, threshold float64) []Match {
	if s.Adjust != nil {
		parallel.For(len(matches), func(i int) { matches[i].Cosine = s.Adjust(matches[i].A, matches[i].B, matches[i].Cosine) })
	}
	return slices.DeleteFunc(matches, func(m Match) bool { return m.Cosine < threshold-join.Tolerance })
}

// HeaderTokens returns the tokens of each skill's name and description, as a sorted set.
func (c Catalog) HeaderTokens() [][]uint32 {
	isToken := tokensOf(c.lexicon)
	return lists.Map(c.Texts, func(text Text) []uint32 {
		return lists.Filter(lists.Set(text.Name, text.Description), func(word uint32) bool { return isToken[word] })
	})
}

// A tally is scratch space in which one sparse vector is built by adding weights term by term.
type tally struct {
	weights []float32
	terms   []uint32
}

func newTally(dimensions int) *tally { return &tally{weights: make([]float32, dimensions)} }

func (t *tally) add(term uint32, weight float32) {
	if t.weights[term] == 0 {
		t.terms = append(t.terms, term)
	}
	t.weights[term] += weight
}

// addTerms counts the term of each word that has one.
func (t *tally) addTerms(words, termOf []uint32) {
	for _, word := range words {
		if term := termOf[word]; term != NoTerm {
			t.add(term, 1)
		}
	}
}

// addScaled adds counts as TF-IDF weights whose squares sum to square.
func (t *tally) addScaled(counts []Weighted, idf []float32, square float64) {
	unscaled := 0.0
	for _, count := range counts {
		weight := float64(count.Weight * idf[count.Term])
		unscaled += weight * weight
	}
	scale := float32(math.Sqrt(square / unscaled))
	for _, count := range counts {
		t.add(count.Term, count.Weight*idf[count.Term]*scale)
	}
}

// take returns the sum as a list, and leaves the tally empty.
func (t *tally) take() []Weighted {
	sum := make([]Weighted, len(t.terms))
	for i, term := range t.terms {
		sum[i], t.weights[term] = Weighted{Term: term, Weight: t.weights[term]}, 0
	}
	t.terms = t.terms[:0]
	return sum
}

// A Comparer measures single pairs in a space. It is not safe for concurrent use.
type Comparer struct {
	space Space
	dense join.Dense
}

// Comparer returns a new Comparer.
func (s Space) Comparer() Comparer { return Comparer{s, make([]float32, s.catalog.lexicon.Len())} }

const sharedTop = 6

// A product is what one token adds to a pair's score.
type product struct {
	word   string
	weight float32
}

// Compare returns the score of a pair, and the six words that contribute most to it. Ties are
// sorted alphabetically.
func (c Comparer) Compare(a, b int) (score float64, top []string) {
	left, right := c.space.Vectors[a], c.space.Vectors[b]
	c.dense.Set(left)
	defer c.dense.Unset(left)
	var heaviest [sharedTop + 1]product // The extra element receives the one that is pushed out.
	for _, w := range right.Terms {
		score += float64(c.dense[w.Term]) * float64(w.Weight)
		weight := c.dense[w.Term] * w.Weight
		if weight < heaviest[sharedTop-1].weight || weight == 0 {
			continue
		}
		p, at := product{c.space.catalog.lexicon.String(w.Term), weight}, sharedTop
		for ; at > 0 && p.outweighs(heaviest[at-1]); at-- {
			heaviest[at] = heaviest[at-1]
		}
		heaviest[at] = p
	}
	weighty := lists.Filter(heaviest[:sharedTop], func(p product) bool { return p.weight > 0 })
	top = lists.Map(weighty, func(p product) string { return p.word })
	if score == 0 {
		return 0, top
	}
	score = min(1, score/math.Sqrt(left.Square*right.Square))
	if c.space.Adjust != nil {
		score = c.space.Adjust(a, b, score)
	}
	return score, top
}

func (p product) outweighs(other product) bool {
	return p.weight > other.weight || p.weight == other.weight && p.word < other.word
}

// bodyShare is the body's part of a skill's vector; the name and description have the rest.
const bodyShare = 2.0 / 3

// Distinctive returns a space in which each skill's vector shows what sets it apart. It is the
// TF-IDF of the body, without boilerplate and hand-off sentences, plus that of the name and
// description. Scores between sibling skills are reduced.
func Distinctive(c Catalog) Space {
	termOf, idf := c.Terms.Of, c.Terms.Rarity
	vectors := make([]Vector, len(c.Texts))
	parallel.Workers(len(c.Texts), func() func(int) {
		sum := newTally(len(termOf))
		return func(i int) {
			text, done := &c.Texts[i], 0
			muted := slices.Concat(c.Boilerplate[i], text.HandOffs)
			slices.SortFunc(muted, func(a, b Span) int { return a.Start - b.Start })
			for _, span := range append(muted, Span{Start: len(text.Body)}) {
				sum.addTerms(text.Body[done:max(done, span.Start)], termOf)
				done = max(done, span.End)
			}
			body := sum.take()
			sum.addTerms(slices.Concat(text.Name, text.Description), termOf)
			header := sum.take()
			sum.addScaled(body, idf, bodyShare)
			sum.addScaled(header, idf, 1-bodyShare)
			vectors[i] = join.NewVector(sum.take())
		}
	})
	spread := join.SpreadBy(func(i int, into []uint32) []uint32 { return termsIn(into, vectors[i].Terms) }, len(termOf), c.Groups)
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
	isWithin := func(skill, other int) bool {
		return lists.All(s.names[skill], func(term uint32) bool { return slices.Contains(s.names[other], term) })
	}
	if isWithin(a, b) || isWithin(b, a) {
		return false
	}
	lacksName := func(skill, other int) bool {
		return !lists.All(s.names[other], func(term uint32) bool {
			return slices.ContainsFunc(s.vectors[skill].Terms, func(w Weighted) bool { return w.Term == term })
		})
	}
	first := s.names[a][0]
	return first == s.names[b][0] && s.series[first] >= minSeries || lacksName(a, b) && lacksName(b, a)
}
