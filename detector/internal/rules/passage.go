package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Passage is the name of the rule.
const Passage finding.Rule = "passage"

var passageRule = Definition{
	Name:           Passage,
	Summary:        "One block of text is kept in several skills",
	Fix:            "If the skills are installed together, move the block to one file that each refers to. If each ships alone, generate it from one source.",
	Level:          corpus.Note,
	IsAboutContent: true,
	find:           (*Pass).findPassages,
}

func (p *Pass) findPassages() (findings []finding.Finding) {
	families := p.Families()
	pick := func(passage prose.Passage) prose.Passage {
		if a := passage[0].Body; a == passage[1].Body {
			if g := p.Grouping(); g.Groups[g.GroupOf[a]][0] != a {
				return nil // Report a repeat within one body only for the first of its copies.
			}
			return passage
		}
		passage = withoutTemplates(passage, families.TemplateOf)
		if len(passage) == 2 && p.AreNamesakes(passage[0].Body, passage[1].Body) {
			return nil
		}
		return passage
	}
	findings = lists.Map(p.Shingles().Passages(families.SetOf, pick), p.passageFinding)
	for _, group := range p.Grouping().Groups {
		for _, repeat := range p.Entries[group[0]].Repeats {
			findings = append(findings, p.repeatInBundle(group[0], repeat))
		}
	}
	for rank := range findings {
		findings[rank].Weight = -float64(rank + 1)
	}
	return findings
}

// repeatInBundle returns the finding for a block of text that skill s has both in its body and in
// one of its bundled files.
func (p *Pass) repeatInBundle(s int, repeat prose.Repeat) finding.Finding {
	f := p.passageFinding(prose.Passage{{Body: s, Span: repeat.Span}, {Body: s, Span: repeat.Span}})
	f.Members[1].SetSeenAt(repeat.Path, repeat.Line)
	name := strings.TrimPrefix(repeat.Path, p.Entries[s].ID+"/")
	f.Content = finding.Digest(f.Content, name)
	f.Message = fmt.Sprintf("a block of %d words is both in the body of %s and in its %s", repeat.End-repeat.Start, p.Entries[s].Name, name)
	return f
}

func (p *Pass) passageFinding(passage prose.Passage) finding.Finding {
	first := passage[0]
	skills := lists.Map(passage, func(place prose.Keeper) int { return place.Body })
	shortest := slices.Min(lists.Map(skills, func(s int) int { return len(p.Texts[s].Body) }))
	members := p.members(skills...)
	for i, place := range passage {
		members[i].Line, members[i].EndLine = p.Texts[place.Body].Line(place.Start), p.Texts[place.Body].Line(place.End-1)
	}
	f := finding.Finding{
		Entries: skills,
		Score:   min(1, float64(passage.Words())/float64(shortest)), Members: members,
		Evidence: finding.Items(p.quote(first.Body, p.Texts[first.Body].NextLineStart(first.Span))),
		Message:  fmt.Sprintf("a block of %d words is kept in %s", passage.Words(), p.Counted(skills)),
		Content:  finding.Digest(p.Words.Strings(p.Texts[first.Body].Body[first.Start:first.End])...),
	}
	if skills[0] == skills[1] {
		f.Message = fmt.Sprintf("a block of %d words occurs twice in %s", passage.Words(), p.Entries[first.Body].Name)
		f.Fix = "Where a block occurs twice in one skill, keep it once, and refer to that place."
	}
	return f
}

// withoutTemplates returns passage without the occurrences that a template explains: those in
// index.MinFamily or more skills that come from the same template. templateOf gives the ID of each
// skill's template, or 0 if it has none.
func withoutTemplates(passage prose.Passage, templateOf []int) prose.Passage {
	members := lists.Counts(lists.Map(passage, func(place prose.Keeper) int { return templateOf[place.Body] }))
	return lists.Filter(passage, func(place prose.Keeper) bool {
		return templateOf[place.Body] == 0 || members[templateOf[place.Body]] < index.MinFamily
	})
}
