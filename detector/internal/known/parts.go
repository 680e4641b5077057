package known

import (
	"maps"
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
)

// Parts returns findings as baselines and waivers list them, and the place of each one's whole. A finding about
// mirror trees is one for each name in it, so a record or a waiver for a skill holds whether or not it is in a tree.
func Parts(findings []finding.Finding) (parts []finding.Finding, wholeOf []int) {
	for i, f := range findings {
		if !f.IsOfTrees {
			parts, wholeOf = append(parts, f), append(wholeOf, i)
			continue
		}
		byName := map[string][]finding.Member{}
		for _, member := range f.Members {
			byName[index.PlainName(member.Name)] = append(byName[index.PlainName(member.Name)], member)
		}
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			f.Members = byName[name]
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
