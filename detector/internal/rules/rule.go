// Package rules turns an index into findings. Each rule is a value in a file of
// its own, and knows no other rule.
package rules

import (
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// A Definition is all there is to a rule.
type Definition struct {
	Name    finding.Rule
	Summary string
	Fix     string
	Level   corpus.Level // the highest that it gives by default
	// IsAboutContent is true if the same files can have several findings of the rule.
	IsAboutContent bool
	// IsAboutPair is true if the rule says that entries overlap, and not only that they share a part.
	// A pair gets one such finding.
	IsAboutPair bool

	// IsAboutNames is true if the rule reports entries for what they are called, so that mirrors and pointers are no exception.
	IsAboutNames bool
	// IsEstimate is true if all the rule's notes are leads.
	IsEstimate bool
	// find changes nothing, and does not know what other rules have found.
	find func(*Pass) []finding.Finding
	// detail, if set, adds the evidence that is too costly for findings that may be dropped.
	detail func(*Pass, []finding.Finding)
}

// All is the list that help, the docs and SARIF are made from. A pair is reported once,
// under its most severe finding; a tie goes to the earlier rule.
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
	names := make([]finding.Rule, len(All))
	for i, rule := range All {
		names[i] = rule.Name
	}
	return names
}

// Order is a rule's place in the list, or -1.
func Order(name finding.Rule) int {
	return slices.IndexFunc(All, func(rule *Definition) bool { return rule.Name == name })
}

// Named returns an empty definition for a name that is no rule's.
func Named(name finding.Rule) *Definition {
	if i := Order(name); i >= 0 {
		return All[i]
	}
	return &Definition{}
}

// CheckLevel says why a rule cannot be set to a level.
func CheckLevel(rule finding.Rule, level corpus.Level) error {
	if Order(rule) < 0 {
		return fmt.Errorf("levels: rule must be one of %v, not %q", Names(), rule)
	}
	if !slices.Contains([]corpus.Level{Off, corpus.Note, corpus.Warning, corpus.Error}, level) {
		return fmt.Errorf("levels: %s must be off, note, warning or error, not %q", rule, level)
	}
	return nil
}
