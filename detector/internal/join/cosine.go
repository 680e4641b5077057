package join

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
)

// A Vector is a sparse vector: Weights[i] is the weight of Terms[i]. The weights are positive, and the
// terms are in no particular order.
type Vector struct {
	Terms   []uint32
	Weights []float32
	// Square is the squared length. It may count terms that were left out
	// because no other vector has them.
	Square float64
}

// A Match is two vectors, A < B, and their cosine.
type Match struct {
	A, B   int
	Cosine float64
}

// Tolerance keeps a cosine that equals the threshold from being lost to rounding.
const Tolerance = 1e-12

// unindexedShare controls how many of a vector's most common terms are left out of the index: their
// combined length stays below this share of the threshold. A value of 1 gives the smallest index,
// but then no candidate can be ruled out early.
const unindexedShare = 0.8

// Cosines returns every pair of vectors whose cosine is at least threshold, which must be positive.
// It is the L2AP algorithm.
//
// Each vector leaves its most common terms out of the index. Those terms are together too light to
// reach the threshold, so every matching pair shares at least one indexed term.
func Cosines(vectors []Vector, dimensions int, threshold float64, meter *Meter) []Match {
	ranked := commonestFirst(vectors, dimensions)
	heads, tails := make([]head, len(ranked)), make([]Vector, len(ranked))
	for i, vector := range ranked {
		heads[i], tails[i] = split(vector, unindexedShare*threshold)
	}
	index := indexVectors(tails, dimensions)

	matches := make([][]Match, len(ranked))
	parallel.Workers(len(ranked), func() func(int) {
		sums, dense := newAccumulator(len(ranked)), make(denseVector, dimensions)
		return func(b int) {
			vector := ranked[b]
			visited := sums.add(index, vector, b)
			lengths := lengthsByBand(vector)
			dense.set(vector)
			sums.drain(func(a int, dot float64) {
				scale := math.Sqrt(ranked[a].Square * vector.Square)
				need := (threshold - Tolerance) * scale
				if dot+heads[a].length*lengths[heads[a].band] < need-Tolerance*scale {
					return
				}
				visited += int64(len(heads[a].Terms))
				dot += dense.dot(heads[a].Vector)
				if dot >= need {
					matches[b] = append(matches[b], Match{a, b, min(1, dot/scale)})
				}
			})
			dense.unset(vector)
			meter.Add(visited)
		}
	})
	return slices.Concat(matches...)
}

// commonestFirst returns the vectors with their terms renumbered and sorted, commonest first.
func commonestFirst(vectors []Vector, dimensions int) []Vector {
	counts := make([]uint32, dimensions)
	for _, vector := range vectors {
		for _, term := range vector.Terms {
			counts[term]++
		}
	}
	rank, shared := make([]uint32, dimensions), byCount(counts, 2)
	for i, term := range shared {
		rank[term] = uint32(len(shared) - 1 - i)
	}
	ranked := make([]Vector, len(vectors))
	parallel.Workers(len(vectors), func() func(int) {
		var packed []uint64
		return func(i int) {
			packed = packed[:0]
			for j, term := range vectors[i].Terms {
				if counts[term] >= 2 {
					packed = append(packed, uint64(rank[term])<<32|uint64(math.Float32bits(vectors[i].Weights[j])))
				}
			}
			slices.Sort(packed)
			ranked[i] = Vector{make([]uint32, len(packed)), make([]float32, len(packed)), vectors[i].Square}
			for j, entry := range packed {
				ranked[i].Terms[j], ranked[i].Weights[j] = uint32(entry>>32), math.Float32frombits(uint32(entry))
			}
		}
	})
	return ranked
}

// A head holds a vector's most common terms, which Cosines leaves out of its inverted index.
type head struct {
	Vector
	length float64
	band   int // the bit length of the number of its rarest term
}

func split(vector Vector, share float64) (head, Vector) {
	var h head
	n, square := 0, 0.0
	for ; n < len(vector.Terms); n++ {
		weight := float64(vector.Weights[n])
		if square+weight*weight >= share*share*vector.Square {
			break
		}
		square += weight * weight
		h.band = bits.Len32(vector.Terms[n])
	}
	h.Terms, h.Weights, h.length = vector.Terms[:n], vector.Weights[:n], math.Sqrt(square)
	return h, Vector{Terms: vector.Terms[n:], Weights: vector.Weights[n:]}
}

// lengthsByBand returns, for each k, the length of the terms that are numbered below 2^k.
func lengthsByBand(vector Vector) (lengths [33]float64) {
	for i, term := range vector.Terms {
		lengths[bits.Len32(term)] += float64(vector.Weights[i]) * float64(vector.Weights[i])
	}
	square := 0.0
	for band := range lengths {
		square += lengths[band]
		lengths[band] = math.Sqrt(square)
	}
	return lengths
}

// A vectorIndex lists, for each term, the vectors that have it and with what weight.
type vectorIndex struct {
	Postings
	weights []float32
}

func indexVectors(vectors []Vector, dimensions int) vectorIndex {
	sets := make([][]uint32, len(vectors))
	for i, vector := range vectors {
		sets[i] = vector.Terms
	}
	index := vectorIndex{Postings: Invert(sets, dimensions)}
	index.weights = make([]float32, len(index.holders))
	filled := make([]uint32, dimensions)
	for _, vector := range vectors {
		for i, term := range vector.Terms {
			index.weights[index.start[term]+filled[term]] = vector.Weights[i]
			filled[term]++
		}
	}
	return index
}

// An accumulator computes the dot products of one vector with many indexed vectors.
type accumulator struct {
	sums    []float64
	touched []uint32
}

func newAccumulator(vectors int) *accumulator { return &accumulator{sums: make([]float64, vectors)} }

// add multiplies vector with the indexed vectors numbered below limit, and returns the postings visited.
func (c *accumulator) add(index vectorIndex, vector Vector, limit int) (visited int64) {
	for i, term := range vector.Terms {
		weight, weights := float64(vector.Weights[i]), index.weights[index.start[term]:]
		for j, other := range index.Of(term) {
			if int(other) >= limit {
				break
			}
			if c.sums[other] == 0 {
				c.touched = append(c.touched, other)
			}
			c.sums[other] += weight * float64(weights[j])
			visited++
		}
	}
	return visited
}

// drain visits each sum, and leaves the accumulator empty.
func (c *accumulator) drain(visit func(other int, sum float64)) {
	for _, other := range c.touched {
		visit(int(other), c.sums[other])
		c.sums[other] = 0
	}
	c.touched = c.touched[:0]
}

// A denseVector holds one sparse vector in expanded form, which makes dot products with it fast.
type denseVector []float32

func (d denseVector) set(vector Vector) {
	for i, term := range vector.Terms {
		d[term] = vector.Weights[i]
	}
}

func (d denseVector) unset(vector Vector) {
	for _, term := range vector.Terms {
		d[term] = 0
	}
}

func (d denseVector) dot(vector Vector) (sum float64) {
	for i, term := range vector.Terms {
		sum += float64(d[term]) * float64(vector.Weights[i])
	}
	return sum
}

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
