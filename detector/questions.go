package detector

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/load"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/shape"
	"github.com/overlap-lint/overlap/detector/prose"
)

// An Explanation holds everything that was measured about one pair of skills, and what the rules made
// of it.
type Explanation struct {
	ScoredPair
	LeftActions    int                 `json:"left_actions"`
	RightActions   int                 `json:"right_actions"`
	SharedText     float64             `json:"shared_text"` // the share of the shorter body's shingles that the other has
	RawCosine      float64             `json:"raw_cosine"`
	Similarity     float64             `json:"similarity"` // cosine similarity of their distinctive wording
	SharedTop      []string            `json:"shared_top"`
	Findings       []Finding           `json:"findings"` // those that the gate has for the pair
	TextVerdict    string              `json:"text_verdict"`
	ActionVerdict  string              `json:"action_verdict"`
	WordingVerdict string              `json:"wording_verdict"`
	Likelihood     float64             `json:"likelihood"`
	Reasons        []likelihood.Reason `json:"reasons"` // the features, those that weigh most first
	// Descriptions holds the descriptions of the left and the right entry.
	Descriptions [2]string `json:"descriptions"`
	// Shapes holds the name, scope and role of the left and the right entry.
	Shapes [2]shape.Shape `json:"shapes"`
}

// Explain says why two skills, each given by name or path, are or are not reported.
func (x *Index) Explain(left, right string) (Explanation, error) {
	pool, at, err := x.locate(left, right)
	if err != nil {
		return Explanation{}, err
	}
	return pool.explain(at[0], at[1], x.Report().Findings), nil
}

func (x *Index) explain(a, b int, findings []Finding) Explanation {
	pair := x.index.Pair(a, b)
	link := x.index.Shingles().Compare(a, b)
	signatures := x.index.Signatures().Of
	pass := x.pass()
	e := Explanation{
		ScoredPair: ranking.Describe(x.index, pair), LeftActions: len(signatures[a]),
		RightActions: len(signatures[b]), SharedText: finding.Round(link.Containment()),
		TextVerdict: ranking.TextVerdict(x.index, link), ActionVerdict: x.gate.Policy.withValues(pass.Why(a, b)),
	}
	raw, _ := x.weighted(RawWeights).Comparer().Compare(a, b)
	distinctive, top := x.index.Space().Comparer().Compare(a, b)
	e.RawCosine = finding.Round(raw)
	e.Similarity = finding.Round(distinctive)
	e.SharedTop = x.index.Readable(top, a, b)
	closeness, features := x.space.Comparer().Compare(a, b)
	e.Likelihood, e.Reasons = closeness.Likelihood, likelihood.Reasons(features)
	e.Descriptions = [2]string{x.index.Entries[a].Description, x.index.Entries[b].Description}

	e.Shapes = [2]shape.Shape{x.index.Entries[a].Shape, x.index.Entries[b].Shape}
	e.Findings = append([]Finding{}, lists.Filter(findings, func(f Finding) bool { return f.Pool == x.index.Pool && pass.IsAbout(f, a, b) })...)
	e.WordingVerdict = ranking.WordingVerdict(e.Findings, e.Likelihood)
	return e
}

// withValues inserts the current value after each setting that sentence mentions, as in
// "max-overlap 0.75".
func (p Policy) withValues(sentence string) string {
	return strings.NewReplacer(
		"max-overlap", fmt.Sprint("max-overlap ", p.MaxOverlap),
		"min-shared", fmt.Sprint("min-shared ", p.MinShared),
		"max-spread", fmt.Sprint("max-spread ", p.MaxSpread),
	).Replace(sentence)
}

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

// A ProseReport lists pairs with similar wording. Its Report has only the coverage and the problems,
// since a ranking never blocks.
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

// A ScenarioPair is two folders ("nodes") that contain members of the same finding.
type ScenarioPair = ranking.ScenarioPair

// A ScenarioReport is the report of the scenario rules, and the same findings as pairs.
type ScenarioReport struct {
	Report
	Pairs []ScenarioPair
}

// Scenarios applies the scenario rules alone, and reads no skills.
func (g Gate) Scenarios(ctx context.Context, input Input) (ScenarioReport, error) {
	x, err := g.read(ctx, input, load.Depth{Features: true})
	if err != nil {
		return ScenarioReport{}, err
	}
	report := x.report(x.run(Selection{}), action.Counts{}, false)
	return ScenarioReport{report, ranking.ScenarioPairs(x.index, report.Findings)}, nil
}

// ExplainScenarios returns two scenarios, each given by its file and any of its lines, and the
// findings that have both.
func (g Gate) ExplainScenarios(ctx context.Context, input Input, places [2]Member) (members [2]Member, findings []Finding, err error) {
	x, err := g.read(ctx, input, load.Depth{Features: true})
	if err != nil {
		return members, nil, err
	}
	pair, err := rules.ScenariosAt(x.index.Fingerprints, places[0], places[1])
	lacksOne := func(f Finding) bool { return !f.HasScenario(pair[0]) || !f.HasScenario(pair[1]) }
	return pair, slices.DeleteFunc(x.Report().Findings, lacksOne), err
}
