package detector

import "github.com/overlap-lint/overlap/detector/internal/decide"

type (
	// A Card is all that a person or a model needs to label a pair.
	Card = decide.Card
	// A CleanupGroup is a skill to keep, and those that it makes redundant.
	CleanupGroup = decide.Group
)

// Review returns the top undecided pairs of one of the index's reports, likeliest first, and how many there are. A top of 0 is all.
// A judge is not given the pairs that it has answered.
func (x *Index) Review(report Report, top int, forJudge bool) ([]Card, int) {
	return x.catalog(report).Review(report.Newcomers, top, forJudge)
}

// Cleanup groups the skills that do one job, the surest first. added gives the time of a SKILL.md's first commit, or 0.
func (x *Index) Cleanup(report Report, added func(path string) int64) []CleanupGroup {
	return x.catalog(report).Cleanup(added)
}

func (x *Index) catalog(report Report) decide.Catalog {
	isOneJob := func(pair ClosePair) bool {
		return x.gate.Stages.IsFork(pair) || x.gate.Stages.IsSameJob(x.gate.Policy, pair)
	}
	return decide.Catalog{Index: x.index, Space: x.space, Decisions: x.resolution.Decisions, IsOneJob: isOneJob, Findings: report.Findings}
}
