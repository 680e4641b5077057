package prose

import (
	"math"
	"slices"
)

// A tally adds up one vector at a time.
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
func (t *tally) addScaled(terms []uint32, counts, idf []float32, square float64) {
	unscaled := 0.0
	for i, term := range terms {
		weight := float64(counts[i] * idf[term])
		unscaled += weight * weight
	}
	scale := float32(math.Sqrt(square / unscaled))
	for i, term := range terms {
		t.add(term, counts[i]*idf[term]*scale)
	}
}

// appendTo moves the sum to the end of a vector, and leaves the tally empty.
func (t *tally) appendTo(vector Vector) Vector {
	vector.Terms, vector.Weights = append(vector.Terms, t.terms...), slices.Grow(vector.Weights, len(t.terms))
	for _, term := range t.terms {
		weight := t.weights[term]
		vector.Weights, t.weights[term] = append(vector.Weights, weight), 0
		vector.Square += float64(weight) * float64(weight)
	}
	t.terms = t.terms[:0]
	return vector
}

// take returns the sum as a list, and leaves the tally empty.
func (t *tally) take() []Weighted {
	sum := make([]Weighted, len(t.terms))
	for i, term := range t.terms {
		sum[i], t.weights[term] = Weighted{term, t.weights[term]}, 0
	}
	t.terms = t.terms[:0]
	return sum
}
