package detector

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// minFamily is the fewest skills that make a family; copies and mirrors count as one.
const minFamily = 3

// kinship says which skills are in a family.
type kinship struct {
	families [][]int
	clan     []int     // by skill: equal for the skills of one family, or else of one group
	template []int     // by skill: equal for the skills of one template, and 0 for those of none
	share    []float64 // by group: how much of its body is template
}

func familiesOf(groups, linked [][]int) (families [][]int) {
	for _, members := range linked {
		if len(members) < minFamily {
			continue
		}
		var skills []int
		for _, group := range members {
			skills = append(skills, groups[group]...)
		}
		slices.Sort(skills)
		families = append(families, skills)
	}
	return families
}

func (x *Index) families() kinship {
	stages, minShared := x.gate.Stages, x.gate.Policy.MinShared
	leaders := make([]int, len(x.groups))
	for g, skills := range x.groups {
		leaders[g] = skills[0]
	}
	byText, share := x.shingles.Templates(x.groups, stages.Patience)
	byActions := x.table.Families(leaders, minShared, stages.Patience, func(o action.Overlap) action.Class { return stages.Classify(o, minShared) })

	k := kinship{clan: slices.Clone(x.groupOf), template: make([]int, len(x.skills)), share: share}
	either := join.NewPartition(len(x.groups))
	for g := range x.groups {
		either.Join(g, byText.Find(g))
		either.Join(g, byActions.Find(g))
	}
	templates, _ := byText.Groups()
	for t, skills := range stages.Families(x.groups, templates) {
		for _, s := range skills {
			k.template[s] = t + 1
		}
	}
	linked, _ := either.Groups()
	k.families = stages.Families(x.groups, linked)
	for _, skills := range k.families {
		for _, s := range skills {
			k.clan[s] = x.groupOf[skills[0]]
		}
	}
	return k
}

func (x *Index) familyFindings(k kinship) (findings []Finding) {
	for _, skills := range k.families {
		templated, share := 0, 0.0
		for _, s := range skills {
			if k.template[s] != 0 {
				templated, share = templated+1, share+k.share[x.groupOf[s]]
			}
		}
		actions, actionShare := x.commonActions(skills)
		finding := Finding{Rule: Family, Level: corpus.Note, Members: x.members(skills), Evidence: actions, weight: float64(len(skills))}
		if 2*templated >= len(skills) {
			finding.Score = share / float64(templated)
			finding.Message = fmt.Sprintf("%d skills come from one template, which makes up %.0f%% of a body", len(skills), 100*finding.Score)
			finding.Evidence = append([]string{x.quote(skills[0], x.commonStart(skills[0], skills[len(skills)-1]))}, actions...)
		} else {
			finding.Score = actionShare
			finding.Message = fmt.Sprintf("%d skills run the same common actions, which make up %.0f%% of what they do", len(skills), 100*actionShare)
		}
		findings = append(findings, newFinding(finding))
	}
	return findings
}

// commonActions returns the actions that a third of a family has, commonest
// first, and their share of all its actions.
func (x *Index) commonActions(skills []int) ([]string, float64) {
	holders, total := map[uint32]int{}, 0
	for _, s := range skills {
		total += len(x.signatures[s])
		for _, id := range x.signatures[s] {
			holders[id]++
		}
	}
	maps.DeleteFunc(holders, func(_ uint32, n int) bool { return n < max(minFamily, len(skills)/3) })
	common := 0
	for _, n := range holders {
		common += n
	}
	ids := slices.SortedFunc(maps.Keys(holders), func(a, b uint32) int {
		return cmp.Or(holders[b]-holders[a], cmp.Compare(x.actions.String(a), x.actions.String(b)))
	})
	return x.actions.Strings(ids), float64(common) / float64(max(1, total))
}

// commonStart returns where a's body first has a quote's worth of words that b's has too, or 0.
func (x *Index) commonStart(a, b int) int {
	theirs := map[[quotedWords]uint32]bool{}
	for body := x.texts[b].Body; len(body) >= quotedWords; body = body[1:] {
		theirs[[quotedWords]uint32(body)] = true
	}
	for start, body := 0, x.texts[a].Body; start+quotedWords <= len(body); start++ {
		if theirs[[quotedWords]uint32(body[start:])] {
			return start
		}
	}
	return 0
}
