package known

import (
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// Parts returns findings as baselines and waivers list them, and for each the position of the finding that it is a part of.
// A finding about mirror trees has one part for each name, so a record for a skill holds whether or not it is in a tree.
func Parts(findings []finding.Finding) (parts []finding.Finding, wholeOf []int) {
	for i, f := range findings {
		if f.Parts == nil {
			parts, wholeOf = append(parts, f), append(wholeOf, i)
			continue
		}
		byPath := map[string]finding.Member{}
		for _, member := range f.Members {
			byPath[member.Path] = member
		}
		for _, paths := range f.Parts {
			f.Members = nil
			for _, path := range paths {
				f.Members = append(f.Members, byPath[path])
			}
			parts, wholeOf = append(parts, f), append(wholeOf, i)
		}
	}
	return parts, wholeOf
}

// Wholes says of n findings whether all their parts are covered.
func Wholes(n int, wholeOf []int, isCovered []bool) []bool {
	wholes := slices.Repeat([]bool{true}, n)
	for part, whole := range wholeOf {
		wholes[whole] = wholes[whole] && isCovered[part]
	}
	return wholes
}
