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
	SharedText     float64             `json:"shared_text"` // the share of the shorter body's five-word runs that the other has
	RawCosine      float64             `json:"raw_cosine"`
	Similarity     float64             `json:"similarity"` // cosine similarity under DistinctiveWeights
	SharedTop      []string            `json:"shared_top"`
	Findings       []Finding           `json:"findings"` // the findings of a full run that are about this pair
	TextVerdict    string              `json:"text_verdict"`
	ActionVerdict  string              `json:"action_verdict"`
	WordingVerdict string              `json:"wording_verdict"`
	Likelihood     float64             `json:"likelihood"`
	Reasons        []likelihood.Reason `json:"reasons"` // each measurement's effect on Likelihood, by descending magnitude
	// Descriptions holds the descriptions of the left and the right entry.
	Descriptions [2]string `json:"descriptions"`
	// Shapes holds, for the left and the right entry, its name, the plugin or folder that it is
	// installed with, and its role in the catalog, such as "source" or "import".
	Shapes [2]shape.Shape `json:"shapes"`
}

// Explain says why two skills, each given by name or path, are or are not reported.
func (x *Index) Explain(left, right string) (Explanation, error) {
	pool, at, err := x.locate(left, right)
	if err != nil {
		return Explanation{}, err
	}
	a, b := at[0], at[1]
	link, signatures, pass := pool.Shingles().Compare(a, b), pool.Signatures().Of, x.pass(pool)
	raw, _ := RawWeights.spaceOf(pool).Comparer().Compare(a, b)
	distinctive, top := DistinctiveWeights.spaceOf(pool).Comparer().Compare(a, b)
	closeness, features := pool.Space.Comparer().Compare(a, b)
	findings := lists.Filter(x.Report().Findings, func(f Finding) bool { return f.Pool == pool.Number && pass.IsAbout(f, a, b) })
	return Explanation{
		ScoredPair: describe(pool.Index, pool.Pair(a, b)), LeftActions: len(signatures[a]), RightActions: len(signatures[b]),
		SharedText: finding.Round(link.Containment()), RawCosine: finding.Round(raw), Similarity: finding.Round(distinctive),
		SharedTop: pool.Readable(top, a, b), Findings: append([]Finding{}, findings...),
		TextVerdict: textVerdict(pool.Index, link), ActionVerdict: x.gate.Policy.withValues(pass.Why(a, b)),
		WordingVerdict: wordingVerdict(findings, closeness.Likelihood),
		Likelihood:     closeness.Likelihood, Reasons: likelihood.Reasons(features),
		Descriptions: [2]string{pool.Entries[a].Description, pool.Entries[b].Description},
		Shapes:       [2]shape.Shape{pool.Entries[a].Shape, pool.Entries[b].Shape},
	}, nil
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
	DistinctiveWeights Weighting = "distinctive" // TF-IDF, without boilerplate; the "similar" rule uses this
)

// A ProseQuery asks for the pairs that are alike in wording.
type ProseQuery struct {
	Weighting Weighting
	Threshold float64
	Top       int // how many pairs to return; 0 means all
}

// A ProseReport lists pairs with similar wording. The list never fails a run, so the embedded
// Report has no findings, only the counts of what was read and the file problems.
type ProseReport struct {
	Report
	Pairs []Resemblance // by descending similarity, then by name
	Total int           // the number of pairs found, before Pairs was cut to ProseQuery.Top
}

// Prose returns the pairs of skills whose wording has a similarity of at least query.Threshold, the
// most similar first.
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
	pairs := gather(x, func(pool rules.Pool) []Resemblance {
		space := query.Weighting.spaceOf(pool)
		matches := slices.DeleteFunc(space.Above(query.Threshold), func(m prose.Match) bool { return !pool.Owns(m.A, m.B) })
		total += len(matches)
		return resemblances(pool.Index, space, matches, query.Top)
	}, func(a, b Resemblance) int { return cmp.Compare(b.Similarity, a.Similarity) }, query.Top)
	return ProseReport{x.report(nil, action.Counts{}, false), pairs, total}, ctx.Err()
}

// A ScenarioReport holds the findings about Gherkin scenarios in two forms: as a Report, and as a
// list of pairs of scenarios.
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
	return ScenarioReport{report, scenarioPairs(x.skills.Index, report.Findings)}, nil
}

// ExplainScenarios looks up two scenarios. Each element of places gives the path of a feature file,
// and the number of any line within the scenario. It returns the two scenarios, and the findings
// that involve both.
func (g Gate) ExplainScenarios(ctx context.Context, input Input, places [2]Member) (members [2]Member, findings []Finding, err error) {
	x, err := g.read(ctx, input, load.Depth{Features: true})
	if err != nil {
		return members, nil, err
	}
	pair, err := rules.ScenariosAt(x.skills.Fingerprints, places[0], places[1])
	lacksOne := func(f Finding) bool { return !f.HasScenario(pair[0]) || !f.HasScenario(pair[1]) }
	return pair, slices.DeleteFunc(x.Report().Findings, lacksOne), err
}
