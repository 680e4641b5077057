package rules

import (
	"fmt"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
)

// Subsumed is the name of the rule.
const Subsumed finding.Rule = "subsumed"

var subsumedRule = Definition{
	Name:        Subsumed,
	Summary:     "A skill does nothing that another does not",
	Fix:         "If they do one job, merge the smaller into the larger, or take its work out of the larger. If not, label them distinct.",
	Level:       corpus.Error,
	IsAboutPair: true,
	find:        (*Pass).findSubsumed,
}

func (p *Pass) findSubsumed() []finding.Finding {
	return p.actionFindings(Subsumed, func(pair index.Pair, smaller, larger string) string {
		return fmt.Sprintf("all %d actions of %s are also in %s", pair.Shared, smaller, larger)
	})
}
