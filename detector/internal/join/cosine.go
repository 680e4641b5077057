package join

import (
	"math"
	"math/bits"
	"slices"

	"github.com/overlap-lint/overlap/corpus/parallel"
)

// A Vector is sparse, with positive weights, in no order.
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

// A head is the part of a vector that is not indexed.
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
