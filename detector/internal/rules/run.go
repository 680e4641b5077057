package rules

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// Off is the level of a rule that reports nothing.
const Off corpus.Level = "off"

// Run applies the chosen rules, and returns their findings: errors first, then by rule and weight.
func (p *Pass) Run(isChosen func(*Definition) bool) []finding.Finding {
	findings := []finding.Finding{}
	for _, rule := range All {
		if !isChosen(rule) {
			continue
		}
		p.level = p.LevelOf(rule.Name)
		found := rule.Find(p)
		parallel.For(len(found), func(i int) { found[i] = p.finish(rule, found[i]) })
		findings = slices.Grow(findings, len(found))
		for _, f := range found {
			if f.Level != Off && !p.isDecided(f) && (!rule.IsAboutPair || p.claim(f)) {
				findings = append(findings, f)
			}
		}
	}
	findings = slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return len(f.Skills) == 2 && Named(f.Rule).IsAboutPair && p.claims[p.keyOf(f.Skills[0], f.Skills[1])].id != f.ID
	})
	slices.SortStableFunc(findings, func(a, b finding.Finding) int {
		if a.Level != b.Level || a.Rule != b.Rule {
			return cmp.Or(a.Level.Compare(b.Level), Order(a.Rule)-Order(b.Rule))
		}
		return cmp.Compare(b.Weight, a.Weight)
	})
	return findings
}

// finish fills in what follows from the rule, the members and the settings.
func (p *Pass) finish(rule *Definition, f finding.Finding) finding.Finding {
	f.Rule, f.Level, f.Fix = rule.Name, cmp.Or(f.Level, rule.Level), cmp.Or(f.Fix, rule.Fix)
	f.Weight, f.PlainLevel = cmp.Or(f.Weight, f.Score), cmp.Or(f.PlainLevel, f.Level)
	if f.Members == nil {
		f.Members = p.members(slices.Concat(f.Skills, f.Copies)...)
	}
	if len(f.Skills) == 2 && f.Skills[0] != f.Skills[1] {
		f.Members[0].Description, f.Members[1].Description = p.Skills[f.Skills[0]].Description, p.Skills[f.Skills[1]].Description
	}
	if p.level != rule.Level && (f.Level == rule.Level || f.PlainLevel == rule.Level) {
		f.Level = p.level
	}
	if f.Level == corpus.Error && f.Skills != nil {
		f.Level = blockingIf(p.AnyAuthored(f.Skills...))
	}
	if f.Between == nil && len(f.Members) > 2 {
		f.Between = slices.Clone(f.Members[:2])
	}
	if rule.IsAboutContent {
		f.Identity = f.Content
	}
	f.ID = finding.ID(rule.Name, f.Identity, f.Members)
	return f
}

// A pairKey is two groups; within one, two sets of copies; and within one of those, two skills.
type pairKey struct{ depth, low, high int }

func (p *Pass) keyOf(a, b int) pairKey {
	g := p.Grouping()
	for depth, of := range [][]int{g.GroupOf, g.CopyOf} {
		if of[a] != of[b] {
			return pairKey{depth, min(of[a], of[b]), max(of[a], of[b])}
		}
	}
	return pairKey{2, min(a, b), max(a, b)}
}

// A claim is the finding that a pair is reported under so far.
type claim struct {
	id    string
	level corpus.Level
}

// claim reports whether a finding is the most severe one yet about its pair.
func (p *Pass) claim(f finding.Finding) bool {
	if len(f.Skills) != 2 {
		return true
	}
	key := p.keyOf(f.Skills[0], f.Skills[1])
	if earlier, exists := p.claims[key]; exists && earlier.level.Compare(f.Level) <= 0 {
		return false
	}
	p.claims[key] = claim{f.ID, f.Level}
	return true
}

// isReported reports whether an earlier rule has a pair, at a level that the present rule cannot pass.
func (p *Pass) isReported(a, b int) bool {
	earlier, exists := p.claims[p.keyOf(a, b)]
	return exists && earlier.level.Compare(p.level) <= 0
}

// isDecided reports whether every pair of a finding is labelled distinct. A skill's text may sway a judge, so its word clears no error.
func (p *Pass) isDecided(f finding.Finding) bool {
	if len(p.distinct) == 0 || len(f.Skills) < 2 {
		return false
	}
	for i, a := range f.Skills {
		for _, b := range f.Skills[:i] {
			if byPerson, isDistinct := p.distinct[p.keyOf(a, b)]; !isDistinct || !byPerson && f.Level == corpus.Error {
				return false
			}
		}
	}
	return true
}
