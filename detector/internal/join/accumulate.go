package join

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
