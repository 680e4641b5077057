package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
)

// Family is the name of the rule.
const Family finding.Rule = "family"

var familyRule = Definition{
	Name:    Family,
	Summary: "Three or more skills come from one template or one boilerplate",
	Fix:     "Keep the common part in one place, or generate it, so that a correction reaches every member.",
	Level:   corpus.Note,
	find:    (*Pass).findFamilies,
}

func (p *Pass) findFamilies() (findings []finding.Finding) {
	families := p.Families()
	for _, skills := range families.All {
		templated, share := 0, 0.0
		for _, s := range skills {
			if families.TemplateOf[s] != 0 {
				templated, share = templated+1, share+families.Share[p.Grouping().GroupOf[s]]
			}
		}
		actions, actionShare := p.commonActions(skills)
		draft := finding.Finding{Entries: skills, Evidence: finding.Items(actions...), Weight: float64(len(skills))}
		if 2*templated >= len(skills) {
			draft.Score = share / float64(templated)
			draft.Message = fmt.Sprintf("%s come from one template, which makes up %.0f%% of a body", p.Counted(skills), 100*draft.Score)
			draft.Evidence = append(finding.Items(p.quote(skills[0], p.commonStart(skills[0], skills[len(skills)-1]))), draft.Evidence...)
		} else {
			draft.Score = actionShare
			draft.Message = fmt.Sprintf("%s run the same common actions, which make up %.0f%% of what they do", p.Counted(skills), 100*actionShare)
		}
		findings = append(findings, draft)
	}
	return findings
}

// commonActions returns the actions that a third of a family has, commonest
// first, and their share of all its actions.
func (p *Pass) commonActions(skills []int) ([]string, float64) {
	holders, total := map[uint32]int{}, 0
	for _, s := range skills {
		total += len(p.Signatures().Of[s])
		for _, id := range p.Signatures().Of[s] {
			holders[id]++
		}
	}
	maps.DeleteFunc(holders, func(_ uint32, n int) bool { return n < max(index.MinFamily, len(skills)/3) })
	common := 0
	for _, n := range holders {
		common += n
	}
	ids := slices.SortedFunc(maps.Keys(holders), func(a, b uint32) int {
		return cmp.Or(holders[b]-holders[a], cmp.Compare(p.Actions.String(a), p.Actions.String(b)))
	})
	return p.Actions.Strings(ids), float64(common) / float64(max(1, total))
}

// commonStart returns the position of the first run of quotedWords words in the body of a that also
// occurs in the body of b, or 0 if there is none.
func (p *Pass) commonStart(a, b int) int {
	theirs := map[[quotedWords]uint32]bool{}
	for body := p.Texts[b].Body; len(body) >= quotedWords; body = body[1:] {
		theirs[[quotedWords]uint32(body)] = true
	}
	for start, body := 0, p.Texts[a].Body; start+quotedWords <= len(body); start++ {
		if theirs[[quotedWords]uint32(body[start:])] {
			return start
		}
	}
	return 0
}
