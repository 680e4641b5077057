package prose

import (
	"math"
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// A Vector holds a weight for each word or word stem of one skill.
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
	spread  []uint32 // for each term (word stem), how many skills have it; copies count as one
}

// A Catalog holds the texts from which a Space is built.
type Catalog struct {
	Texts []Text
	// Groups lists each skill with its copies, which count as one. Boilerplate holds the spans of
	// each body to ignore. Only Distinctive needs these two fields and Terms; Raw does not.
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

// Above returns every pair of skills whose score is at least threshold. It misses none.
func (s Space) Above(threshold float64) []Match {
	return s.adjusted(join.Cosines(s.Vectors, s.catalog.lexicon.Len(), threshold, s.catalog.meter), threshold)
}

// Nearest is like Above, but considers only pairs for which wanted is true, and uses an approximate
// search that can miss some. s must have been built by the function Distinctive.
func (s Space) Nearest(threshold float64, wanted func(a, b int) bool) []Match {
	return s.adjusted(join.Nearest(s.Vectors, s.spread, threshold, wanted, s.catalog.meter), threshold)
}

// Scan compares skill a with each skill b for which wanted is true. It returns the n closest,
// without those whose score is below threshold.
func (s Space) Scan(a, n int, threshold float64, wanted func(b int) bool) []Match {
	return s.adjusted(join.Scan(s.Vectors, s.catalog.lexicon.Len(), a, n, wanted), threshold)
}

func (s Space) adjusted(matches []Match, threshold float64) []Match {
	if s.Adjust != nil {
		parallel.For(len(matches), func(i int) { matches[i].Cosine = s.Adjust(matches[i].A, matches[i].B, matches[i].Cosine) })
	}
	return slices.DeleteFunc(matches, func(m Match) bool { return m.Cosine < threshold-join.Tolerance })
}

// HeaderTokens returns, for each skill, the sorted IDs of the distinct words in its name and
// description. It leaves out single characters and function words such as "the".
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

// addTerms adds 1 to the weight of each word's term (stem), as given by termOf. It skips ignored
// words.
func (t *tally) addTerms(words, termOf []uint32) {
	for _, word := range words {
		if term := termOf[word]; term != NoTerm {
			t.add(term, 1)
		}
	}
}

// addScaled multiplies each of counts by its term's idf, and adds the resulting weights to the
// tally, scaled so that the sum of their squares equals the parameter square.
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

// take returns each term that was added, with its total weight, and leaves the tally empty.
func (t *tally) take() []Weighted {
	sum := make([]Weighted, len(t.terms))
	for i, term := range t.terms {
		sum[i], t.weights[term] = Weighted{Term: term, Weight: t.weights[term]}, 0
	}
	t.terms = t.terms[:0]
	return sum
}

// A Comparer computes the similarity of one pair of skills at a time. It is not safe for concurrent
// use.
type Comparer struct {
	space Space
	dense join.Dense
}

// Comparer returns a new Comparer.
func (s Space) Comparer() Comparer { return Comparer{s, make([]float32, s.catalog.lexicon.Len())} }

const sharedTop = 6

// A product is one word's contribution to the dot product of two skills' vectors.
type product struct {
	word   string
	weight float32
}

// Compare returns the similarity of skills a and b, from 0 to 1: the cosine of their vectors, after
// Space.Adjust. top holds up to six words that contribute most to it, the largest contribution
// first, with ties in alphabetical order.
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
	filled := lists.Count(heaviest[:sharedTop], func(p product) bool { return p.weight > 0 })
	top = lists.Map(heaviest[:filled], func(p product) string { return p.word })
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

// bodyShare is the weight of the body in a skill's vector; the name and description have the rest.
const bodyShare = 2.0 / 3

// Distinctive returns a space in which each skill's vector shows what sets it apart. It is the
// TF-IDF of the body, without boilerplate and sentences that name another skill, plus that of the
// name and description. Scores are reduced for deliberate counterparts, such as aws-deploy and
// azure-deploy.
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

// minSeries is how many skills' names must start with the same word to form a series, as aws-s3,
// aws-iam and aws-lambda do.
const minSeries = 3

// siblings recognises skills that read alike because they were written as counterparts, such as
// aws-deploy and azure-deploy. They are the most common false alarm.
type siblings struct {
	names   [][]uint32 // for each skill, the IDs of the word stems in its name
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

// discount returns the score of skills a and b, given their cosine. If they are siblings, such as
// aws-deploy and azure-deploy, it is reduced by up to half: the higher the cosine, the less so.
func (s siblings) discount(a, b int, cosine float64) float64 {
	if s.are(a, b) {
		return cosine * (1 + cosine) / 2
	}
	return cosine
}

// are reports whether skills a and b are siblings, such as aws-deploy and azure-deploy. Each name
// must have a word that the other name lacks. In addition, either both names start with a word that
// starts at least minSeries names, or each name has a word that the other skill's vector lacks.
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
