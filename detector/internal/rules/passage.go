package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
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
				return nil // Report this once for the group, not for each copy.
			}
			return passage
		}
		passage = withoutTemplates(passage, families.TemplateOf)
		if len(passage) == 2 && p.AreNamesakes(passage[0].Body, passage[1].Body) {
			return nil
		}
		return passage
	}
	for rank, passage := range p.Shingles().Passages(families.SetOf, pick) {
		draft := p.passageFinding(passage)
		draft.Weight = -float64(rank + 1)
		findings = append(findings, draft)
	}
	for _, group := range p.Grouping().Groups {
		for _, repeat := range p.Entries[group[0]].Repeats {
			draft := p.repeatInBundle(group[0], repeat)
			draft.Weight = -float64(len(findings) + 1)
			findings = append(findings, draft)
		}
	}
	return findings
}

// repeatInBundle is about a block that a skill has both in its body and in one of its bundled files.
func (p *Pass) repeatInBundle(s int, repeat prose.Repeat) finding.Finding {
	f := p.passageFinding(prose.Passage{{Body: s, Span: repeat.Span}, {Body: s, Span: repeat.Span}})
	bundled := &f.Members[1]
	bundled.SeenPath = repeat.Path
	bundled.SeenLine = repeat.Line
	bundled.SeenAt = fmt.Sprintf("%s:%d", repeat.Path, repeat.Line)
	name := strings.TrimPrefix(repeat.Path, p.Entries[s].ID+"/")
	f.Content = finding.Digest(f.Content, name)
	f.Message = fmt.Sprintf("a block of %d words is both in the body of %s and in its %s", repeat.End-repeat.Start, p.Entries[s].Name, name)
	return f
}

func (p *Pass) passageFinding(passage prose.Passage) finding.Finding {
	first := passage[0]
	skills := make([]int, len(passage))
	members, shortest := make([]finding.Member, len(passage)), len(p.Texts[first.Body].Body)
	for i, place := range passage {
		text := &p.Texts[place.Body]
		skills[i], members[i] = place.Body, p.member(place.Body)
		members[i].Line, members[i].EndLine = text.Line(place.Start), text.Line(place.End-1)
		shortest = min(shortest, len(text.Body))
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

// withoutTemplates removes the members of a passage that got it from their family's template.
func withoutTemplates(passage prose.Passage, templateOf []int) prose.Passage {
	members := map[int]int{}
	for _, place := range passage {
		if template := templateOf[place.Body]; template != 0 {
			members[template]++
		}
	}
	return slices.DeleteFunc(passage, func(place prose.Keeper) bool { return members[templateOf[place.Body]] >= index.MinFamily })
}
