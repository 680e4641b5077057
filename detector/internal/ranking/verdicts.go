package ranking

import (
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/prose"
)

// TextVerdict says what the copy rule makes of a pair.
func TextVerdict(x *index.Index, link prose.Link) string {
	switch {
	case x.AreMirrors(link.A, link.B):
		return "mirrors: one name under two parents, so only same-name applies"
	case link.Shorter == 0:
		return fmt.Sprintf("not compared: a body has fewer than %d words", prose.MinWords)
	case 100*link.Shared >= index.CopyPercent*link.Shorter:
		return fmt.Sprintf("a copy: %d%% or more", index.CopyPercent)
	default:
		return fmt.Sprintf("no copy: that needs %d%%", index.CopyPercent)
	}
}

// ActionVerdict says what the action rules make of a pair.
func ActionVerdict(x *rules.Pass, pair index.Pair, maxOverlap float64) string {
	pair = x.WithDoubt(pair)
	rule, level, isReported := x.Verdict(pair, true)
	switch {
	case x.AreOne(pair.A, pair.B):
		return "not judged: copies and mirrors count as one skill"
	case pair.Doubtful && level == corpus.Warning:
		return "close enough to block, but the rest of their code differs, and they are not likely for one job"
	case rule == rules.Subsumed:
		return "subsumed: one has every action of the other, which no hand-off excuses"
	case pair.Class == action.UnderFloor:
		return fmt.Sprintf("not judged: a signature has fewer than %d actions", action.Floor)
	case pair.Class == action.UnderMinShared:
		return fmt.Sprintf("not judged: fewer than %d actions are shared (min-shared)", x.Config.MinShared)
	case pair.Class == action.Family:
		return fmt.Sprintf("not judged: most shared actions are common in this catalog; %d, and half, must be distinctive (max-spread %d)", action.Floor, x.Config.MaxSpread)
	case pair.Siblings && !pair.Declared:
		return "judged, but they call what they share on different subcommands or endpoints"
	case !isReported:
		return "judged, and declared: one, or a copy of it, names the other"
	case level != corpus.Note:
		return fmt.Sprintf("judged, undeclared, and above max-overlap %v", maxOverlap)
	default:
		return fmt.Sprintf("judged and undeclared, but not above max-overlap %v", maxOverlap)
	}
}

// WordingVerdict says why a pair with these findings has a similar note, or none.
func WordingVerdict(findings []finding.Finding, likelihood float64) string {
	switch {
	case slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule == rules.Similar }):
		return "among the nearest three of one of them"
	case slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule == rules.Family || rules.Named(f.Rule).IsAboutPair }):
		return "reported under an earlier rule"
	case likelihood < rules.SimilarFloor:
		return fmt.Sprintf("under the likelihood of %v that a similar note needs", rules.SimilarFloor)
	default:
		return "close, but waived, turned off, labelled distinct, or not among the nearest three of either"
	}
}
