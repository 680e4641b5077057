package rules

import (
	"fmt"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Copy is the name of the rule.
const Copy = "copy"

var copyRule = Definition{
	Name:    Copy,
	Summary: "One skill's text stands in another",
	Fix:     "Keep one and delete the others. If they must differ, keep only the difference, and refer to the original.",
	Level:   corpus.Error,
	Find:    (*Pass).findCopies,
}

func (p *Pass) findCopies() (findings []finding.Finding) {
	linksOf := map[int][]prose.Link{}
	for _, link := range p.Grouping().Copies {
		if len(p.Texts[link.A].Body) > len(p.Texts[link.B].Body) {
			link.A, link.B = link.B, link.A
		}
		linksOf[link.A] = append(linksOf[link.A], link)
	}
	for _, skills := range p.Config.Groups(len(p.Skills), p.Grouping().Copies) {
		if len(skills) < 2 || p.AreMirrors(skills...) {
			continue
		}
		weakest := prose.Link{Shared: 2, Shorter: 1}
		var parts []string
		for _, s := range skills {
			for _, link := range linksOf[s] {
				// Deleting all but one is bad advice where a short text stands in longer ones.
				if 2*len(p.Texts[link.A].Body) < len(p.Texts[link.B].Body) {
					parts = append(parts, p.Skills[link.A].Name+" is only a part of "+p.Skills[link.B].Name)
				}
				if link.Containment() < weakest.Containment() {
					weakest = link
				}
			}
		}
		a, b := &p.Skills[min(weakest.A, weakest.B)], &p.Skills[max(weakest.A, weakest.B)]
		message := fmt.Sprintf("%s and %s are copies", a.Name, b.Name)
		if len(skills) > 2 {
			message = fmt.Sprintf("%d skills are copies", len(skills))
		}
		findings = append(findings, finding.Finding{
			Level: BlockingIf(p.AnyAuthored(skills...)), Score: weakest.Containment(), Members: p.members(skills...),
			Evidence: finding.Items(append([]string{fmt.Sprintf("%d of %d five-word runs shared", weakest.Shared, weakest.Shorter)}, parts...)...),
			Message:  message,
			Weight:   float64(len(skills)) + weakest.Containment(),
		})
	}
	return findings
}
