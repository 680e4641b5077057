package rules

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// A pairKey is what a finding is about. Copies and mirrors count as one, so that is two groups if it can be;
// within one group, two sets of copies; and within one of those, two entries or the whole set.
type pairKey struct{ depth, low, high int }

// The depths of a pairKey.
const (
	twoGroups = iota
	twoSets
	twoEntries
	wholeSet
	twoNames // and on: one for each set
)

func (p *Pass) keyOf(a, b int) pairKey {
	g := p.Grouping()
	for depth, of := range [...][]int{twoGroups: g.GroupOf, twoSets: g.CopyOf} {
		if of[a] != of[b] {
			return pairKey{depth, min(of[a], of[b]), max(of[a], of[b])}
		}
	}
	return pairKey{twoEntries, min(a, b), max(a, b)}
}

// decidedAs is keyOf for labels. Within a set of copies, a label about two entries is about their mirrors too.
func (p *Pass) decidedAs(a, b int) pairKey {
	key := p.keyOf(a, b)
	if left, right := p.Entries[a].Original, p.Entries[b].Original; key.depth == twoEntries && left != right {
		return pairKey{twoNames + p.Grouping().CopyOf[a], min(left, right), max(left, right)}
	}
	return key
}

// subjectOf returns false for a finding that competes with no other.
func (p *Pass) subjectOf(f *finding.Finding) (pairKey, bool) {
	switch {
	case f.IsOfCopies && len(f.Members) > 2:
		return pairKey{depth: wholeSet, low: p.Grouping().CopyOf[f.Entries[0]]}, true
	case len(f.Entries) == 2:
		return p.keyOf(f.Entries[0], f.Entries[1]), true
	default:
		return pairKey{}, false
	}
}

// settle leaves each pair its most severe finding; a tie goes to the earlier rule. A shared passage or
// file gives way to that finding in the same manner, and never takes its place. found is by rule.
func (p *Pass) settle(found [][]finding.Finding) {
	type claim struct {
		level       corpus.Level
		isAside     int // 1 if it is, so that it comes after a live note
		rule, place int
	}
	compare := func(a, b claim) int {
		return cmp.Or(a.level.Compare(b.level), a.isAside-b.isAside, a.rule-b.rule, a.place-b.place)
	}
	claimOf := func(f *finding.Finding, rule, place int) claim {
		c := claim{level: f.Level, rule: rule, place: place}
		if p.isAside(f) {
			c.isAside = 1
		}
		return c
	}
	best := map[pairKey]claim{}
	for rule, findings := range found {
		for i := 0; i < len(findings) && All[rule].IsAboutPair; i++ {
			key, competes := p.subjectOf(&findings[i])
			own := claimOf(&findings[i], rule, i)
			if other, exists := best[key]; competes && (!exists || compare(own, other) < 0) {
				best[key] = own
			}
		}
	}
	for rule, findings := range found {
		found[rule] = findings[:0]
		for i := range findings {
			key, competes := p.subjectOf(&findings[i])
			if other, exists := best[key]; !competes || !exists || compare(claimOf(&findings[i], rule, i), other) <= 0 {
				found[rule] = append(found[rule], findings[i])
			}
		}
	}
}

// IsAbout reports whether a finding has two entries as members, or the copies or mirrors that stand for them.
func (p *Pass) IsAbout(f finding.Finding, a, b int) bool {
	key, competes := p.subjectOf(&f)
	if f.Parts != nil {
		return slices.ContainsFunc(f.Parts, func(paths []string) bool {
			return slices.Contains(paths, p.Entries[a].Path) && slices.Contains(paths, p.Entries[b].Path)
		})
	}
	return f.Has(p.Entries[a].Path) && f.Has(p.Entries[b].Path) || competes && Named(f.Rule).IsAboutPair && key == p.keyOf(a, b)
}

// isDecided reports whether every pair of a finding is labelled distinct. A skill's text may sway a judge, so its word clears no error.
func (p *Pass) isDecided(f finding.Finding) bool {
	if len(p.distinct) == 0 || len(f.Entries) < 2 {
		return false
	}
	for i, a := range f.Entries {
		for _, b := range f.Entries[:i] {
			if byPerson, isDistinct := p.distinct[p.decidedAs(a, b)]; !isDistinct || !byPerson && f.Level == corpus.Error {
				return false
			}
		}
	}
	return true
}
