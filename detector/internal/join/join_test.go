package join_test

import (
	"flag"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/overlap-lint/overlap/detector/internal/join"
)

// The properties are seeded; -rapid.seed tries others.
func TestMain(m *testing.M) {
	if flag.Set("rapid.seed", "1") != nil || flag.Set("rapid.nofailfile", "true") != nil || flag.Set("rapid.shrinktime", "1s") != nil {
		panic("rapid's flags have changed")
	}
	m.Run()
}

const tokens = 16

var sets = rapid.SliceOfN(rapid.Map(rapid.SliceOfDistinct(rapid.Uint32Range(0, tokens-1), rapid.ID), func(set []uint32) []uint32 {
	slices.Sort(set)
	return set
}), 0, 24)

func shared(a, b []uint32) int {
	return len(slices.DeleteFunc(slices.Clone(a), func(token uint32) bool { return !slices.Contains(b, token) }))
}

func eachPair(n int, visit func(a, b int)) {
	for a := range n {
		for b := a + 1; b < n; b++ {
			visit(a, b)
		}
	}
}

func TestOverlapsAgreeWithAllPairs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sets, least := sets.Draw(t, "sets"), rapid.IntRange(1, 6).Draw(t, "least")
		want, got := map[[2]int]int{}, map[[2]int]int{}
		var work int64
		eachPair(len(sets), func(a, b int) {
			n := shared(sets[a], sets[b])
			if n >= least {
				want[[2]int{a, b}] = n
			}
			if len(sets[a]) >= least {
				work += int64(n)
			}
			if quick := join.Shared(sets[a], sets[b], least); len(join.Intersect(sets[a], sets[b])) != n || quick > n || n >= least && quick != n {
				t.Fatalf("%v and %v share %d", sets[a], sets[b], n)
			}
		})
		var mutex sync.Mutex
		var meter join.Meter
		join.Overlaps(sets, tokens, least, &meter, func(a, b, n int) {
			mutex.Lock()
			defer mutex.Unlock()
			got[[2]int{a, b}] += n
		})
		if diff := cmp.Diff(want, got); diff != "" || meter.Load() != work {
			t.Fatal(diff, meter.Load(), work)
		}
	})
}

func TestLinkerAgreesWithAllPairs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sets, percent := sets.Draw(t, "sets"), rapid.IntRange(30, 100).Draw(t, "percent")
		need := func(a int) int { return max(1, (len(sets[a])*percent+99)/100) }
		link := func(a, b int) bool { return shared(sets[a], sets[b]) >= min(need(a), need(b)) }
		// Each set takes the lowest label of any it is linked with, until nothing changes.
		want := make([]int, len(sets))
		for i := range want {
			want[i] = i
		}
		for range sets {
			eachPair(len(sets), func(a, b int) {
				if link(a, b) {
					want[a], want[b] = min(want[a], want[b]), min(want[a], want[b])
				}
			})
		}
		groups, groupOf := join.Linker{Sets: sets, Tokens: tokens, Need: need, Link: link}.Run(&join.Meter{}).Groups()
		for i, first := range want {
			if groups[groupOf[i]][0] != first {
				t.Fatalf("groups are %v, want firsts %v", groups, want)
			}
		}
	})
}

func TestLinkerWorkIsBounded(t *testing.T) {
	const n = 300
	for _, c := range []struct {
		linked                bool
		maxFailures, compares int
	}{{true, 0, n - 1}, {false, 3, 3 * n}, {false, 0, n * (n - 1)}} {
		compares, meter := 0, &join.Meter{}
		join.Linker{
			Sets: slices.Repeat([][]uint32{{0, 1, 2}}, n), Tokens: 3, Need: func(int) int { return 2 }, MaxFailures: c.maxFailures,
			Link: func(int, int) bool { compares++; return c.linked },
		}.Run(meter)
		if work := int(meter.Load()); compares != c.compares || work < compares || work > 6*compares {
			t.Errorf("%+v: %d comparisons, %d postings", c, compares, work)
		}
	}
}

