package rules

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// Run applies the chosen rules, and returns their findings: errors first, then by rule and weight.
func (p *Pass) Run(isChosen func(*Definition) bool) []finding.Finding {
	findings := []finding.Finding{}
	for _, rule := range All {
		if isChosen(rule) {
			for _, draft := range rule.Find(p) {
				findings = append(findings, rule.finish(draft))
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b finding.Finding) int {
		if a.Level != b.Level || a.Rule != b.Rule {
			return cmp.Or(a.Level.Compare(b.Level), Order(a.Rule)-Order(b.Rule))
		}
		return cmp.Compare(b.Weight, a.Weight)
	})
	return findings
}

// finish fills in what follows from the rule and the members.
func (rule *Definition) finish(f finding.Finding) finding.Finding {
	f.Rule, f.Level, f.Fix = rule.Name, cmp.Or(f.Level, rule.Level), cmp.Or(f.Fix, rule.Fix)
	f.Weight, f.PlainLevel = cmp.Or(f.Weight, f.Score), cmp.Or(f.PlainLevel, f.Level)
	identity := ""
	if rule.IsAboutContent {
		identity = f.Content
	}
	f.ID = finding.ID(rule.Name, identity, f.Members)
	return f
}
