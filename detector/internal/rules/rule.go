// Package rules turns an index into findings.
//
// Each rule is a Definition in a file of its own, listed in All. Its find function returns draft
// findings, and does not know about other rules. Pass.Run then completes the drafts, sets their
// levels (level.go), removes those that labels or the catalog's layout explain, and keeps one
// finding for each pair of entries (settle.go).
package rules

import (
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// A Definition describes a rule, and holds its implementation.
type Definition struct {
	Name    finding.Rule
	Summary string
	Fix     string
	Level   corpus.Level // the default level of its most severe findings
	// IsAboutContent is true if the same files can have several findings of the rule.
	IsAboutContent bool
	// IsAboutPair is true if the rule says that entries overlap, and not only that they share a part.
	// A pair gets one such finding.
	IsAboutPair bool

	// IsAboutNames is true if the rule applies even to mirrors and pointers, which other rules
	// skip.
	IsAboutNames bool
	// IsEstimate is true if the rule only estimates overlap, so that all its notes are leads.
	IsEstimate bool
	// find returns the rule's draft findings. It must not modify the pass.
	find func(*Pass) []finding.Finding
	// detail, if set, adds evidence to the findings that are kept. Use it for evidence that is
	// expensive to compute.
	detail func(*Pass, []finding.Finding)
}

// All lists the rules. Help, the documentation and SARIF output are generated from it. A pair of
// entries is reported only under its most severe finding, and on a tie the rule listed first wins.
var All = []*Definition{
	&labelledRule,
	&copyRule,
	&subsumedRule,
	&undeclaredRule,
	&sameNameRule,
	&forkRule,
	&sameTriggerRule,
	&sameJobRule,
	&deadRedirectRule,
	&familyRule,
	&sharedFileRule,
	&passageRule,
	&sharedTriggerRule,
	&similarRule,
	&exactDuplicateRule,
	&coveredRule,
	&outlineRule,
	&repeatedStepsRule,
	&sameStepsRule,
	&titleOverlapRule,
}

// Names lists the rules in order.
func Names() []finding.Rule {
	return lists.Map(All, func(rule *Definition) finding.Rule { return rule.Name })
}

// SaysOverlap reports whether a finding says that its entries overlap: it is an error, a warning or a
// lead about a pair.
func SaysOverlap(f finding.Finding) bool {
	return Named(f.Rule).IsAboutPair && (f.Level != corpus.Note || f.IsLead)
}

// Order returns the position of a rule in All, or -1 if there is no such rule.
func Order(name finding.Rule) int {
	return slices.IndexFunc(All, func(rule *Definition) bool { return rule.Name == name })
}

// Named returns the rule called name, or an empty definition if there is none.
func Named(name finding.Rule) *Definition {
	if i := Order(name); i >= 0 {
		return All[i]
	}
	return &Definition{}
}

// CheckLevel returns an error if rule or level is unknown.
func CheckLevel(rule finding.Rule, level corpus.Level) error {
	if Order(rule) < 0 {
		return fmt.Errorf("levels: rule must be one of %v, not %q", Names(), rule)
	}
	if !slices.Contains([]corpus.Level{Off, corpus.Note, corpus.Warning, corpus.Error}, level) {
		return fmt.Errorf("levels: %s must be off, note, warning or error, not %q", rule, level)
	}
	return nil
}
