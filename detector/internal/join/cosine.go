package join

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
)

// Weighted is a term with its weight, which is positive.
type Weighted struct {
	Term   uint32
	Weight float32
}

// A Vector is a sparse vector. Its terms are in no particular order.
type Vector struct {
	Terms []Weighted
	// Square is the vector's squared Euclidean length. It may include the weights of terms that
	// were left out of Terms because no other vector has them.
	Square float64
}

// A Match is a pair of vectors, given by their positions A < B, and their cosine similarity.
type Match struct {
	A, B   int
	Cosine float64
}

// Tolerance keeps a cosine that equals the threshold from being lost to rounding.
const Tolerance = 1e-12

// unindexedShare controls how many of a vector's most common terms Cosines leaves out of its
// inverted index. Their Euclidean length, as a fraction of the whole vector's, stays below
// unindexedShare times the cosine threshold. A value of 1 gives the smallest index, but then no
// candidate pair can be ruled out before its cosine is computed in full.
const unindexedShare = 0.8

// Cosines returns every pair of vectors whose cosine is at least threshold, which must be positive.
// It is the L2AP algorithm.
//
// Each vector's most common terms are left out of the inverted index. Their weights are too small to
// produce a cosine of threshold by themselves, so every matching pair shares at least one indexed term.
func Cosines(vectors []Vector, dimensions int, threshold float64, meter *Meter) []Match {
	ranked := commonestFirst(vectors, dimensions)
	heads, tails := make([]head, len(ranked)), make([][]Weighted, len(ranked))
	for i, vector := range ranked {
		heads[i], tails[i] = split(vector, unindexedShare*threshold)
	}
	index := indexVectors(tails, dimensions)

	matches := make([][]Match, len(ranked))
	parallel.Workers(len(ranked), func() func(int) {
		sums, dense := newAccumulator(len(ranked)), make(Dense, dimensions)
		return func(b int) {
			vector := ranked[b]
			visited := sums.add(index, vector.Terms, b)
			lengths := lengthsByBand(vector)
			dense.Set(vector)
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
			dense.Unset(vector)
			meter.Add(visited)
		}
	})
	return slices.Concat(matches...)
}

// commonestFirst returns copies of vectors in which the terms are renumbered and sorted, so that
// the term that most vectors have is number 0. Terms that only one vector has are dropped.
func commonestFirst(vectors []Vector, dimensions int) []Vector {
	counts := make([]uint32, dimensions)
	for _, vector := range vectors {
		for _, w := range vector.Terms {
			counts[w.Term]++
		}
	}
	rank, shared := make([]uint32, dimensions), byCount(counts, 2)
	for i, term := range shared {
		rank[term] = uint32(len(shared) - 1 - i)
	}
	return parallel.Map(vectors, func(vector Vector) Vector {
		terms := lists.Filter(vector.Terms, func(w Weighted) bool { return counts[w.Term] >= 2 })
		for i := range terms {
			terms[i].Term = rank[terms[i].Term]
		}
		slices.SortFunc(terms, func(a, b Weighted) int { return cmp.Compare(a.Term, b.Term) })
		return Vector{terms, vector.Square}
	})
}

// A head holds a vector's most common terms, which Cosines leaves out of its inverted index.
type head struct {
	Vector
	length float64
	band   int // bits.Len32 of the highest term number in the head, so every term is below 2^band
}

// split divides the terms of vector, which must be sorted commonest first, into a head and the rest.
// The head is the longest prefix whose Euclidean length is less than share times the vector's length.
func split(vector Vector, share float64) (head, []Weighted) {
	var h head
	square := 0.0
	for n, w := range vector.Terms {
		if square+w.square() >= share*share*vector.Square {
			break
		}
		square += w.square()
		h = head{Vector{Terms: vector.Terms[:n+1]}, math.Sqrt(square), bits.Len32(w.Term)}
	}
	return h, vector.Terms[len(h.Terms):]
}

func (w Weighted) square() float64 { return float64(w.Weight) * float64(w.Weight) }

// NewVector returns the vector that has the given terms.
func NewVector(terms []Weighted) Vector { return Vector{terms, lists.Sum(terms, Weighted.square)} }

// lengthsByBand returns, for each k, the Euclidean length of the part of vector whose term numbers
// are below 2^k.
func lengthsByBand(vector Vector) (lengths [33]float64) {
	for _, w := range vector.Terms {
		lengths[bits.Len32(w.Term)] += w.square()
	}
	square := 0.0
	for band := range lengths {
		square += lengths[band]
		lengths[band] = math.Sqrt(square)
	}
	return lengths
}

// A vectorIndex lists, for each term, the vectors that have it. It is the transpose of the vectors: in
// its lists, the field Term holds the position of a vector.
type vectorIndex [][]Weighted

