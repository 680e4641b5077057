package calibrate

import (
	"math/rand/v2"
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// A Point is the ceiling of random subsets of one size. Its percentiles are of
// the draws that had a judged pair, and nil if under a quarter had.
type Point struct {
	Size      int      `json:"size"`
	Median    *float64 `json:"median"`
	P10       *float64 `json:"p10"`
	P90       *float64 `json:"p90"`
	Undefined int      `json:"undefined"` // subsets in which no pair shares enough actions to be judged
}

func defaultSizes(skills int) []int {
	sizes := lists.Filter([]int{12, 20}, func(size int) bool { return size < skills })
	for size := 33; size < skills; size *= 2 {
		sizes = append(sizes, size)
	}
	return append(sizes, skills)
}

// curve returns the ceiling of random subsets of each size. pairs must be sorted highest first. It
// only filters them, and scores nothing again.
func curve(pairs []detector.Pair, skills int, options Options) []Point {
	sizes := lists.Set(options.Sizes)
	if len(sizes) == 0 {
		sizes = defaultSizes(skills)
	}
	points := make([]Point, len(sizes))
	for i, size := range sizes {
		// Use a separate random stream for each size, so that a point does not depend on which
		// other sizes were asked for.
		deck := newDeck(skills, rand.New(rand.NewPCG(options.Seed, uint64(size))))
		var ceilings []float64
		for range options.Trials {
			deck.deal(size)
			if at := slices.IndexFunc(pairs, func(p detector.Pair) bool { return deck.dealt[p.A] && deck.dealt[p.B] }); at >= 0 {
				ceilings = append(ceilings, pairs[at].Containment())
			}
		}
		undefined := options.Trials - len(ceilings)
		if 4*len(ceilings) < options.Trials {
			ceilings = nil
		}
		slices.Sort(ceilings)
		points[i] = Point{size, percentile(ceilings, 50), percentile(ceilings, 10), percentile(ceilings, 90), undefined}
	}
	return points
}

// percentile is by nearest rank, so it is always a ceiling that some draw had.
func percentile(sorted []float64, percent int) *float64 {
	if len(sorted) == 0 {
		return nil
	}
	return &sorted[(len(sorted)*percent+99)/100-1]
}

// A deck deals random subsets of the numbers below its size.
type deck struct {
	random *rand.Rand
	cards  []int
	dealt  []bool
}

func newDeck(size int, random *rand.Rand) deck {
	return deck{random, random.Perm(size), make([]bool, size)}
}

func (d deck) deal(n int) []int {
	clear(d.dealt)
	for i := range n {
		j := i + d.random.IntN(len(d.cards)-i)
		d.cards[i], d.cards[j] = d.cards[j], d.cards[i]
		d.dealt[d.cards[i]] = true
	}
	return d.cards[:n]
}
