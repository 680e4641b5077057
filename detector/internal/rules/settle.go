package rules

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
)

// A pairKey identifies the pair that a finding is about, so that only one finding is kept for each
// pair. A skill with its copies and mirrors forms a group that counts as one, so low and high are
// normally the numbers of two groups. For a pair within one group they number something smaller,
// and depth says what.
type pairKey struct{ depth, low, high int }

// These are the values of pairKey.depth. They say what low and high identify: two groups; two sets
// of copies within a group; two entries within a set of copies; a whole set of copies (low only);
// or, for labels, the originals of two entries within a set of copies.
const (
	twoGroups = iota
	twoSets
	twoEntries
	wholeSet
	twoNames // for labels; the depth is twoNames plus the index of the set of copies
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

// decidedAs returns the key under which a label about entries a and b is stored. Pairs with the
// same key share the label, so it also applies to copies and mirrors of a and b. If a and b are
// copies of each other, it extends only to their mirrors within that set of copies.
func (p *Pass) decidedAs(a, b int) pairKey {
	key := p.keyOf(a, b)
	if left, right := p.Entries[a].Original, p.Entries[b].Original; key.depth == twoEntries && left != right {
		return pairKey{twoNames + p.Grouping().CopyOf[a], min(left, right), max(left, right)}
	}
	return key
}

// subjectOf returns the key of the pair, or set of copies, that f is about. It returns false if f
// is about neither, and so cannot replace another finding or be replaced by one.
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

// settle keeps only the most severe finding for each pair of entries, by setting the level of the
// others to Off. On a tie, the rule that is earlier in All wins. A finding about a shared passage
// or file can be turned off in this way, but never turns off another. found[i] holds the findings
// of All[i].
func (p *Pass) settle(found [][]finding.Finding) {
	compare := func(a, b *finding.Finding) int {
		return cmp.Or(a.Level.Compare(b.Level), lists.TrueFirst(!p.isAside(a), !p.isAside(b)), Order(a.Rule)-Order(b.Rule))
	}
	best := map[pairKey]*finding.Finding{}
	for rule, findings := range found {
		for i := range findings {
			if key, competes := p.subjectOf(&findings[i]); competes && All[rule].IsAboutPair && (best[key] == nil || compare(&findings[i], best[key]) < 0) {
				best[key] = &findings[i]
			}
		}
	}
	for _, findings := range found {
		for i := range findings {
			f := &findings[i]
			if key, competes := p.subjectOf(f); competes && best[key] != nil && best[key] != f && compare(f, best[key]) >= 0 {
				f.Level = Off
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
