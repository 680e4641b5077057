package rules

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// Run applies the chosen rules, or all if isChosen is nil. It returns their findings by rule and weight.
// Every verdict of the gate, of explain and of a look-up comes from here.
func (p *Pass) Run(isChosen func(*Definition) bool) []finding.Finding {
	found := make([][]finding.Finding, len(All))
	for i, rule := range All {
		if isChosen == nil || isChosen(rule) {
			drafts := rule.find(p)
			parallel.For(len(drafts), func(j int) { drafts[j] = p.finish(rule, drafts[j]) })
			found[i] = slices.DeleteFunc(drafts, func(f finding.Finding) bool {
				return f.Level == Off || !p.Owns(f.Entries...) || p.isDecided(f) || p.isAlikeByDesign(rule, f)
			})
		}
	}
	p.settle(found)
	for i, rule := range All {
		if rule.detail != nil && len(found[i]) > 0 {
			rule.detail(p, found[i])
		}
		p.addLikelihoods(found[i])
		slices.SortStableFunc(found[i], func(a, b finding.Finding) int { return cmp.Compare(b.Weight, a.Weight) })
	}
	return slices.Concat(found...)
}

// Sort puts errors first, and then goes by rule. It keeps the order within a rule.
func Sort(findings []finding.Finding) {
	slices.SortStableFunc(findings, func(a, b finding.Finding) int {
		if a.Level == b.Level && a.Rule == b.Rule {
			return 0
		}
		return cmp.Or(a.Level.Compare(b.Level), Order(a.Rule)-Order(b.Rule))
	})
}

// finish fills in what follows from the rule, the members and the settings.
func (p *Pass) finish(rule *Definition, f finding.Finding) finding.Finding {
	f.Rule, f.Pool = rule.Name, p.Pool
	f.Fix = cmp.Or(f.Fix, rule.Fix)
	f.Weight = cmp.Or(f.Weight, f.Score)
	f.Score = finding.Round(f.Score)
	if f.Members == nil {
		f.Members = p.members(f.Entries...)
	}
	f.Members = append(f.Members, p.members(f.Copies...)...)
	for i, member := range f.Members {
		f.Members[i].SetAside = member.SetAside || p.AsideFeatures[member.Path]
	}
	p.setLevel(rule, &f)
	if len(f.Entries) == 2 && f.Entries[0] != f.Entries[1] {
		for i, s := range f.Entries {
			f.Members[i].Description = p.Entries[s].Description
		}
		f.HandOff = string(p.HandOffPlace(f.Entries[0], f.Entries[1]))
	}
	if f.Between == nil && len(f.Members) > 2 {
		f.Between = slices.Clone(f.Members[:2])
	}
	if f.Evidence == nil {
		f.Evidence = []finding.Evidence{}
	}
	if rule.IsAboutContent {
		f.Identity = f.Content
	}
	f.ID = finding.ID(rule.Name, f.Identity, f.Members)
	return f
}

// isAlikeByDesign reports whether the catalog's layout explains a finding. That is so if its
// entries are a link and its target, mirrors of one entry, all pointers, or a pointer and the entry
// that it calls.
func (p *Pass) isAlikeByDesign(rule *Definition, f finding.Finding) bool {
	if len(f.Entries) < 2 || f.Entries[0] == f.Entries[1] {
		return false
	}
	a, b, isPair := f.Entries[0], f.Entries[1], len(f.Entries) == 2
	if isPair && (p.Entries[a].Files.Target == p.Entries[b].Path || p.Entries[b].Files.Target == p.Entries[a].Path) {
		return true
	}
	if rule.IsAboutNames {
		return false
	}
	calls := func(from, to int) bool {
		return p.Entries[from].IsPointer && (p.Names(from, to) || p.Entries[from].Callee == p.Entries[to].Name)
	}
	areAllPointers := lists.All(f.Entries, func(s int) bool { return p.Entries[s].IsPointer })
	return !p.hasTwoOriginals(f.Entries) || areAllPointers || isPair && (calls(a, b) || calls(b, a))
}

// addLikelihoods sets the likelihood of each lead that lacks one, so that leads from all rules can
// be ranked together.
func (p *Pass) addLikelihoods(findings []finding.Finding) {
	for i := range findings {
		if f := &findings[i]; f.IsLead && f.Likelihood == 0 && len(f.Entries) > 1 {
			pair, _ := p.comparer().Compare(f.Entries[0], f.Entries[1])
			f.Likelihood = pair.Likelihood
		}
	}
}
