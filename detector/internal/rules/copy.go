package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Copy is the name of the rule.
const Copy finding.Rule = "copy"

var copyRule = Definition{
	Name:        Copy,
	Summary:     "One skill's text is copied in another",
	Fix:         "If they do one job, carry over what only one has, then keep that one. If they must differ, keep the common text in one place.",
	Level:       corpus.Error,
	IsAboutPair: true,
	find:        (*Pass).findCopies,
}

func (p *Pass) findCopies() (findings []finding.Finding) {
	g := p.Grouping()
	links := lists.ByKey(g.Same, func(link prose.Link) int { return g.CopyOf[link.A] })
	for set, skills := range g.Copies {
		skills = p.withoutDecided(skills)
		if len(skills) > 1 {
			f := p.copyFinding(skills, slices.MinFunc(links[set], func(a, b prose.Link) int { return cmp.Compare(a.Containment(), b.Containment()) }))
			f.IsOfCopies = true
			findings = append(findings, f)
		}
	}
	return append(findings, p.findParts()...)
}

// findParts reports each body that is contained in a much longer one. A body that is contained in
// index.MinFamily or more is probably an unfilled template, and gets a single finding.
func (p *Pass) findParts() []finding.Finding {
	g := p.Grouping()
	liveCopy := func(s int) int {
		if p.IsAside(s) {
			return g.Copies[g.CopyOf[s]][0]
		}
		return s
	}
	var links []prose.Link // In each link, the body of A is contained in that of B.
	for _, link := range g.Parts {
		link.A, link.B = p.shorterFirst(link.A, link.B)
		link.A, link.B = liveCopy(link.A), liveCopy(link.B)
		if !p.AreOne(link.A, link.B) && !p.distinct[p.decidedAs(link.A, link.B)] {
			links = append(links, link)
		}
	}
	links = lists.UniqueBy(links, func(link prose.Link) entryPair { return entryPair{g.CopyOf[link.A], g.CopyOf[link.B]} })
	return lists.FlatMap(lists.SortedGroups(links, func(link prose.Link) int { return link.A }), func(ofPart []prose.Link) []finding.Finding {
		if len(ofPart) >= index.MinFamily {
			return []finding.Finding{p.templateFinding(ofPart)}
		}
		return lists.Map(ofPart, p.partFinding)
	})
}

// shorterFirst returns the entries a and b, the one whose body has fewer words first.
func (p *Pass) shorterFirst(a, b int) (shorter, longer int) {
	if len(p.Texts[a].Body) > len(p.Texts[b].Body) {
		return b, a
	}
	return a, b
}

// withoutDecided returns skills, a set of copies, without each skill that a person has labelled
// distinct from all the others, apart from its own mirrors. A set of two is returned unchanged.
func (p *Pass) withoutDecided(skills []int) []int {
	if len(skills) <= 2 || len(p.distinct) == 0 {
		return skills
	}
	return lists.Filter(skills, func(s int) bool {
		return slices.ContainsFunc(skills, func(other int) bool {
			return other != s && !p.distinct[p.decidedAs(s, other)] && !p.AreMirrors(s, other)
		})
	})
}

func (p *Pass) copyFinding(skills []int, weakest prose.Link) finding.Finding {
	return finding.Finding{
		Between: p.members(min(weakest.A, weakest.B), max(weakest.A, weakest.B)),
		Entries: skills, Score: weakest.Containment(),
		Evidence: finding.Items(sharedRuns(weakest)), Message: p.named(skills...) + " are copies", Weight: float64(len(skills)) + weakest.Containment(),
	}
}

// partFinding returns the finding for a body that is contained in a longer one. It has its own
// advice, because deleting either entry could lose something.
func (p *Pass) partFinding(link prose.Link) finding.Finding {
	f := p.copyFinding([]int{min(link.A, link.B), max(link.A, link.B)}, link)
	part, whole := p.DisplayNames(link.A, link.B)
	f.Message = fmt.Sprintf("the text of %s is a part of %s", part, whole)
	f.Fix = "Have the whole refer to the part instead of repeating it. Or, if the part has no use alone, carry over what only it has and delete it."
	return f
}

// templateFinding returns the finding for a skill whose text is contained in several others.
func (p *Pass) templateFinding(links []prose.Link) finding.Finding {
	slices.SortFunc(links, func(a, b prose.Link) int { return a.B - b.B })
	f := p.partFinding(links[0])
	part := links[0].A
	f.Entries = []int{part}
	for _, link := range links {
		f.Entries = append(f.Entries, link.B)
		f.Parts = append(f.Parts, p.Paths(min(part, link.B), max(part, link.B)))
	}
	f.Message = fmt.Sprintf("the text of %s is a part of %s", p.Entries[part].Name, p.Counted(f.Entries[1:]))
	f.Fix = "If the first is a template with nothing filled in, fill it in or delete it. If it is their common part, have the others refer to it."
	return f
}

// An entryPair holds the positions of two entries in Pass.Entries, with a < b.
type entryPair struct{ a, b int }

// pairCopies returns a few pairs from each set of copies, so that rules other than copy can judge
// the set too. Their findings are normally replaced by the copy rule's, and matter only if the
// setting "levels" has lowered that rule. Mirrors are left out, since only the same-name rule
// applies to them.
func (p *Pass) pairCopies() (sets [][]entryPair) {
	// A few pairs from each set suffice, because copies differ only in their bundled files and in
	// whether they are imported (written by another author).
	const mostPairs = 16
	for _, skills := range p.Grouping().Copies {
		skills = p.withoutDecided(skills)
		if len(skills) < 2 {
			continue
		}
		// If the set has an entry that is neither imported nor set aside, put it in every pair.
		// Otherwise the whole set could be taken for imported, and its finding could not be an
		// error.
		first := skills[max(0, slices.IndexFunc(skills, func(s int) bool { return p.AnyAuthored(s) && !p.IsAside(s) }))]
		partners := lists.Filter(skills, func(s int) bool { return !p.AreMirrors(first, s) && !p.distinct[p.decidedAs(first, s)] })
		partners, _ = lists.First(lists.UniqueBy(partners, func(s int) string { return fmt.Sprint(p.Entries[s].Actions) }), mostPairs)
		if partners != nil {
			sets = append(sets, lists.Map(partners, func(s int) entryPair { return entryPair{min(first, s), max(first, s)} }))
		}
	}
	return sets
}

// ofCopies takes a finding about two skills that are copies of one text, and returns it with the
// other copies of that text in f.Copies, so that one finding covers them all.
func (p *Pass) ofCopies(f finding.Finding) finding.Finding {
	g := p.Grouping()
	set := p.withoutDecided(g.Copies[g.CopyOf[f.Entries[0]]])
	f.Copies = lists.Filter(set, func(s int) bool { return !slices.Contains(f.Entries, s) })
	f.IsOfCopies = true
	return f
}
