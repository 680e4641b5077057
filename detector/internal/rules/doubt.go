package rules

import "github.com/overlap-lint/overlap/detector/internal/index"

// Skills that use one library for different things share its calls, and little else. docs/accuracy.md has the counts.
const (
	otherCodeWords    = 25
	doubtedLikelihood = 0.7
)

// WithDoubt marks a pair whose code differs beyond its actions, unless the two are likely for one job all the same.
func (p *Pass) WithDoubt(pair index.Pair) index.Pair {
	pair.Doubtful = p.OtherCode(pair.A, pair.B) >= otherCodeWords && p.comparer().WithoutHandOffs(pair.A, pair.B) < doubtedLikelihood
	return pair
}
