package index

import (
	"maps"
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/prose"
)

type lookup struct {
	bodies  *prose.Lookup
	holders join.Postings // of each action
	byName  map[string][]int
	names   []string
}

func (x *Index) newLookup() *lookup {
	l := &lookup{bodies: x.Shingles().Lookup(), holders: join.Invert(x.Signatures().Of, x.Actions.Len()), byName: map[string][]int{}}
	for i := range x.Skills {
		name := x.Skills[i].Name
		l.byName[PlainName(name)], l.names = append(l.byName[PlainName(name)], i), append(l.names, name)
	}
	return l
}

// Around returns a small index: a newcomer, and all that can bear on it.
func (x *Index) Around(newcomer Entry) *Index {
	own := &numbering{words: x.Words.Extend(), actions: x.Actions.Extend()}
	added := own.number(newcomer, &x.Config)
	small := &Index{Config: x.Config, Words: own.words, Actions: own.actions, Meter: &join.Meter{}, Skills: []Skill{added.skill}, Texts: []prose.Text{added.text}}
	small.Config.Names = x.lookup().names
	small.resolveHandOffs()
	for _, s := range slices.Backward(x.neighbours(&added)) {
		small.Skills, small.Texts = append(small.Skills, x.Skills[s]), append(small.Texts, x.Texts[s])
	}
	slices.Reverse(small.Skills)
	slices.Reverse(small.Texts)
	small.findNamesakes()
	small.prepare()
	return small
}

// neighbours returns the newcomer's copies and namesakes, and enough holders of
// each of its actions to tell whether that is distinctive; each with its whole group.
func (x *Index) neighbours(newcomer *numbered) (skills []int) {
	l, g, near := x.lookup(), x.Grouping(), map[int]bool{}
	for _, link := range l.bodies.Copies(&newcomer.text, CopyPercent) {
		near[g.GroupOf[link.B]] = true
	}
	for _, s := range l.byName[PlainName(newcomer.skill.Name)] {
		near[g.GroupOf[s]] = true
	}
	// The newcomer's own group may merge these into one, so they prove nothing.
	enough := x.Config.MaxSpread + len(near) + 1
	for _, id := range newcomer.skill.Actions {
		groups := map[int]bool{}
		for _, holder := range l.holders.Of(id) {
			groups[g.GroupOf[holder]] = true
			if len(groups) == enough && !x.Signatures().Table.IsDistinctive(id) {
				break
			}
		}
		maps.Copy(near, groups)
	}
	for group := range near {
		skills = append(skills, g.Groups[group]...)
	}
	slices.Sort(skills)
	return skills
}
