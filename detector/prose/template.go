package prose

import (
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// commonSpread is the number of skills that makes a shingle template or boilerplate.
const commonSpread = 3

// common returns the test for such shingles. Each of the groups counts as one skill.
func (s *Shingles) common(groups [][]int) func(shingle uint32) bool {
	spread := join.Spread(s.shared, s.tokens, groups)
	return func(shingle uint32) bool { return spread[shingle] >= commonSpread }
}

// Boilerplate returns, for each body, the text that it shares with two other groups or more.
func (s *Shingles) Boilerplate(groups [][]int) [][]Span {
	isCommon, spans := s.common(groups), make([][]Span, len(s.texts))
	parallel.For(len(spans), func(body int) { spans[body] = s.appendRuns(nil, body, isCommon) })
	return spans
}

// Templates partitions the groups by template. Two are linked if half or more
// of each body is shingles that they share with a third. The first skill of a
// group stands for it. It also returns how much of each group's body is such text.
func (s *Shingles) Templates(groups [][]int, maxFailures int) (join.Partition, []float64) {
	isCommon := s.common(groups)
	sets, shares := make([][]uint32, len(groups)), make([]float64, len(groups))
	need := func(g int) int { return percentOf(s.sizes[groups[g][0]], 50) }
	parallel.For(len(groups), func(g int) {
		body := groups[g][0]
		if len(s.shared[body]) < need(g) {
			return
		}
		if set := join.Filter(s.shared[body], isCommon); len(set) >= max(1, need(g)) {
			sets[g], shares[g] = set, float64(len(set))/float64(s.sizes[body])
		}
	})
	return join.Linker{Sets: sets, Tokens: s.tokens, Need: need, MaxFailures: maxFailures, Link: func(a, b int) bool {
		least := max(need(a), need(b))
		return join.Shared(sets[a], sets[b], least) >= least
	}}.Run(s.meter), shares
}
