package ranking

import (
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/prose"
)

// TextVerdict says what the copy rule makes of a pair.
func TextVerdict(x *index.Index, link prose.Link) string {
	switch {
	case x.AreMirrors(link.A, link.B):
		return "mirrors: one name in two scopes, so only same-name applies"
	case x.Entries[link.A].IsPointer || x.Entries[link.B].IsPointer:
		return "not compared: a pointer is never a copy"
	case link.Shorter == 0:
		return fmt.Sprintf("not compared: a body has fewer than %d words", prose.MinWords)
	case 100*link.Shared >= index.CopyPercent*link.Shorter && !x.Shingles().IsCopy(link, index.CopyPercent):
		return "no copy: what they share is in many skills, and the shorter has text of its own"
	case 100*link.Shared >= index.CopyPercent*link.Shorter:
		return fmt.Sprintf("a copy: %d%% or more", index.CopyPercent)
	default:
		return fmt.Sprintf("no copy: that needs %d%%", index.CopyPercent)
	}
}

// WordingVerdict explains why a pair does or does not have a similar note, given its findings and
// likelihood.
func WordingVerdict(findings []finding.Finding, likelihood float64) string {
	switch {
	case slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule == rules.Similar }):
		return "one of them has the other among its three nearest skills"
	case slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule == rules.Family || rules.Named(f.Rule).IsAboutPair }):
		return "reported; see below"
	case likelihood < rules.SimilarFloor:
		return fmt.Sprintf("under the likelihood of %v that a similar note needs", rules.SimilarFloor)
	default:
		return "close, but waived, turned off, labelled distinct, or not among the nearest three of either"
	}
}
