package detector

import (
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// The released types are declared here and converted, not aliased: apidiff counts a type that moves as a break.

// A Rule is a kind of finding.
type Rule string

// Names of rules. Rules lists them all.
const (
	Labelled       = Rule(rules.Labelled)
	Copy           = Rule(rules.Copy)
	Subsumed       = Rule(rules.Subsumed)
	Undeclared     = Rule(rules.Undeclared)
	SameName       = Rule(rules.SameName)
	Fork           = Rule(rules.Fork)
	SameTrigger    = Rule(rules.SameTrigger)
	SameJob        = Rule(rules.SameJob)
	SharedFile     = Rule(rules.SharedFile)
	Family         = Rule(rules.Family)
	Passage        = Rule(rules.Passage)
	Similar        = Rule(rules.Similar)
	ExactDuplicate = Rule(rules.ExactDuplicate)
	Covered        = Rule(rules.Covered)
	Outline        = Rule(rules.Outline)
	SameSteps      = Rule(rules.SameSteps)
	TitleOverlap   = Rule(rules.TitleOverlap)
)

// Rules lists the rules in order.
func Rules() []Rule {
	return each(rules.All, func(rule *rules.Definition) Rule { return Rule(rule.Name) })
}

// Summary says in one line what the rule finds.
func (r Rule) Summary() string { return rules.Named(string(r)).Summary }

// Fix says what to do about a finding.
func (r Rule) Fix() string { return rules.Named(string(r)).Fix }

// Level is the highest that the rule gives by default.
func (r Rule) Level() corpus.Level { return rules.Named(string(r)).Level }

// IsAboutPair reports whether the rule says that skills overlap, and not only that they share a part.
func (r Rule) IsAboutPair() bool { return rules.Named(string(r)).IsAboutPair }

// A Finding is one thing written twice.
type Finding struct {
	ID       string       `json:"id"` // the same on every run, and when lines move
	Rule     Rule         `json:"rule"`
	Level    corpus.Level `json:"level"`
	Score    float64      `json:"score"`
	Members  []Member     `json:"members"`
	Evidence []string     `json:"evidence"`
	Message  string       `json:"message"`
	Fix      string       `json:"fix"`

	made finding.Finding
}

// A Member is one skill or scenario of a finding.
type Member finding.Member

// Evidence is one thing that a finding rests on.
type Evidence = finding.Evidence

// Typed is the evidence, with what a renderer needs to know of each piece.
func (f Finding) Typed() []Evidence { return f.made.Evidence }

// IDWith returns an ID for which each path is spelt another way.
func (f Finding) IDWith(spell func(path string) string) string { return f.internal().IDWith(spell) }

// Between returns the places in Members of the two that the evidence is about.
func (f Finding) Between() [2]int { return f.internal().Compared() }

// SameFiles is equal, and not empty, for findings about the scenarios of files that are wholly the same.
func (f Finding) SameFiles() string { return f.made.SameFiles }

func exported(f finding.Finding) Finding {
	members := each(f.Members, func(m finding.Member) Member { return Member(m) })
	f.Members = nil
	return Finding{f.ID, Rule(f.Rule), f.Level, finding.Round(f.Score), members, finding.Texts(f.Evidence), f.Message, f.Fix, f}
}

// internal takes what a mutant may have changed from the exported fields.
func (f Finding) internal() finding.Finding {
	f.made.Rule, f.made.Level = string(f.Rule), f.Level
	f.made.Members = each(f.Members, func(m Member) finding.Member { return finding.Member(m) })
	return f.made
}

// each converts a list. The result is never nil.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
