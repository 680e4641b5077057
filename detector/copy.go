package detector

import (
	"fmt"

	"github.com/overlap-lint/overlap/detector/prose"
)

// copyPercent is how much of the shorter body must stand in the other.
const copyPercent = 90

func (x *Index) copyFindings() (findings []Finding) {
	linksOf := map[int][]prose.Link{}
	for _, link := range x.copies {
		if len(x.texts[link.A].Body) > len(x.texts[link.B].Body) {
			link.A, link.B = link.B, link.A
		}
		linksOf[link.A] = append(linksOf[link.A], link)
	}
	for _, skills := range x.gate.Stages.Groups(len(x.skills), x.copies) {
		if len(skills) < 2 || x.areMirrors(skills...) {
			continue
		}
		weakest := prose.Link{Shared: 2, Shorter: 1}
		var parts []string
		for _, s := range skills {
			for _, link := range linksOf[s] {
				// Deleting all but one is bad advice where a short text stands in longer ones.
				if 2*len(x.texts[link.A].Body) < len(x.texts[link.B].Body) {
					parts = append(parts, x.skills[link.A].name+" is only a part of "+x.skills[link.B].name)
				}
				if link.Containment() < weakest.Containment() {
					weakest = link
				}
			}
		}
		a, b := &x.skills[min(weakest.A, weakest.B)], &x.skills[max(weakest.A, weakest.B)]
		message := fmt.Sprintf("%s and %s are copies", a.name, b.name)
		if len(skills) > 2 {
			message = fmt.Sprintf("%d skills are copies", len(skills))
		}
		findings = append(findings, newFinding(Finding{
			Rule: Copy, Level: blockingIf(x.anyAuthored(skills...)), Score: weakest.Containment(), Members: x.members(skills),
			Evidence: append([]string{fmt.Sprintf("%d of %d five-word runs shared", weakest.Shared, weakest.Shorter)}, parts...),
			Message:  message,
			weight:   float64(len(skills)) + weakest.Containment(),
		}))
	}
	return findings
}
