package join

import (
	"cmp"
	"math"
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
)

// These limits fix the work that Nearest does for each vector, whatever the size of the catalog.
// docs/accuracy.md says how many pairs they miss.
const (
	keyTerms       = 24 // how many of a vector's heaviest terms are indexed and looked up
	holdersPerTerm = 32 // how many vectors are kept for each term: those in which it weighs most
	verified       = 24 // how many candidates then get an exact cosine
	closest        = 8  // how many of those are returned
)

// Nearest returns pairs of vectors whose cosine is at least threshold, and for which wanted returns
// true. The search is approximate: every cosine is exact, but pairs can be missed. spread gives,
// for each term, the number of unrelated vectors that have it. Terms with a spread of 1 are
// ignored.
func Nearest(vectors []Vector, spread []uint32, threshold float64, wanted func(a, b int) bool, meter *Meter) []Match {
	keys, dimensions := make([]Vector, len(vectors)), len(spread)
	parallel.For(len(vectors), func(i int) { keys[i] = keyOf(vectors[i], spread) })
	index := withoutCrowds(indexVectors(keys, dimensions))

	found := make([][]Match, len(vectors))
	parallel.Workers(len(vectors), func() func(int) {
		sums, dense := newAccumulator(len(vectors)), make(denseVector, dimensions)
		var best []Match
		return func(a int) {
			meter.Add(sums.add(index, keys[a], len(vectors)))
			best = best[:0]
			sums.drain(func(b int, partial float64) {
				if b == a || len(best) == verified && partial <= best[verified-1].Cosine || !wanted(a, b) {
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
			for i, candidate := range best {
				b := candidate.B
				best[i] = Match{min(a, b), max(a, b), min(1, dense.dot(vectors[b])/math.Sqrt(vectors[a].Square*vectors[b].Square))}
			}
			dense.unset(vectors[a])
			slices.SortStableFunc(best, func(x, y Match) int { return cmp.Compare(y.Cosine, x.Cosine) })
			found[a] = lists.Filter(best[:min(len(best), closest)], func(m Match) bool { return m.Cosine >= threshold })
		}
	})
	matches := slices.Concat(found...)
	slices.SortFunc(matches, func(x, y Match) int { return cmp.Or(x.A-y.A, x.B-y.B, cmp.Compare(y.Cosine, x.Cosine)) })
	return slices.CompactFunc(matches, func(x, y Match) bool { return x.A == y.A && x.B == y.B })
}

// Scan returns the n vectors closest to vector a, among those for which wanted returns true. It
// compares all vectors, so it is exact.
func Scan(vectors []Vector, dimensions, a, n int, wanted func(b int) bool) (best []Match) {
	dense := make(denseVector, dimensions)
	dense.set(vectors[a])
	for b, vector := range vectors {
		cosine := dense.dot(vector)
		if cosine > 0 {
			cosine = min(1, cosine/math.Sqrt(vectors[a].Square*vector.Square))
		}
		if b == a || len(best) == n && cosine <= best[n-1].Cosine || !wanted(b) {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, cosine, func(m Match, c float64) int { return cmp.Or(cmp.Compare(c, m.Cosine), -1) })
		best = slices.Insert(best, at, Match{min(a, b), max(a, b), cosine})
		best = best[:min(len(best), n)]
	}
	return best
}

// keyOf returns the keyTerms heaviest terms of a vector, with their weights divided by the vector's
// length. spread is the number of vectors that have each term; a term that only one has is skipped.
func keyOf(vector Vector, spread []uint32) Vector {
	top := make(heaviest, 0, keyTerms)
	for i, term := range vector.Terms {
		if spread[term] > 1 {
			top.offer(term, vector.Weights[i])
		}
	}
	key := Vector{Terms: make([]uint32, len(top)), Weights: make([]float32, len(top))}
	scale := float32(1 / math.Sqrt(vector.Square))
	for i := range top {
		key.Terms[i], key.Weights[i] = top.at(i)
		key.Weights[i] *= scale
	}
	return key
}

// withoutCrowds shortens each posting list to the holdersPerTerm vectors in which the term weighs
// most.
func withoutCrowds(index vectorIndex) vectorIndex {
	kept := vectorIndex{Postings{make([]uint32, len(index.start)), index.holders[:0]}, index.weights[:0]}
	top := make(heaviest, 0, holdersPerTerm)
	for term := range len(index.start) - 1 {
		top = top[:0]
		for i := index.start[term]; i < index.start[term+1]; i++ {
			top.offer(index.holders[i], index.weights[i])
		}
		for i := range top {
			holder, weight := top.at(i)
			kept.holders = append(kept.holders, holder)
			kept.weights = append(kept.weights, weight)
		}
		kept.start[term+1] = uint32(len(kept.holders))
	}
	return kept
}

// heaviest keeps the heaviest entries offered to it, up to its capacity, sorted lightest first.
// Each element packs a weight and a number. Ties are broken by number, so vectors with the same
// terms keep the same ones.
type heaviest []uint64

func (h *heaviest) offer(number uint32, weight float32) {
	entry, top := uint64(math.Float32bits(weight))<<32|uint64(number), *h
	if len(top) < cap(top) {
		at, _ := slices.BinarySearch(top, entry)
		*h = slices.Insert(top, at, entry)
	} else if entry > top[0] {
		i := 1
		for ; i < len(top) && top[i] < entry; i++ {
			top[i-1] = top[i]
		}
		top[i-1] = entry
	}
}

func (h heaviest) at(i int) (number uint32, weight float32) {
	return uint32(h[i]), math.Float32frombits(uint32(h[i] >> 32))
}
