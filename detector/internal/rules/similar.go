package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Similar is the name of the rule.
const Similar = "similar"

var similarRule = Definition{
	Name:    Similar,
	Summary: "Two skills are close in their distinctive wording",
	Fix:     "Read both. If one request could go to either, merge them or say in the descriptions which to pick.",
	Level:   corpus.Note,
	Find:    (*Pass).findSimilar,
}

// The bounds of the rule.
const (
	SimilarThreshold = 0.25
	MaxSimilar       = 100
)

func (p *Pass) findSimilar() (findings []finding.Finding) {
	space, setOf := p.Space(), p.Families().SetOf
	matches := p.Config.Nearest(space, SimilarThreshold, func(a, b int) bool { return setOf[a] != setOf[b] && p.IsAskedAbout(a, b) })
	slices.SortStableFunc(matches, func(a, b prose.Match) int { return cmp.Compare(b.Cosine, a.Cosine) })

	comparer, ranked := space.Comparer(), 0
	for _, match := range matches {
		if ranked == p.MostSimilar || p.isReported(match.A, match.B) || p.AreNamesakes(match.A, match.B) {
			continue
		}
		p.report(match.A, match.B)
		ranked++
		if p.alone[[2]int{match.A, match.B}] {
			continue
		}
		message := fmt.Sprintf("%s and %s are close in wording", p.Skills[match.A].Name, p.Skills[match.B].Name)
		if p.IsDeclared(match.A, match.B) {
			message += "; one names the other"
		}
		_, shared := comparer.Compare(match.A, match.B)
		findings = append(findings, finding.Finding{Score: match.Cosine, Members: p.members(match.A, match.B), Evidence: finding.Items(shared...), Message: message})
	}
	return findings
}
