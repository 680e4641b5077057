package rules

import (
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Copy is the name of the rule.
const Copy = "copy"

var copyRule = Definition{
	Name:        Copy,
	Summary:     "One skill's text stands in another",
	Fix:         "Keep one and delete the others. If they must differ, keep only the difference, and refer to the original.",
	Level:       corpus.Error,
	IsAboutPair: true,
	Find:        (*Pass).findCopies,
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
		if len(skills) > 2 && len(p.distinct) > 0 {
			skills = p.withoutDecided(skills)
		}
		if len(skills) > 1 && !p.AreMirrors(skills...) {
			findings = append(findings, p.copyFinding(skills, weakest[set]))
		}
	}
	for _, link := range g.Parts {
		if setOf[link.A] != setOf[link.B] && !p.AreMirrors(link.A, link.B) {
			findings = append(findings, p.partFinding(link))
		}
	}
	return findings
}

// withoutDecided leaves out each skill that a person has labelled distinct from all the others.
func (p *Pass) withoutDecided(skills []int) []int {
	return slices.DeleteFunc(slices.Clone(skills), func(s int) bool {
		return !slices.ContainsFunc(skills, func(other int) bool { return other != s && !p.distinct[p.keyOf(s, other)] })
	})
}

func (p *Pass) copyFinding(skills []int, weakest prose.Link) finding.Finding {
	message := fmt.Sprintf("%s and %s are copies", p.Skills[skills[0]].Name, p.Skills[skills[1]].Name)
	if len(skills) > 2 {
		message = fmt.Sprintf("%d skills are copies", len(skills))
	}
	return finding.Finding{
		Between: p.members(min(weakest.A, weakest.B), max(weakest.A, weakest.B)),
		Skills:  skills, Level: blockingIf(p.AnyAuthored(skills...)), Score: weakest.Containment(),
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
	f.Message = fmt.Sprintf("the text of %s is a part of %s", p.Skills[part].Name, p.Skills[whole].Name)
	f.Fix = "Where one is a part of another, keep the whole: either delete the part, or have the whole refer to it instead."
	return f
}
