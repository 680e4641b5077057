package rules

import (
	"fmt"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/prose"
)

// This file has the helpers for the rules that start from pairs with similar wording.

// closePairs returns the pairs with similar wording for which the function passes returns true. Of
// pairs that differ only in which copy or mirror of a skill they have, it returns the one likeliest
// to be a duplicate. It also tests one pair from within each set of copies.
func (p *Pass) closePairs(passes func(likelihood.Pair) bool) []likelihood.Pair {
	// A pair with an entry that is set aside, such as test data, gets only a note. So it must not
	// displace a pair of real entries.
	type slot struct {
		pairKey
		isAside bool
	}
	pairs := lists.UniqueBy(lists.Filter(p.Space.Close(), passes), func(pair likelihood.Pair) slot {
		return slot{p.keyOf(pair.A, pair.B), p.IsAside(pair.A, pair.B)}
	})
	for _, copies := range p.copyPairs() {
		if pair, _ := p.comparer().Compare(copies[0].a, copies[0].b); passes(pair) {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// addSharedWords sets the evidence of each finding to the words that contribute most to its pair's
// similarity.
func (p *Pass) addSharedWords(findings []finding.Finding) {
	parallel.Workers(len(findings), func() func(int) {
		comparer := p.Wording().Comparer()
		return func(i int) {
			a, b := findings[i].Entries[0], findings[i].Entries[1]
			_, words := comparer.Compare(a, b)
			findings[i].Evidence = finding.Items(p.Readable(words, a, b)...)
		}
	})
}

func sharedRuns(link prose.Link) string {
	return fmt.Sprintf("%d of %d five-word runs shared", link.Shared, link.Shorter)
}

// maxListedCopies limits how many of a skill's copies are listed in a finding about that skill.
const maxListedCopies = 12

// about returns a draft finding about a similar pair. The copies of each entry are added as
// members, since the finding applies to them too.
func (p *Pass) about(pair likelihood.Pair, score float64, message string) finding.Finding {
	f := finding.Finding{Entries: []int{pair.A, pair.B}, Score: score, Message: message, Likelihood: pair.Likelihood}
	g := p.Grouping()
	if g.CopyOf[pair.A] == g.CopyOf[pair.B] {
		return p.ofCopies(f)
	}
	for _, s := range f.Entries {
		copies := g.Groups[g.GroupOf[s]]
		if g.GroupOf[pair.A] == g.GroupOf[pair.B] {
			copies = g.Copies[g.CopyOf[s]]
		}
		copies, _ = lists.First(copies, maxListedCopies)
		f.Copies = append(f.Copies, lists.Filter(copies, func(other int) bool { return other != s })...)
	}
	return f
}

// whereHandedOff returns a clause to append to a finding's message, which says whether one of entries
// a and b names the other in its description or only elsewhere. It returns "" if neither names the
// other.
func (p *Pass) whereHandedOff(a, b int) string {
	switch p.HandOffPlace(a, b) {
	case index.InDescription:
		return "; one names the other in its description"
	case index.PastCut:
		return fmt.Sprintf("; one names the other, but only past the %d characters that an agent sees of a description", p.Config.DescriptionCut)
	case index.InBody:
		return "; one names the other, but not in a description, which is what an agent picks by"
	default:
		return ""
	}
}

// competing wraps the predicate passes so that it also requires that an agent can pick both entries
// of the pair on its own.
func (p *Pass) competing(passes func(likelihood.Pair) bool) func(likelihood.Pair) bool {
	return func(pair likelihood.Pair) bool { return passes(pair) && p.CanCompete(pair.A, pair.B) }
}
