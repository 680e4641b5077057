package rules

import (
	"fmt"

	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/prose"
)

// What the rules for close pairs have in common.

// closePairs returns the likeliest pair that passes a test, for each two groups and for each set of copies.
func (p *Pass) closePairs(passes func(likelihood.Pair) bool) (pairs []likelihood.Pair) {
	// A pair that is set aside gets only a note, so it must not take the place of a live one.
	taken := map[bool]map[pairKey]bool{false: {}, true: {}}
	for _, pair := range p.Space.Close() {
		if key, isAside := p.keyOf(pair.A, pair.B), p.IsAside(pair.A, pair.B); passes(pair) && !taken[isAside][key] {
			taken[isAside][key] = true
			pairs = append(pairs, pair)
		}
	}
	for _, copies := range p.copyPairs() {
		if pair, _ := p.comparer().Compare(copies[0][0], copies[0][1]); passes(pair) {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// addSharedWords gives each finding about a pair the words that bring it closest.
func (p *Pass) addSharedWords(findings []finding.Finding) {
	parallel.Workers(len(findings), func() func(int) {
		comparer := p.Index.Space().Comparer()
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

// maxListedCopies keeps a skill with thousands of copies from filling each finding that it is in.
const maxListedCopies = 12

// about starts a finding about a close pair. What holds for a skill holds for its copies, so they are members too.
func (p *Pass) about(pair likelihood.Pair, score float64, message string) finding.Finding {
	f, g := finding.Finding{Entries: []int{pair.A, pair.B}, Score: score, Message: message, Likelihood: pair.Likelihood}, p.Grouping()
	if g.CopyOf[pair.A] == g.CopyOf[pair.B] {
		return p.ofCopies(f)
	}
	for _, s := range f.Entries {
		copies := g.Groups[g.GroupOf[s]]
		if g.GroupOf[pair.A] == g.GroupOf[pair.B] {
			copies = g.Copies[g.CopyOf[s]]
		}
		for _, other := range copies[:min(len(copies), maxListedCopies)] {
			if other != s {
				f.Copies = append(f.Copies, other)
			}
		}
	}
	return f
}

// whereHandedOff ends the message about a pair, if one names the other.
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

// competing narrows a test to the pairs of which an agent could pick either.
func (p *Pass) competing(passes func(likelihood.Pair) bool) func(likelihood.Pair) bool {
	return func(pair likelihood.Pair) bool { return passes(pair) && p.CanCompete(pair.A, pair.B) }
}