func TestSpreadAndRarestFirst(t *testing.T) {
	sets := [][]uint32{{0, 1, 2, 3}, {1, 3}, {0, 1, 0}, {1, 2}}
	spread := join.Spread(sets, 5, [][]int{{0, 1}, {2}, {3}})
	renumbered, kept := join.RarestFirst(sets, spread, 2)
	want := [][]uint32{{2, 3, 2, 1, 0}, {0, 2, 1}, {0, 1, 2}, {2}, {0, 2}, {1, 2}}
	if diff := cmp.Diff(want, append([][]uint32{spread, renumbered[:kept]}, sets...)); diff != "" {
		t.Error(diff)
	}
}

// with returns vector with one more term.
func with(vector join.Vector, term uint32, weight float32) join.Vector {
	return join.NewVector(append(vector.Terms, join.Weighted{Term: term, Weight: weight}))
}

func drawVectors(t *rapid.T, most int) []join.Vector {
	drawn := sets.Draw(t, "terms")
	vectors := make([]join.Vector, min(most, len(drawn)))
	for i := range vectors {
		for _, term := range drawn[i] {
			weight := rapid.IntRange(1, 4).Draw(t, "weight")
			vectors[i] = with(vectors[i], term, float32(weight))
		}
	}
	return vectors
}

func cosine(a, b join.Vector) float64 {
	dot := 0.0
	for _, w := range a.Terms {
		if j := slices.IndexFunc(b.Terms, func(other join.Weighted) bool { return other.Term == w.Term }); j >= 0 {
			dot += float64(w.Weight * b.Terms[j].Weight)
		}
	}
	return dot / max(1, math.Sqrt(a.Square*b.Square))
}

func expectCosines(t *rapid.T, vectors []join.Vector, threshold float64, wanted func(a, b int) bool, got []join.Match) {
	var want []join.Match
	eachPair(len(vectors), func(a, b int) {
		if cosine := cosine(vectors[a], vectors[b]); cosine >= threshold && wanted(a, b) {
			want = append(want, join.Match{A: a, B: b, Cosine: cosine})
		}
	})
	byPair := cmpopts.SortSlices(func(x, y join.Match) bool { return x.A*100+x.B < y.A*100+y.B })
	if diff := cmp.Diff(want, got, byPair, cmpopts.EquateApprox(0, 1e-9), cmpopts.EquateEmpty()); diff != "" {
		t.Fatal(diff)
	}
}

var thresholds = rapid.SampledFrom([]float64{0.05, 0.25, 0.5, 0.75, 1})

func TestCosinesAgreeWithAllPairs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		vectors, threshold := drawVectors(t, 24), thresholds.Draw(t, "threshold")
		expectCosines(t, vectors, threshold, func(int, int) bool { return true }, join.Cosines(vectors, tokens, threshold, &join.Meter{}))
	})
}

func TestNearestIsExactWithinItsBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		vectors, threshold := drawVectors(t, 9), thresholds.Draw(t, "threshold")
		wanted := func(a, b int) bool { return (a+b)%3 != 0 }
		expectCosines(t, vectors, threshold, wanted, join.Nearest(vectors, slices.Repeat([]uint32{2}, tokens), threshold, wanted, &join.Meter{}))
	})
}

// Twins share five heavy terms; everyone shares forty light ones, and has forty heavier ones alone.
func TestNearestFindsTwinsInACrowd(t *testing.T) {
	const n, common, own, twinned = 200, 40, 40, 5
	vectors, spread := make([]join.Vector, n), make([]uint32, common+n*(own+twinned))
	for i := range vectors {
		add := func(first, count int, weight float32) {
			for term := first; term < first+count; term++ {
				v := &vectors[i]
				*v = with(*v, uint32(term), weight)
				spread[term]++
			}
		}
		add(0, common, 1)
		add(common+i*own, own, 11)
		add(common+n*own+i/2*twinned, twinned, 10)
	}
	var bounded, exact join.Meter
	got := join.Nearest(vectors, spread, 0.1, func(int, int) bool { return true }, &bounded)
	if diff := cmp.Diff(join.Cosines(vectors, len(spread), 0.1, &exact), got, cmpopts.EquateApprox(0, 1e-9)); diff != "" || len(got) != n/2 {
		t.Errorf("%d pairs; %s", len(got), diff)
	}
	if bounded.Load() == 0 || bounded.Load() > n*24*32 || exact.Load() == 0 || exact.Load() > n*n*common/4 {
		t.Errorf("postings visited: %d bounded, %d exact", bounded.Load(), exact.Load())
	}
}

