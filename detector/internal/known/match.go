package known

import (
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// Match reports, for each finding, whether some record covers it, and for each record, whether it
// covers some finding. covers makes the decision, given their positions. Match uses an index to
// call it only for plausible combinations.
func Match(records []Record, findings []finding.Finding, presence func(path string) Presence, covers func(record, finding int) bool) (isKnown, isUsed []bool) {
	byClue := indexRecords(records, presence)
	isKnown, isUsed = make([]bool, len(findings)), make([]bool, len(records))
	for i, f := range findings {
		// One skill can be in thousands of records, so the rarest clue goes first.
		rule, clues := subjectOf(f.Rule), []string{f.Content}
		if f.FormerContents != nil {
			clues = append(clues, f.FormerContents()...)
		}
		for _, member := range f.Members[:min(len(f.Members), 2)] {
			clues = append(append(clues, member.Path), member.Mirrors...)
			if len(byClue[recordKey{rule, memberGone}]) > 0 {
				clues = append(clues, memberGone+finding.SketchOf(member))
			}
		}
		slices.SortStableFunc(clues, func(a, b string) int { return len(byClue[recordKey{rule, a}]) - len(byClue[recordKey{rule, b}]) })
		for _, clue := range append(clues, memberGone) {
			for _, record := range byClue[recordKey{rule, clue}] {
				if covers(record, i) {
					isUsed[record], isKnown[i] = true, true
				}
			}
			if isKnown[i] {
				break
			}
		}
	}
	return isKnown, isUsed
}

// A recordKey leads from a finding to the records that could cover it.
type recordKey struct {
	rule finding.Rule
	clue string // the content, a member's path, or memberGone with or without its sketch
}

const memberGone = "\x00"

func indexRecords(records []Record, presence func(path string) Presence) map[recordKey][]int {
	index := map[recordKey][]int{}
	for i, record := range records {
		clues := map[string]bool{}
		for _, member := range record.Members {
			switch {
			case rules.Named(record.Rule).IsAboutContent:
				clues[record.Content] = true
			case presence(member.Path) != Gone:
				clues[member.Path] = true
			default:
				clues[memberGone], clues[memberGone+member.Sketch] = true, true
			}
		}
		for clue := range clues {
			key := recordKey{subjectOf(record.Rule), clue}
			index[key] = append(index[key], i)
		}
	}
	return index
}
