package rules

import (
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
)

// Subsumed is the name of the rule.
const Subsumed = "subsumed"

var subsumedRule = Definition{
	Name:        Subsumed,
	Summary:     "A skill does nothing that another does not",
	Fix:         "If they do one job, merge the smaller into the larger, or take its work out of the larger. If not, label them distinct.",
	Level:       corpus.Error,
	IsAboutPair: true,
	Find:        (*Pass).findSubsumed,
}

func (p *Pass) findSubsumed() []finding.Finding {
	pairs := p.verdicts()
	if p.JudgeCopies {
		pairs = slices.Concat(pairs, p.judgeCopies())
	}
	return p.actionFindings(pairs, Subsumed, func(pair index.Pair, smaller, larger string) string {
		return fmt.Sprintf("all %d actions of %s are also in %s", pair.Shared, smaller, larger)
	})
}

// judgeCopies returns one subsumed pair from each group of copies that has one.
func (p *Pass) judgeCopies() (pairs []judgedPair) {
	told := map[index.GroupPair]bool{}
	for _, link := range slices.Concat(p.Grouping().Same, p.Grouping().Parts) {
		a, b := min(link.A, link.B), max(link.A, link.B)
		pair, group := p.Pair(a, b), p.Grouping().PairOf(a, b)
		rule, level, _ := p.Verdict(pair, false)
		if rule == Subsumed && !told[group] && !p.AreMirrors(a, b) {
			told[group] = true
			pairs = append(pairs, judgedPair{pair, rule, level})
		}
	}
	return pairs
}
