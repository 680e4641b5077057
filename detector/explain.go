package detector

import (
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/prose"
)

// An Explanation is every signal for one pair of skills.
type Explanation struct {
	ScoredPair
	LeftActions    int                 `json:"left_actions"`
	RightActions   int                 `json:"right_actions"`
	SharedText     float64             `json:"shared_text"` // the share of the shorter body's shingles that the other has
	RawCosine      float64             `json:"raw_cosine"`
	Similarity     float64             `json:"similarity"` // by distinctive wording
	SharedTop      []string            `json:"shared_top"`
	Findings       []Finding           `json:"findings"` // those that have both
	TextVerdict    string              `json:"text_verdict"`
	ActionVerdict  string              `json:"action_verdict"`
	WordingVerdict string              `json:"wording_verdict"`
	Likelihood     float64             `json:"likelihood"`
	Reasons        []likelihood.Reason `json:"reasons"` // the features, those that weigh most first
	// Descriptions are the left's and the right's.
	Descriptions [2]string `json:"descriptions"`
}

// Explain says why two skills, each given by name or path, are or are not reported.
func (x *Index) Explain(left, right string) (Explanation, error) {
	a, b, err := x.index.FindPair(left, right)
	if err != nil {
		return Explanation{}, err
	}
	pair, link, signatures := x.index.Pair(a, b), x.index.Shingles().Compare(a, b), x.index.Signatures().Of
	e := Explanation{
		ScoredPair: ScoredPair(ranking.Describe(x.index, pair)), LeftActions: len(signatures[a]), RightActions: len(signatures[b]), SharedText: finding.Round(link.Containment()),
		TextVerdict: x.textVerdict(link), ActionVerdict: x.actionVerdict(pair),
	}
	cosine := func(weighting Weighting) (float64, []string) {
		score, top := x.weighted(weighting).Comparer().Compare(a, b)
		return finding.Round(score), x.index.Readable(top, a, b)
	}
	e.RawCosine, _ = cosine(RawWeights)
	e.Similarity, e.SharedTop = cosine(DistinctiveWeights)

	closeness, features := x.space.Comparer().Compare(a, b)
	e.Likelihood, e.Reasons = closeness.Likelihood, likelihood.Reasons(features)
	e.Descriptions = [2]string{x.index.Skills[a].Description, x.index.Skills[b].Description}

	e.Findings = slices.DeleteFunc(x.Report().Findings, func(f Finding) bool { return !slices.Contains(f.made.Skills, a) || !slices.Contains(f.made.Skills, b) })
	switch {
	case slices.ContainsFunc(e.Findings, func(f Finding) bool { return f.Rule == Similar }):
		e.WordingVerdict = "among the nearest three of one of them"
	case len(e.Findings) > 0:
		e.WordingVerdict = "reported under an earlier rule"
	case e.Likelihood < rules.SimilarFloor:
		e.WordingVerdict = fmt.Sprintf("under the likelihood of %v that a similar note needs", rules.SimilarFloor)
	default:
		e.WordingVerdict = "close, but waived, labelled distinct, or not among the nearest three of either"
	}
	return e, nil
}

func (x *Index) textVerdict(link prose.Link) string {
	switch {
	case x.index.AreMirrors(link.A, link.B):
		return "mirrors: one name under two parents, so only same-name applies"
	case link.Shorter == 0:
		return fmt.Sprintf("not compared: a body has fewer than %d words", prose.MinWords)
	case 100*link.Shared >= index.CopyPercent*link.Shorter:
		return fmt.Sprintf("a copy: %d%% or more", index.CopyPercent)
	default:
		return fmt.Sprintf("no copy: that needs %d%%", index.CopyPercent)
	}
}

func (x *Index) actionVerdict(pair index.Pair) string {
	policy := x.gate.Policy
	rule, level, isReported := x.pass().Verdict(pair, true)
	switch {
	case x.index.AreOne(pair.A, pair.B):
		return "not judged: copies and mirrors count as one skill"
	case rule == rules.Subsumed:
		return "subsumed: one has every action of the other, which no hand-off excuses"
	case pair.Class == action.UnderFloor:
		return fmt.Sprintf("not judged: a signature has fewer than %d actions", action.Floor)
	case pair.Class == action.UnderMinShared:
		return fmt.Sprintf("not judged: fewer than %d actions are shared (min-shared)", policy.MinShared)
	case pair.Class == action.Family:
		return fmt.Sprintf("not judged: most shared actions are common in this catalog; %d, and half, must be distinctive (max-spread %d)", action.Floor, policy.MaxSpread)
	case pair.Siblings && !pair.Declared:
		return "judged, but they call what they share on different subcommands or endpoints"
	case !isReported:
		return "judged, and declared: one, or a copy of it, names the other"
	case level != corpus.Note:
		return fmt.Sprintf("judged, undeclared, and above max-overlap %v", policy.MaxOverlap)
	default:
		return fmt.Sprintf("judged and undeclared, but not above max-overlap %v", policy.MaxOverlap)
	}
}
