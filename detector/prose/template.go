package prose

import (
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// commonSpread is the number of skills that makes a shingle template or boilerplate.
const commonSpread = 3

// common returns a function that reports whether a shingle occurs in at least commonSpread of
// groups.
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

// Templates partitions groups by the template that they come from. Two groups are linked if at
// least half of each body consists of shingles that they share with each other and with a third
// group. A group is represented by its first skill. The second result is the share of each group's
// body that is such text.
func (s *Shingles) Templates(groups [][]int, maxFailures int) (join.Partition, []float64) {
	isCommon := s.common(groups)
	sets, shares := make([][]uint32, len(groups)), make([]float64, len(groups))
	need := func(g int) int { return percentOf(s.sizes[groups[g][0]], 50) }
	parallel.For(len(groups), func(g int) {
		body := groups[g][0]
		if len(s.shared[body]) < need(g) {
			return
		}
		if set := lists.Filter(s.shared[body], isCommon); len(set) >= max(1, need(g)) {
			sets[g], shares[g] = set, float64(len(set))/float64(s.sizes[body])
		}
	})
	return join.Linker{Sets: sets, Tokens: s.tokens, Need: need, MaxFailures: maxFailures, Link: func(a, b int) bool {
		least := max(need(a), need(b))
		return join.Shared(sets[a], sets[b], least) >= least
	}}.Run(s.meter), shares
}
