package detector

import (
	"fmt"
	"strings"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
	"github.com/overlap-lint/overlap/detector/internal/shape"
)

// An Explanation is every signal for one pair of skills.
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