func indexVectors(vectors [][]Weighted, dimensions int) vectorIndex {
	index := make(vectorIndex, dimensions)
	for i, terms := range vectors {
		for _, w := range terms {
			index[w.Term] = append(index[w.Term], Weighted{uint32(i), w.Weight})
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

// add computes the dot product of terms with each vector in index whose position is below limit,
// and adds it to c.sums. It returns the number of index entries that it read.
func (c *accumulator) add(index vectorIndex, terms []Weighted, limit int) (visited int64) {
	for _, w := range terms {
		for _, holder := range index[w.Term] {
			other := holder.Term
			if int(other) >= limit {
				break
			}
			if c.sums[other] == 0 {
				c.touched = append(c.touched, other)
			}
			c.sums[other] += float64(w.Weight) * float64(holder.Weight)
			visited++
		}
	}
	return visited
}

// drain calls visit with the position and the dot product of each vector that add has reached, and
// then resets c for reuse.
func (c *accumulator) drain(visit func(other int, sum float64)) {
	for _, other := range c.touched {
		visit(int(other), c.sums[other])
		c.sums[other] = 0
	}
	c.touched = c.touched[:0]
}

// A Dense holds one sparse vector in expanded form, which makes dot products with it fast.
type Dense []float32

// Set puts the weights of vector into d, which must be all zero.
func (d Dense) Set(vector Vector) {
	for _, w := range vector.Terms {
		d[w.Term] = w.Weight
	}
}

// Unset undoes Set.
func (d Dense) Unset(vector Vector) {
	for _, w := range vector.Terms {
		d[w.Term] = 0
	}
}

func (d Dense) dot(vector Vector) (sum float64) {
	for _, w := range vector.Terms {
		sum += float64(d[w.Term]) * float64(w.Weight)
	}
	return sum
}

// These limits fix the work that Nearest does for each vector, whatever the size of the catalog.
// docs/accuracy.md says how many pairs they miss.
const (
	keyTerms       = 24 // how many of a vector's highest-weighted terms are indexed and looked up
	holdersPerTerm = 32 // how many vectors the index keeps for each term: those that weight it highest
	verified       = 24 // how many of a vector's best candidate matches get an exact cosine
	closest        = 8  // how many of those candidates are returned
)

// Nearest returns pairs of vectors whose cosine is at least threshold, and for which wanted returns
// true. The search is approximate: every cosine is exact, but pairs can be missed. spread[t] is the
// number of vectors that have term t, with copies of one text counted once. A term with a spread of
// 1 is not used to find pairs.
func Nearest(vectors []Vector, spread []uint32, threshold float64, wanted func(a, b int) bool, meter *Meter) []Match {
	dimensions := len(spread)
	keys := parallel.Map(vectors, func(vector Vector) []Weighted { return keyOf(vector, spread) })
	index := parallel.Map(indexVectors(keys, dimensions), func(holders []Weighted) []Weighted {
		return heaviest(holders, holdersPerTerm, func(Weighted) bool { return true })
	})
	found := make([][]Match, len(vectors))
	parallel.Workers(len(vectors), func() func(int) {
		sums, dense := newAccumulator(len(vectors)), make(Dense, dimensions)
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
			dense.Set(vectors[a])
			for i, candidate := range best {
				b := candidate.B
				best[i] = Match{min(a, b), max(a, b), min(1, dense.dot(vectors[b])/math.Sqrt(vectors[a].Square*vectors[b].Square))}
			}
			dense.Unset(vectors[a])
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
	dense := make(Dense, dimensions)
	dense.Set(vectors[a])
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

// keyOf returns the terms by which Nearest indexes and looks up vector: those with the highest
// weights, up to the limit keyTerms, each divided by the vector's length. spread[t] is the number
// of vectors that have term t; a term that only one has is skipped.
func keyOf(vector Vector, spread []uint32) []Weighted {
	top := heaviest(vector.Terms, keyTerms, func(w Weighted) bool { return spread[w.Term] > 1 })
	scale := float32(1 / math.Sqrt(vector.Square))
	return lists.Map(top, func(w Weighted) Weighted { return Weighted{w.Term, w.Weight * scale} })
}

// heaviest returns the n highest-weighted terms for which wanted returns true, in ascending order
// of weight. Ties are broken by term number, so that equal vectors give the same result whatever
// the order of their terms.
func heaviest(terms []Weighted, n int, wanted func(Weighted) bool) []Weighted {
	top := make([]Weighted, 0, min(len(terms), n+1))
	for _, w := range terms {
		if (len(top) < n || w.Weight >= top[0].Weight) && wanted(w) {
			at, _ := slices.BinarySearchFunc(top, w, func(a, b Weighted) int { return cmp.Or(cmp.Compare(a.Weight, b.Weight), cmp.Compare(a.Term, b.Term)) })
			top = slices.Insert(top, at, w)
			top = slices.Delete(top, 0, max(0, len(top)-n))
		}
	}
	return top
}
