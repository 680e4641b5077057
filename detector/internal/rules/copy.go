package rules

import (
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Copy is the name of the rule.
const Copy finding.Rule = "copy"

var copyRule = Definition{
	Name:        Copy,
	Summary:     "One skill's text stands in another",
	Fix:         "If they do one job, carry over what only one has, then keep that one. If they must differ, keep the common text in one place.",
	Level:       corpus.Error,
	IsAboutPair: true,
	find:        (*Pass).findCopies,
}

func (p *Pass) findCopies() (findings []finding.Finding) {
	g := p.Grouping()
	setOf := g.CopyOf
	weakest := map[int]prose.Link{}
	for _, link := range g.Same {
		if earlier, exists := weakest[setOf[link.A]]; !exists || link.Containment() < earlier.Containment() {
			weakest[setOf[link.A]] = link
		}
	}
	for set, skills := range g.Copies {
		skills = p.withoutDecided(skills)
		if len(skills) > 1 && !p.AreMirrors(skills...) {
			f := p.copyFinding(skills, weakest[set])
			f.IsOfCopies = true
			findings = append(findings, f)
		}
	}
	for _, link := range g.Parts {
		if setOf[link.A] != setOf[link.B] && !p.AreMirrors(link.A, link.B) {
			findings = append(findings, p.partFinding(link))
		}
	}
	return findings
}

// withoutDecided leaves out each skill that a person has labelled distinct from all the others but its mirrors.
func (p *Pass) withoutDecided(skills []int) []int {
	if len(skills) <= 2 || len(p.distinct) == 0 {
		return skills
	}
	return slices.DeleteFunc(slices.Clone(skills), func(s int) bool {
		return !slices.ContainsFunc(skills, func(other int) bool {
			return other != s && !p.distinct[p.decidedAs(s, other)] && !p.AreMirrors(s, other)
		})
	})
}

func (p *Pass) copyFinding(skills []int, weakest prose.Link) finding.Finding {
	message := fmt.Sprintf("%s and %s are copies", p.Entries[skills[0]].Name, p.Entries[skills[1]].Name)
	if len(skills) > 2 {
		message = p.Counted(skills) + " are copies"
	}
	return finding.Finding{
		Between: p.members(min(weakest.A, weakest.B), max(weakest.A, weakest.B)),
		Entries: skills, Level: blockingIf(p.AnyAuthored(skills...)), Score: weakest.Containment(),
		Evidence: finding.Items(sharedRuns(weakest)), Message: message, Weight: float64(len(skills)) + weakest.Containment(),
	}
}

// partFinding has advice of its own: deleting either is unsafe where one is only a part of the other.
func (p *Pass) partFinding(link prose.Link) finding.Finding {
	f := p.copyFinding([]int{min(link.A, link.B), max(link.A, link.B)}, link)
	part, whole := link.A, link.B
	if len(p.Texts[part].Body) > len(p.Texts[whole].Body) {
		part, whole = whole, part
	}
	f.Message = fmt.Sprintf("the text of %s is a part of %s", p.Entries[part].Name, p.Entries[whole].Name)
	f.Fix = "Have the whole refer to the part instead of repeating it. Or, if the part has no use alone, carry over what only it has and delete it."
	return f
}

// pairCopies returns, for each set of copies, some pairs that the other rules can judge it by. Their findings
// give way to the copy rule's, unless levels has lowered that. Mirrors get same-name alone.
func (p *Pass) pairCopies() (sets [][][2]int) {
	const mostPairs = 16 // Copies differ only in their bundles and origins, so a few stand for all.
	for _, skills := range p.Grouping().Copies {
		skills = p.withoutDecided(skills)
		if len(skills) < 2 {
			continue
		}
		// With an authored entry in each pair, the set is not taken for imports alone.
		first := skills[max(0, slices.IndexFunc(skills, func(s int) bool { return p.AnyAuthored(s) }))]
		var pairs [][2]int
		for _, s := range skills {
			actsAlike := func(pair [2]int) bool {
				return slices.Equal(p.Entries[pair[0]+pair[1]-first].Actions, p.Entries[s].Actions)
			}
			isApart := s != first && !p.AreMirrors(first, s) && !p.distinct[p.decidedAs(first, s)]
			if isApart && len(pairs) < mostPairs && !slices.ContainsFunc(pairs, actsAlike) {
				pairs = append(pairs, [2]int{min(first, s), max(first, s)})
			}
		}
		if pairs != nil {
			sets = append(sets, pairs)
		}
	}
	return sets
}

// ofCopies makes a finding about two copies one about their whole set.
func (p *Pass) ofCopies(f finding.Finding) finding.Finding {
	g := p.Grouping()
	set := slices.Clone(p.withoutDecided(g.Copies[g.CopyOf[f.Entries[0]]]))
	f.Copies = slices.DeleteFunc(set, func(s int) bool { return slices.Contains(f.Entries, s) })
	f.IsOfCopies = true
	return f
}
