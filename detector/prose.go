package detector

import (
	"cmp"
	"context"
	"fmt"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/load"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A Weighting says how words are weighted when two texts are compared by cosine similarity.
type Weighting string

// The weightings.
const (
	RawWeights         Weighting = "raw"         // a term's weight is its count in the body
	DistinctiveWeights Weighting = "distinctive" // how much it sets the skill apart; the similar rule uses this
)

// A ProseQuery asks for the pairs that are alike in wording.
type ProseQuery struct {
	Weighting Weighting
	Threshold float64
	Top       int // how many pairs to return; 0 means all
}

// A Resemblance is two skills that are alike in wording. A's name sorts before B's.
type Resemblance = ranking.Resemblance

// A ProseReport is a Report with no findings: a ranking never blocks.
type ProseReport struct {
	Report
	Pairs []Resemblance // highest first, ties by name
	Total int           // the number of pairs before Top was applied
}

// Prose ranks every pair of skills whose score is at or above the threshold.
func (g Gate) Prose(ctx context.Context, input Input, query ProseQuery) (ProseReport, error) {
	if !(query.Threshold > 0 && query.Threshold <= 1) {
		return ProseReport{}, fmt.Errorf("threshold must be above 0 and at most 1, not %v", query.Threshold)
	}
	if query.Weighting != RawWeights && query.Weighting != DistinctiveWeights {
		return ProseReport{}, fmt.Errorf("weighting must be %s or %s, not %q", RawWeights, DistinctiveWeights, query.Weighting)
	}
	x, err := g.read(ctx, input, load.Depth{Skills: true, HandOffs: query.Weighting == DistinctiveWeights})
	if err != nil {
		return ProseReport{}, err
	}
	total := 0
	pairs := gather(x, func(pool *Index) []Resemblance {
		space := pool.weighted(query.Weighting)
		matches := lists.Filter(space.Above(query.Threshold), func(m prose.Match) bool { return pool.index.Owns(m.A, m.B) })
		total += len(matches)
		return ranking.Resemblances(pool.index, space, matches, query.Top)
	}, func(a, b Resemblance) int { return cmp.Compare(b.Similarity, a.Similarity) }, query.Top)
	return ProseReport{x.report(nil, action.Counts{}, false), pairs, total}, ctx.Err()
}

func (x *Index) weighted(weighting Weighting) prose.Space {
	if weighting == RawWeights {
		return prose.Raw(x.index.Catalog())
	}
	return x.index.Space()
}

// Cosines scores pairs of skills, each given by its folder. A folder with no skill scores 0.
func (x *Index) Cosines(weighting Weighting, pairs [][2]string) []float64 {
	return ranking.Cosines(x.index, x.weighted(weighting), pairs)
}
