package detector

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/parallel"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A Weighting says what a token counts for in a cosine.
type Weighting string

// The weightings.
const (
	RawWeights         Weighting = "raw"         // its count in the body
	DistinctiveWeights Weighting = "distinctive" // how much it sets the skill apart; the similar rule uses this
)

func weigh(weighting Weighting, texts prose.Catalog) prose.Space {
	if weighting == RawWeights {
		return prose.Raw(texts)
	}
	return prose.Distinctive(texts)
}

// space weighs the skills. For raw weights the index need not have been joined.
func (x *Index) space(weighting Weighting) prose.Space {
	texts := prose.NewCatalog(x.texts, x.words, x.meter)
	if weighting == DistinctiveWeights {
		texts.Groups, texts.Boilerplate = x.groups, x.shingles.Boilerplate(x.groups)
	}
	return x.gate.Stages.Weigh(weighting, texts)
}

// A ProseQuery asks for the pairs that are alike in wording.
type ProseQuery struct {
	Weighting Weighting
	Threshold float64
	Top       int // 0 is all
}

// A Resemblance is two skills that are alike in wording. A's name sorts before B's.
type Resemblance struct {
	A          string   `json:"a"`
	B          string   `json:"b"`
	APath      string   `json:"a_path"`
	BPath      string   `json:"b_path"`
	Similarity float64  `json:"similarity"`
	SharedTop  []string `json:"shared_top"`
}

// A ProseReport is a Report with no findings: a ranking never blocks.
type ProseReport struct {
	Report
	Pairs []Resemblance // highest first, ties by name
	Total int           // before Top cut them
}

// Prose ranks every pair of skills whose score is at or above the threshold.
func (g Gate) Prose(ctx context.Context, input Input, query ProseQuery) (ProseReport, error) {
	if !(query.Threshold > 0 && query.Threshold <= 1) {
		return ProseReport{}, fmt.Errorf("threshold must be above 0 and at most 1, not %v", query.Threshold)
	}
	if query.Weighting != RawWeights && query.Weighting != DistinctiveWeights {
		return ProseReport{}, fmt.Errorf("weighting must be %s or %s, not %q", RawWeights, DistinctiveWeights, query.Weighting)
	}
	c, err := g.read(ctx, input, depth{skills: true, handOffs: query.Weighting == DistinctiveWeights})
	if err != nil {
		return ProseReport{}, err
	}
	index := &Index{catalog: c}
	if query.Weighting == DistinctiveWeights {
		index = newIndex(c)
	}
	space := index.space(query.Weighting)
	matches := g.Stages.Cosines(space, query.Threshold)
	report := ProseReport{Report: c.report(nil, action.Counts{}), Total: len(matches)}

	matches = cut(c.ranked(matches), query.Top)
	report.Pairs = make([]Resemblance, len(matches))
	parallel.Workers(len(matches), func() func(int) {
		comparer := space.Comparer()
		return func(i int) {
			a, b := &c.skills[matches[i].A], &c.skills[matches[i].B]
			_, shared := comparer.Compare(matches[i].A, matches[i].B)
			report.Pairs[i] = Resemblance{a.name, b.name, a.path, b.path, matches[i].Cosine, shared}
		}
	})
	return report, ctx.Err()
}

// ranked rounds the scores as they are shown, and puts each pair and the list in order.
func (c *catalog) ranked(matches []prose.Match) []prose.Match {
	byName, rank := make([]int, len(c.skills)), make([]int, len(c.skills))
	for i := range byName {
		byName[i] = i
	}
	slices.SortStableFunc(byName, func(a, b int) int { return cmp.Compare(c.skills[a].name, c.skills[b].name) })
	for place, s := range byName {
		rank[s] = place
	}
	for i, m := range matches {
		if rank[m.A] > rank[m.B] {
			m.A, m.B = m.B, m.A
		}
		matches[i] = prose.Match{A: m.A, B: m.B, Cosine: round(m.Cosine)}
	}
	slices.SortFunc(matches, func(x, y prose.Match) int {
		if x.Cosine != y.Cosine {
			return cmp.Compare(y.Cosine, x.Cosine)
		}
		return cmp.Or(rank[x.A]-rank[y.A], rank[x.B]-rank[y.B])
	})
	return matches
}

// cut keeps the first n of a list; 0 keeps all.
func cut[T any](list []T, n int) []T {
	if n > 0 && n < len(list) {
		return list[:n]
	}
	return list
}