func TestTheBoundSparesVerifying(t *testing.T) {
	// Term 0 is the commonest, and light enough to stay out of the index for the first vector only.
	vectors := []join.Vector{
		{Terms: []join.Weighted{{0, 3}, {1, 3}}, Square: 100},
		{Terms: []join.Weighted{{0, 5}, {1, 1}}, Square: 100},
		{Terms: []join.Weighted{{0, 1}}, Square: 4},
	}
	var meter join.Meter
	if got := join.Cosines(vectors, 2, 0.5, &meter); len(got) != 0 || meter.Load() != 2 {
		t.Errorf("%v, after %d postings; want one for each indexed pair, and no verifying", got, meter.Load())
	}
}

// Long vectors lean a little towards the first two, and must not crowd out their likeness to each other.
func TestNearestIsNotSwayedByLength(t *testing.T) {
	vectors := slices.Repeat([]join.Vector{{Terms: []join.Weighted{{0, 1}}, Square: 1}}, 2)
	for range 40 {
		vectors = append(vectors, join.Vector{Terms: []join.Weighted{{0, 10}}, Square: 10000})
	}
	got := join.Nearest(vectors, []uint32{42}, 0.5, func(int, int) bool { return true }, &join.Meter{})
	if diff := cmp.Diff([]join.Match{{A: 0, B: 1, Cosine: 1}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAVectorIsFoundByItsHeaviestTerms(t *testing.T) {
	const terms, keyTerms = 40, 24
	order := make([]int, terms)
	for i := range order {
		order[i] = i + 1
	}
	rapid.Check(t, func(t *rapid.T) {
		// The first vector has every term, and each of the others has one.
		vectors := make([]join.Vector, 1, 1+terms)
		var want, got []int
		for term, weight := range rapid.Permutation(order).Draw(t, "weights") {
			all := &vectors[0]
			*all = with(*all, uint32(term), float32(weight))
			vectors = append(vectors, with(join.Vector{}, uint32(term), 1))
			if weight > terms-keyTerms {
				want = append(want, 1+term)
			}
		}
		for _, match := range join.Nearest(vectors, slices.Repeat([]uint32{2}, terms), 0, func(_, _ int) bool { return true }, &join.Meter{}) {
			got = append(got, match.B)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestAScanGivesTheClosestThatAreWanted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		vectors, n := drawVectors(t, 12), rapid.IntRange(1, 4).Draw(t, "n")
		for a := range vectors {
			var want, got []float64
			for b := 1; b < len(vectors); b++ {
				if b != a {
					want = append(want, cosine(vectors[a], vectors[b]))
				}
			}
			slices.Sort(want)
			slices.Reverse(want)
			for _, match := range join.Scan(vectors, tokens, a, n, func(b int) bool { return b > 0 }) {
				got = append(got, match.Cosine)
			}
			if diff := cmp.Diff(want[:min(n, len(want))], got, cmpopts.EquateApprox(0, 1e-9), cmpopts.EquateEmpty()); diff != "" {
				t.Error(diff)
			}
		}
	})
}

// The first twenty lead the last vector by its key terms; the one before it is closer by the many light ones.
func TestNearestKeepsTheClosestOfThoseItVerifies(t *testing.T) {
	const rivals, light = 20, 400
	vectors, spread := make([]join.Vector, rivals+2), slices.Repeat([]uint32{1}, 1+light)
	spread[0] = rivals + 2
	for i := range vectors {
		vectors[i] = join.Vector{Terms: []join.Weighted{{0, 10}}, Square: 100}
		for term := uint32(1); i >= rivals && term <= light; term++ {
			v := &vectors[i]
			*v = with(*v, term, 1)
		}
	}
	got := join.Nearest(vectors, spread, 0.1, func(a, _ int) bool { return a == rivals+1 }, &join.Meter{})
	if len(got) != 8 || got[7] != (join.Match{A: rivals, B: rivals + 1, Cosine: 1}) {
		t.Errorf("got %v", got)
	}
}
