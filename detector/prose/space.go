package prose

import (
	"slices"

	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// A Vector is one skill's weighted tokens.
type Vector = join.Vector

// A Match is two skills, A < B, and how alike they are, from 0 to 1.
type Match = join.Match

// A Space is a catalog's skills as vectors over its words.
type Space struct {
	Vectors []Vector
	// Adjust turns a pair's cosine into its score, which is no higher. It may be nil.
	Adjust func(a, b int, cosine float64) float64

	catalog Catalog
	spread  []uint32 // of each term, among groups
}

// A Catalog is the texts to weigh.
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

// NewCatalog takes texts with the lexicon that they were read with.
func NewCatalog(texts []Text, lexicon *intern.Strings, meter *join.Meter) Catalog {
	return Catalog{Texts: texts, lexicon: lexicon, meter: meter}
}

// Raw weighs each token of a body by its count.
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
			vectors[i] = counts.appendTo(Vector{})
		}
	})
	return Space{Vectors: vectors, catalog: c}
}

// emptied returns a vector with no terms, in the memory of another.
func emptied(vector Vector) Vector {
	return Vector{Terms: vector.Terms[:0], Weights: vector.Weights[:0]}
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
	isToken, sets := tokensOf(c.lexicon), make([][]uint32, len(c.Texts))
	for i := range c.Texts {
		set := join.Filter(slices.Concat(c.Texts[i].Name, c.Texts[i].Description), func(word uint32) bool { return isToken[word] })
		slices.Sort(set)
		sets[i] = slices.Compact(set)
	}
	return sets
}
