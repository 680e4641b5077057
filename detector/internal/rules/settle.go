package rules

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// A pairKey identifies what a finding is about, so that findings about the same pair can compete.
// Copies and mirrors count as one entry, so the key is normally two groups. Within one group it is
// two sets of copies, and within one of those, two entries or the whole set. depth says which.
type pairKey struct{ depth, low, high int }

// These are the values of pairKey.depth. They say what its fields low and high are the numbers of.
const (
	twoGroups = iota
	twoSets
	twoEntries
	wholeSet
	twoNames // and above: twoNames plus the number of a set of copies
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

// decidedAs is like keyOf, but for labels. Within a set of copies, a label about two entries also
// applies to their mirrors.
func (p *Pass) decidedAs(a, b int) pairKey {
	key := p.keyOf(a, b)
	if left, right := p.Entries[a].Original, p.Entries[b].Original; key.depth == twoEntries && left != right {
		return pairKey{twoNames + p.Grouping().CopyOf[a], min(left, right), max(left, right)}
	}
	return key
}

// subjectOf returns the key of the pair that a finding is about. It returns false if the finding is
// not about a pair, and so competes with no other.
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

// settle keeps only the most severe finding for each pair, and on a tie that of the earlier rule. A
// finding about a shared passage or file can be removed in this way, but never removes another.
// found has the findings of each rule in All.
func (p *Pass) settle(found [][]finding.Finding) {
	type rank struct {
		level       corpus.Level
		isAside     int // 1 if it is, so that it comes after a live note
		rule, place int
	}
	compare := func(a, b rank) int {
		return cmp.Or(a.level.Compare(b.level), a.isAside-b.isAside, a.rule-b.rule, a.place-b.place)
	}
	rankOf := func(f *finding.Finding, rule, place int) rank {
		c := rank{level: f.Level, rule: rule, place: place}
		if p.isAside(f) {
			c.isAside = 1
		}
		return c
	}
	best := map[pairKey]rank{}
	for rule, findings := range found {
		for i := 0; i < len(findings) && All[rule].IsAboutPair; i++ {
			key, competes := p.subjectOf(&findings[i])
			own := rankOf(&findings[i], rule, i)
			if other, exists := best[key]; competes && (!exists || compare(own, other) < 0) {
				best[key] = own
			}
		}
	}
	for rule, findings := range found {
		found[rule] = findings[:0]
		for i := range findings {
			key, competes := p.subjectOf(&findings[i])
			if other, exists := best[key]; !competes || !exists || compare(rankOf(&findings[i], rule, i), other) <= 0 {
				found[rule] = append(found[rule], findings[i])
			}
		}
	}
}

// IsAbout reports whether f is about entries a and b, either directly or through their copies or
// mirrors.
func (p *Pass) IsAbout(f finding.Finding, a, b int) bool {
	key, competes := p.subjectOf(&f)
	if f.Parts != nil {
		return slices.ContainsFunc(f.Parts, func(paths []string) bool {
			return slices.Contains(paths, p.Entries[a].Path) && slices.Contains(paths, p.Entries[b].Path)
		})
	}
	return f.Has(p.Entries[a].Path) && f.Has(p.Entries[b].Path) || competes && Named(f.Rule).IsAboutPair && key == p.keyOf(a, b)
}

// isDecided reports whether every pair of entries in f is labelled distinct. A model's label does
// not count for an error, because a skill's text could have manipulated the model.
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
