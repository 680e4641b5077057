package prose

import "math"

// A Comparer measures single pairs in a space. It is not safe for concurrent use.
type Comparer struct {
	space Space
	dense []float32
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
	for i, term := range left.Terms {
		c.dense[term] = left.Weights[i]
	}
	var heaviest [sharedTop + 1]product // The extra element receives the one that is pushed out.
	for i, term := range right.Terms {
		score += float64(c.dense[term]) * float64(right.Weights[i])
		weight := c.dense[term] * right.Weights[i]
		if weight < heaviest[sharedTop-1].weight || weight == 0 {
			continue
		}
		p, at := product{c.space.catalog.lexicon.String(term), weight}, sharedTop
		for ; at > 0 && p.outweighs(heaviest[at-1]); at-- {
			heaviest[at] = heaviest[at-1]
		}
		heaviest[at] = p
	}
	for _, term := range left.Terms {
		c.dense[term] = 0
	}
	top = make([]string, 0, sharedTop)
	for _, p := range heaviest[:sharedTop] {
		if p.weight > 0 {
			top = append(top, p.word)
		}
	}
	if score == 0 {
		return 0, top
	}
	if score = min(1, score/math.Sqrt(left.Square*right.Square)); c.space.Adjust != nil {
		score = c.space.Adjust(a, b, score)
	}
	return score, top
}

func (p product) outweighs(other product) bool {
	return p.weight > other.weight || p.weight == other.weight && p.word < other.word
}
