package detector

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/decide"
)

type (
	// A Card is all that a person or a model needs to label a pair.
	Card = decide.Card
	// Advice is what can go, what wants one source, and what wants a decision first.
	Advice = decide.Advice
	// A CleanupGroup is a skill to keep, and those that it makes redundant.
	CleanupGroup = decide.Group
	// A Drop is a skill that can go.
	Drop = decide.Drop
)

// Review returns the top undecided pairs, likeliest first, and how many there are. A top of 0 is all.
// A judge is not given the pairs that it has answered.
func (runs Runs) Review(top int, forJudge bool) (cards []Card, total int) {
	var undecided []decide.Pending
	isListed := map[[2]string]bool{}
	for _, run := range runs {
		for _, arena := range run.Index.arenas {
			for _, pair := range arena.deciding(run.Report).Undecided(run.Report.Newcomers, forJudge) {
				if ids := [2]string{pair.Left, pair.Right}; !isListed[ids] {
					isListed[ids], undecided = true, append(undecided, pair)
				}
			}
		}
	}
	slices.SortStableFunc(undecided, func(a, b decide.Pending) int { return cmp.Compare(b.Likelihood, a.Likelihood) })
	cards = make([]Card, min(len(undecided), cmp.Or(top, len(undecided))))
	parallel.For(len(cards), func(i int) { cards[i] = undecided[i].Filled() })
	return cards, len(undecided)
}

// Cleanup says what can go. Nothing goes that one agent loads without its keeper.
// isKept reports whether the user wants a main file kept; it may be nil.
func (runs Runs) Cleanup(isKept func(main string) bool) Advice {
	if isKept == nil {
		isKept = func(string) bool { return false }
	}
	var parts []Advice
	for _, run := range runs {
		for _, arena := range run.Index.arenas {
			parts = append(parts, arena.deciding(run.Report).Cleanup(isKept))
		}
	}
	return decide.Join(parts, func(keep, drop string) bool {
		return !slices.ContainsFunc(runs, func(run Run) bool { return run.Index.read.Listed[drop] && !run.Index.read.Listed[keep] })
	})
}

func (x *Index) deciding(report Report) decide.Run {
	findings := slices.DeleteFunc(slices.Clone(report.Findings), func(f Finding) bool { return f.Arena != x.index.Arena })
	return decide.Run{
		Index: x.index, Arenas: x.read.Arenas, Space: x.space, Decisions: x.resolution.Decisions, Findings: findings,
	}
}
