package detector

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/decide"
)

type (
	// A Card is all that a person or a model needs to label a pair.
	Card = decide.Card
	// A CleanupGroup is a skill to keep, and those that it makes redundant.
	CleanupGroup = decide.Group
)

// Review returns the top undecided pairs of one of the index's reports, likeliest first, and how many there are. A top of 0 is all.
// A judge is not given the pairs that it has answered.
func (x *Index) Review(report Report, top int, forJudge bool) ([]Card, int) {
	total := 0
	cards := gather(x, func(arena *Index) []Card {
		cards, undecided := arena.deciding(report).Review(report.Newcomers, top, forJudge)
		total += undecided
		return cards
	}, func(a, b Card) int { return cmp.Compare(b.Likelihood, a.Likelihood) }, top)
	return cards, total
}

// Cleanup groups the skills that do one job, the surest first. added gives the time of a SKILL.md's first commit, or 0.
func (x *Index) Cleanup(report Report, added func(path string) int64) []CleanupGroup {
	return gather(x, func(arena *Index) []CleanupGroup { return arena.deciding(report).Cleanup(added) }, nil, 0)
}

func (x *Index) deciding(report Report) decide.Run {
	findings := slices.DeleteFunc(slices.Clone(report.Findings), func(f Finding) bool { return f.Arena != x.index.Arena })
	isOneJob := func(pair ClosePair) bool {
		return x.gate.Stages.IsFork(pair) || x.gate.Stages.IsSameJob(x.gate.Policy, pair)
	}
	return decide.Run{Index: x.index, Space: x.space, Decisions: x.resolution.Decisions, IsOneJob: isOneJob, Findings: findings}
}
