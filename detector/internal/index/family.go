package index

import (
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// MinFamily is the fewest skills that make a family; copies and mirrors count as one.
const MinFamily = 3

// maxFailures is how many comparisons may fail before an entry is left out of a family. It keeps the search linear.
const maxFailures = 32

// Families says which skills come from one template or one boilerplate.
type Families struct {
	All        [][]int
	SetOf      []int     // by skill: equal for the skills of one family, or else of one group
	TemplateOf []int     // by skill: equal for the skills of one template, and 0 for those of none
	Share      []float64 // by group: how much of its body is template
}

// familiesOf returns the skills of each set of linked groups that is large enough.
func familiesOf(groups, linked [][]int) (families [][]int) {
	for _, members := range linked {
		if len(members) >= MinFamily {
			families = append(families, lists.Set(lists.Map(members, func(group int) []int { return groups[group] })...))
		}
	}
	return families
}

func (x *Index) findFamilies() *Families {
	config, g := &x.Config, x.Grouping()
	firsts := lists.Map(g.Groups, func(skills []int) int { return skills[0] })
	byText, share := x.Shingles().Templates(g.Groups, maxFailures)
	byActions := x.Signatures().Table.Families(firsts, config.MinShared, maxFailures)

	f := &Families{SetOf: slices.Clone(g.GroupOf), TemplateOf: make([]int, len(x.Entries)), Share: share}
	either := join.NewPartition(len(g.Groups))
	for group := range g.Groups {
		either.Join(group, byText.Find(group))
		either.Join(group, byActions.Find(group))
	}
	templates, _ := byText.Groups()
	for t, skills := range familiesOf(g.Groups, templates) {
		for _, s := range skills {
			f.TemplateOf[s] = t + 1
		}
	}
	linked, _ := either.Groups()
	// Several versions of one skill do not make a family.
	f.All = lists.Filter(familiesOf(g.Groups, linked), func(skills []int) bool { return x.Spread(skills) >= MinFamily })
	for _, skills := range f.All {
		for _, s := range skills {
			f.SetOf[s] = g.GroupOf[skills[0]]
		}
	}
	return f
}
