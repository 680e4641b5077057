package detector

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/prose"
)

const (
	similarThreshold = 0.25
	maxSimilar       = 100
)

func (x *Index) similarFindings(k kinship, reported groupPairs, most int) (findings []Finding) {
	space := x.space(DistinctiveWeights)
	matches := x.gate.Stages.Nearest(space, similarThreshold, func(a, b int) bool { return k.clan[a] != k.clan[b] && x.isAskedAbout(a, b) })
	slices.SortStableFunc(matches, func(a, b prose.Match) int { return cmp.Compare(b.Cosine, a.Cosine) })

	comparer, told := space.Comparer(), groupPairs{}
	for _, match := range matches {
		groups := x.pairOf(match.A, match.B)
		if reported[groups] || told[groups] || x.areNamesakes(match.A, match.B) {
			continue
		}
		told[groups] = true
		message := fmt.Sprintf("%s and %s are close in wording", x.skills[match.A].name, x.skills[match.B].name)
		if x.isDeclared(match.A, match.B) {
			message += "; one names the other"
		}
		_, shared := comparer.Compare(match.A, match.B)
		findings = append(findings, newFinding(Finding{
			Rule: Similar, Level: corpus.Note, Score: match.Cosine, Members: x.members([]int{match.A, match.B}),
			Evidence: shared, Message: message,
		}))
		if len(findings) == most {
			break
		}
	}
	return findings
}

// withoutPairsOf drops the pairs that are the only two members of an earlier finding.
func withoutPairsOf(pairs, earlier []Finding) []Finding {
	key := func(f Finding) [2]string { return [2]string{f.Members[0].Path, f.Members[1].Path} }
	told := map[[2]string]bool{}
	for _, finding := range earlier {
		if len(finding.Members) == 2 {
			told[key(finding)] = true
		}
	}
	return slices.DeleteFunc(pairs, func(f Finding) bool { return told[key(f)] })
}
