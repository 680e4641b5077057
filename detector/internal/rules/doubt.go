package rules

import (
	"github.com/overlap-lint/overlap/detector/internal/index"
)

// These were chosen on the labelled errors of the catalogs that the likelihood is fitted on. See docs/accuracy.md.
const (
	// Skills that use one library for different things share its calls, and little else.
	otherCodeWords    = 25
	doubtedLikelihood = 0.7
	// A few shared actions in a long text are seldom its main subject.
	wordsPerAction       = 40
	incidentalLikelihood = 0.4
)

// WithDoubt sets the fields of pair that give reasons to doubt it. A pair can share enough actions
// to block, and still be for different jobs.
func (p *Pass) WithDoubt(pair index.Pair) index.Pair {
	a, b := pair.A, pair.B
	likelihood, otherCode := p.comparer().WithoutHandOffs(a, b), p.OtherCode(a, b)
	pair.Doubtful = otherCode >= otherCodeWords && likelihood < doubtedLikelihood
	// Identical code is never incidental, however much prose surrounds it.
	isSameCode := pair.Shared == max(len(p.Entries[a].Actions), len(p.Entries[b].Actions)) && otherCode == 0
	isLong := min(len(p.Texts[a].Body), len(p.Texts[b].Body)) > wordsPerAction*pair.Distinctive
	pair.Incidental = isLong && likelihood < incidentalLikelihood && !isSameCode
	pair.ToldApart = p.NamesInDescription(a, b) && p.NamesInDescription(b, a) && !p.AreOne(a, b)
	pair.Quoted = p.OnlyQuotes(a, b) || p.OnlyQuotes(b, a)
	return pair
}
