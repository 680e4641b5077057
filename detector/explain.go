package detector

import (
	"errors"
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/prose"
)

// An Explanation is every signal for one pair of skills.
type Explanation struct {
	ScoredPair
	LeftActions    int       `json:"left_actions"`
	RightActions   int       `json:"right_actions"`
	SharedText     float64   `json:"shared_text"` // the share of the shorter body's shingles that the other has
	RawCosine      float64   `json:"raw_cosine"`
	Similarity     float64   `json:"similarity"` // by distinctive wording
	SharedTop      []string  `json:"shared_top"`
	Findings       []Finding `json:"findings"` // those that have both
	TextVerdict    string    `json:"text_verdict"`
	ActionVerdict  string    `json:"action_verdict"`
	WordingVerdict string    `json:"wording_verdict"`
}

// Explain says why two skills, each given by name or path, are or are not reported.
func (x *Index) Explain(left, right string) (Explanation, error) {
	a, errLeft := x.index.Find(left)
	b, errRight := x.index.Find(right)
	if err := errors.Join(errLeft, errRight); err != nil {
		return Explanation{}, err
	}
	if a == b {
		return Explanation{}, fmt.Errorf("%s and %s are one skill", left, right)
	}
	pair, link, signatures := x.index.Pair(a, b), x.index.Shingles().Compare(a, b), x.index.Signatures().Of
	e := Explanation{
		ScoredPair: ScoredPair(ranking.Describe(x.index, pair)), LeftActions: len(signatures[a]), RightActions: len(signatures[b]), SharedText: finding.Round(link.Containment()),
		TextVerdict: x.textVerdict(link), ActionVerdict: x.actionVerdict(pair),
	}
	cosine := func(weighting Weighting) (float64, []string) {
		score, top := x.space(weighting).Comparer().Compare(a, b)
		return finding.Round(score), top
	}
	e.RawCosine, _ = cosine(RawWeights)
	e.Similarity, e.SharedTop = cosine(DistinctiveWeights)

	e.Findings = slices.DeleteFunc(x.Report().Findings, func(f Finding) bool { return !f.internal().Has(e.LeftPath) || !f.internal().Has(e.RightPath) })
	switch {
	case slices.ContainsFunc(e.Findings, func(f Finding) bool { return f.Rule == Similar }):
		e.WordingVerdict = "among the closest pairs of the catalog"
	case e.Similarity < rules.SimilarThreshold:
		e.WordingVerdict = fmt.Sprintf("under the %v that a similar note needs", rules.SimilarThreshold)
	case len(e.Findings) > 0:
		e.WordingVerdict = "close, and reported under an earlier rule"
	default:
		e.WordingVerdict = fmt.Sprintf("close, but waived, or not among the %d closest pairs found", rules.MaxSimilar)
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
	rule, level, isReported := x.gate.ruleSettings().Verdict(pair, true)
	switch {
	case x.index.Grouping().GroupOf[pair.A] == x.index.Grouping().GroupOf[pair.B]:
		return "not judged: copies and mirrors count as one skill"
	case rule == rules.Subsumed:
		return "subsumed: one has every action of the other, which no hand-off excuses"
	case pair.Class == action.UnderFloor:
		return fmt.Sprintf("not judged: a signature has fewer than %d actions", action.Floor)
	case pair.Class == action.UnderMinShared:
		return fmt.Sprintf("not judged: fewer than %d actions are shared (min-shared)", policy.MinShared)
	case pair.Class == action.Family:
		return fmt.Sprintf("not judged: most shared actions are common in this catalog; %d, and half, must be distinctive (max-spread %d)", action.Floor, policy.MaxSpread)
	case !isReported:
		return "judged, and declared: one, or a copy of it, names the other"
	case level != corpus.Note:
		return fmt.Sprintf("judged, undeclared, and above max-overlap %v", policy.MaxOverlap)
	default:
		return fmt.Sprintf("judged and undeclared, but not above max-overlap %v", policy.MaxOverlap)
	}
}
