package detector

import (
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

type (
	// A Finding is one thing written twice.
	Finding = finding.Finding
	// A Member is one entry or scenario of a finding.
	Member = finding.Member
	// A Rule is the name of a kind of finding.
	Rule = finding.Rule
	// A Definition says what a rule finds, and what to do about it.
	Definition = rules.Definition
)

// The rules that other packages ask for by name. Rules lists them all.
const (
	Copy           = rules.Copy
	Subsumed       = rules.Subsumed
	Undeclared     = rules.Undeclared
	Similar        = rules.Similar
	Fork           = rules.Fork
	SameName       = rules.SameName
	Labelled       = rules.Labelled
	ExactDuplicate = rules.ExactDuplicate
)

// Rules lists the rules in order.
func Rules() []*Definition { return slices.Clone(rules.All) }

// Define returns a rule's definition, which is empty if there is no such rule.
func Define(rule Rule) *Definition { return rules.Named(rule) }
