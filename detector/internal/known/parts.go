package known

import (
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// Parts splits findings into the units that baselines and waivers refer to. wholeOf gives the
// position in findings that each part came from. A finding about mirror trees has one part for each
// skill, so that a record about a skill applies whether or not the skill is in a tree.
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

// Wholes reports, for each of n findings, whether all of its parts are covered. wholeOf is as
// returned by Parts.
func Wholes(n int, wholeOf []int, isCovered []bool) []bool {
	wholes := slices.Repeat([]bool{true}, n)
	for part, whole := range wholeOf {
		wholes[whole] = wholes[whole] && isCovered[part]
	}
	return wholes
}
