package detector

import (
	"fmt"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/prose"
)

func (x *Index) passageFindings(k kinship, reported groupPairs) (findings []Finding) {
	pick := func(p prose.Passage) prose.Passage {
		p = k.withoutTemplates(p)
		if len(p) == 2 && (reported[x.pairOf(p[0].Body, p[1].Body)] || x.areNamesakes(p[0].Body, p[1].Body)) {
			return nil
		}
		return p
	}
	for rank, passage := range x.gate.Stages.Passages(x.shingles, k.clan, pick) {
		members, shortest := make([]Member, len(passage)), len(x.texts[passage[0].Body].Body)
		for i, keeper := range passage {
			text := &x.texts[keeper.Body]
			members[i] = x.member(keeper.Body)
			members[i].Line, members[i].EndLine = text.Line(keeper.Start), text.Line(keeper.End-1)
			shortest = min(shortest, len(text.Body))
		}
		first := passage[0]
		findings = append(findings, newFinding(Finding{
			Rule: Passage, Level: corpus.Note, Score: min(1, float64(passage.Words())/float64(shortest)), Members: members,
			Evidence: []string{x.quote(first.Body, x.texts[first.Body].NextLineStart(first.Span))},
			Message:  fmt.Sprintf("a block of %d words is kept in %d skills", passage.Words(), len(passage)),
			content:  digestOf(x.words.Strings(x.texts[first.Body].Body[first.Start:first.End])...),
			weight:   -float64(rank + 1),
		}))
	}
	return findings
}

// withoutTemplates drops the keepers that have the block from their family's template.
func (k kinship) withoutTemplates(p prose.Passage) prose.Passage {
	keepers := map[int]int{}
	for _, keeper := range p {
		if template := k.template[keeper.Body]; template != 0 {
			keepers[template]++
		}
	}
	return slices.DeleteFunc(p, func(keeper prose.Keeper) bool { return keepers[k.template[keeper.Body]] >= minFamily })
}

func (c *catalog) areNamesakes(a, b int) bool {
	return plainName(c.skills[a].name) == plainName(c.skills[b].name)
}

const quotedWords = 12

// quote gives a few words of a body, as they were compared.
func (c *catalog) quote(s, start int) string {
	body := c.texts[s].Body[start:]
	return `"` + strings.Join(c.words.Strings(body[:min(len(body), quotedWords)]), " ") + ` …"`
}
