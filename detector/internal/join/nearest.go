package join

import (
	"cmp"
	"math"
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/parallel"
)

// The bounds of Nearest. Together they fix the work for each vector, whatever the size of the catalog.
const (
	keyTerms       = 24 // the heaviest terms of a vector, by which it seeks and is found
	holdersPerTerm = 32 // the vectors that a term leads to: those where it weighs most
	verified       = 8  // the candidates whose cosine is then computed in full
)

// Nearest returns pairs at or above a threshold, among those that are wanted.
// It is a bounded search: each cosine is exact, but a pair can be missed.
func Nearest(vectors []Vector, dimensions int, threshold float64, wanted func(a, b int) bool, meter *Meter) []Match {
	keys := make([]Vector, len(vectors))
	parallel.For(len(vectors), func(i int) { keys[i] = heaviest(vectors[i]) })
	index := indexVectors(withoutCrowds(keys, dimensions), dimensions)

	found := make([][]Match, len(vectors))
	parallel.Workers(len(vectors), func() func(int) {
		sums, dense := newAccumulator(len(vectors)), make(denseVector, dimensions)
		var best []Match
		return func(a int) {
			meter.Add(sums.add(index, keys[a], len(vectors)))
			best = best[:0]
			sums.drain(func(b int, partial float64) {
				// A pair that reaches the threshold has a fair part of its score in its heaviest terms.
				if partial < threshold/8 || b == a || len(best) == verified && partial <= best[verified-1].Cosine || !wanted(a, b) {
					return
				}
				at, _ := slices.BinarySearchFunc(best, partial, func(m Match, p float64) int { return cmp.Compare(p, m.Cosine) })
				best = slices.Insert(best, at, Match{a, b, partial})
				best = best[:min(len(best), verified)]
			})
			if len(best) == 0 {
				return
			}
			dense.set(vectors[a])
			for _, candidate := range best {
				b := candidate.B
				if cosine := dense.dot(vectors[b]) / math.Sqrt(vectors[a].Square*vectors[b].Square); cosine >= threshold {
					found[a] = append(found[a], Match{min(a, b), max(a, b), min(1, cosine)})
				}
			}
			dense.unset(vectors[a])
		}
	})
	matches := slices.Concat(found...)
	slices.SortStableFunc(matches, func(x, y Match) int { return cmp.Or(x.A-y.A, x.B-y.B) })
	return slices.CompactFunc(matches, func(x, y Match) bool { return x.A == y.A && x.B == y.B })
}

// heaviest returns a vector's key terms, weighted as parts of a vector of length 1.
func heaviest(vector Vector) Vector {
	n := min(keyTerms, len(vector.Terms))
	key := Vector{Terms: make([]uint32, 0, n), Weights: make([]float32, 0, n)}
	scale := float32(1 / math.Sqrt(vector.Square))
	eachHeaviest(vector.Weights, keyTerms, func(i int) {
		key.Terms, key.Weights = append(key.Terms, vector.Terms[i]), append(key.Weights, vector.Weights[i]*scale)
	})
	return key
}

// withoutCrowds returns the vectors with each term kept only in those where it weighs most.
func withoutCrowds(vectors []Vector, dimensions int) []Vector {
	index := indexVectors(vectors, dimensions)
	kept := make([]Vector, len(vectors))
	for i, vector := range vectors {
		kept[i] = Vector{Terms: make([]uint32, 0, len(vector.Terms)), Weights: make([]float32, 0, len(vector.Terms))}
	}
	for term := range uint32(dimensions) {
		weights := index.weights[index.start[term]:index.start[term+1]]
		eachHeaviest(weights, holdersPerTerm, func(i int) {
			holder := &kept[index.Of(term)[i]]
			holder.Terms, holder.Weights = append(holder.Terms, term), append(holder.Weights, weights[i])
		})
	}
	return kept
}

// eachHeaviest visits the positions of the n heaviest weights; of equal ones, the first.
func eachHeaviest(weights []float32, n int, visit func(i int)) {
	least, ties := float32(0), 0
	if len(weights) > n {
		top := append(make([]float32, 0, max(keyTerms, holdersPerTerm)), weights[:n]...)
		slices.Sort(top)
		for _, weight := range weights[n:] {
			if weight > top[0] {
				i := 1
				for ; i < n && top[i] < weight; i++ {
					top[i-1] = top[i]
				}
				top[i-1] = weight
			}
		}
		for least = top[0]; ties < n && top[ties] == least; {
			ties++
		}
	}
	for i, weight := range weights {
		if weight > least {
			visit(i)
		} else if weight == least && ties > 0 {
			visit(i)
			ties--
		}
	}
}
