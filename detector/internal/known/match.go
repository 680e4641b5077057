package known

import (
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// Match says which findings some entry covers, and which entries cover some finding.
// It asks covers, by their positions, only about those that could match.
func Match(entries []Entry, findings []finding.Finding, exists func(path string) bool, covers func(entry, finding int) bool) (isKnown, isUsed []bool) {
	byClue := indexEntries(entries, exists)
	isKnown, isUsed = make([]bool, len(findings)), make([]bool, len(entries))
	for i, f := range findings {
		// One skill can be in thousands of entries, so the rarest clue goes first.
		clues := []string{f.Content, f.FormerContent}
		for _, member := range f.Members[:min(len(f.Members), 2)] {
			clues = append(clues, member.Path)
			if len(byClue[entryKey{f.Rule, memberGone}]) > 0 {
				clues = append(clues, memberGone+finding.SketchOf(member))
			}
		}
		slices.SortStableFunc(clues, func(a, b string) int { return len(byClue[entryKey{f.Rule, a}]) - len(byClue[entryKey{f.Rule, b}]) })
		for _, clue := range append(clues, memberGone) {
			for _, entry := range byClue[entryKey{f.Rule, clue}] {
				if covers(entry, i) {
					isUsed[entry], isKnown[i] = true, true
				}
			}
			if isKnown[i] {
				break
			}
		}
	}
	return isKnown, isUsed
}

// An entryKey leads from a finding to the entries that could cover it.
type entryKey struct {
	rule string
	clue string // the content, a member's path, or memberGone with or without its sketch
}

const memberGone = "\x00"

func indexEntries(entries []Entry, exists func(path string) bool) map[entryKey][]int {
	index := map[entryKey][]int{}
	for i, entry := range entries {
		clues := map[string]bool{}
		for _, member := range entry.Members {
			switch {
			case rules.Named(entry.Rule).IsAboutContent:
				clues[entry.Content] = true
			case exists(member.Path):
				clues[member.Path] = true
			default:
				clues[memberGone], clues[memberGone+member.Sketch] = true, true
			}
		}
		for clue := range clues {
			index[entryKey{entry.Rule, clue}] = append(index[entryKey{entry.Rule, clue}], i)
		}
	}
	return index
}
