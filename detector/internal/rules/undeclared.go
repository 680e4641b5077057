package rules

import (
	"fmt"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
)

// Undeclared is the name of the rule.
const Undeclared finding.Rule = "undeclared"

var undeclaredRule = Definition{
	Name:        Undeclared,
	Summary:     "Two skills use the same actions, and neither names the other",
	Fix:         "If they do one job, merge them. If not, say in one of them when to use the other, by name.",
	Level:       corpus.Error,
	IsAboutPair: true,
	find:        (*Pass).findUndeclared,
}

func (p *Pass) findUndeclared() []finding.Finding {
	return p.actionFindings(Undeclared, func(pair index.Pair, smaller, larger string) string {
		return fmt.Sprintf("%s shares %d of its %d actions with %s, and neither names the other", smaller, pair.Shared, pair.Smaller, larger)
	})
}
