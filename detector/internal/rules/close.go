package rules

import (
	"fmt"

	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/prose"
)

// What the rules for close pairs have in common.

// closePairs returns the likeliest pair that passes a test, for each two groups that are not yet reported.
func (p *Pass) closePairs(passes func(likelihood.Pair) bool) (pairs []likelihood.Pair) {
	if p.level == Off {
		return nil
	}
	taken := map[pairKey]bool{}
	for _, pair := range p.Space.Close() {
		if key := p.keyOf(pair.A, pair.B); passes(pair) && !taken[key] && !p.isReported(pair.A, pair.B) {
			taken[key], pairs = true, append(pairs, pair)
		}
	}
	return pairs
}

// addSharedWords gives each finding about a pair the words that bring it closest.
func (p *Pass) addSharedWords(findings []finding.Finding) {
	parallel.Workers(len(findings), func() func(int) {
		comparer := p.Index.Space().Comparer()
		return func(i int) {
			a, b := findings[i].Skills[0], findings[i].Skills[1]
			_, words := comparer.Compare(a, b)
			findings[i].Evidence = finding.Items(p.Readable(words, a, b)...)
		}
	})
}

func sharedRuns(link prose.Link) string {
	return fmt.Sprintf("%d of %d five-word runs shared", link.Shared, link.Shorter)
}
