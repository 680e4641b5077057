package detector

import (
	"slices"

	"github.com/overlap-lint/overlap/corpus"
)

// withoutKnown takes what a baseline knows out of the report, and returns the entries that match none of all.
func (c *catalog) withoutKnown(report *Report, all []Finding, baseline Baseline) (stale []Entry) {
	exists := c.existence()
	entries := indexEntries(baseline.Entries, exists)
	used, known := make([]bool, len(baseline.Entries)), map[string]bool{}
	for _, f := range all {
		for _, clue := range []string{f.Members[0].Path, f.content, memberGone} {
			for _, i := range entries[entryKey{f.Rule, clue}] {
				if c.gate.Stages.Knows(baseline.Entries[i], f, exists) {
					used[i], known[f.ID] = true, true
				}
			}
			if known[f.ID] {
				break
			}
		}
	}
	before := len(report.Findings)
	report.Findings = slices.DeleteFunc(report.Findings, func(f Finding) bool { return known[f.ID] })
	report.Known += before - len(report.Findings)
	report.Problems = slices.DeleteFunc(slices.Clone(report.Problems), func(problem corpus.Problem) bool {
		problem.Line = 0
		return baseline.warnings[problem]
	})
	for i, entry := range baseline.Entries {
		// With candidates, not every finding was looked for.
		if !used[i] && !baseline.isSnapshot && len(c.input.Candidates) == 0 {
			stale = append(stale, entry)
		}
	}
	return stale
}

// existence returns the test for whether the catalog has a skill or a feature at a path.
func (c *catalog) existence() func(path string) bool {
	present := map[string]bool{}
	for i := range c.skills {
		present[c.skills[i].path] = true
	}
	for _, s := range c.prints {
		present[s.Path] = true
	}
	return func(path string) bool { return present[path] }
}

// An entryKey leads from a finding to the entries that could cover it.
type entryKey struct {
	rule Rule
	clue string // the content, a member's path, or memberGone
}

const memberGone = "\x00"

func indexEntries(entries []Entry, exists func(path string) bool) map[entryKey][]int {
	index := map[entryKey][]int{}
	for i, entry := range entries {
		clues := map[string]bool{}
		for _, member := range entry.Members {
			switch {
			case entry.Rule.isAboutContent():
				clues[entry.Content] = true
			case exists(member.Path):
				clues[member.Path] = true
			default:
				clues[memberGone] = true
			}
		}
		for clue := range clues {
			index[entryKey{entry.Rule, clue}] = append(index[entryKey{entry.Rule, clue}], i)
		}
	}
	return index
}
