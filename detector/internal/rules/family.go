package rules

import (
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
)

// Family is the rule that reports three or more skills that share a template or boilerplate.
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
		templated := lists.Filter(skills, func(s int) bool { return families.TemplateOf[s] != 0 })
		actions, actionShare := p.commonActions(skills)
		draft := finding.Finding{Entries: skills, Evidence: finding.Items(actions...), Weight: float64(len(skills))}
		if 2*len(templated) >= len(skills) {
			draft.Score = lists.Sum(templated, func(s int) float64 { return families.Share[p.Grouping().GroupOf[s]] }) / float64(len(templated))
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

// commonActions returns the actions that at least a third of skills have, and no fewer than
// index.MinFamily of them, commonest first. It also returns the fraction of all the skills' actions
// that these make up, counting an action once for each skill that has it.
func (p *Pass) commonActions(skills []int) ([]string, float64) {
	all := p.Actions.Strings(lists.FlatMap(skills, func(s int) []uint32 { return p.Signatures().Of[s] }))
	holders := lists.Counts(all)
	common := lists.Filter(all, func(action string) bool { return holders[action] >= max(index.MinFamily, len(skills)/3) })
	actions := lists.Set(common)
	slices.SortStableFunc(actions, func(a, b string) int { return holders[b] - holders[a] })
	return actions, float64(len(common)) / float64(max(1, len(all)))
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
