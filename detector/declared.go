package detector

import (
	"slices"
	"strings"
)

// isDeclared reports whether either skill, or a copy of it, names the other or
// a copy of that. A namesake may be another skill altogether, so its hand-offs do not count.
func (x *Index) isDeclared(a, b int) bool { return x.handsOff(a, b) || x.handsOff(b, a) }

func (x *Index) handsOff(from, to int) bool {
	for _, speaker := range x.speakers()[x.groupOf[from]][x.groupOf[to]] {
		if speaker == from || !x.areNamesakes(speaker, from) {
			return true
		}
	}
	return false
}

// indexSpeakers lists, for each two groups, the skills of the first that name one of the second.
func (x *Index) indexSpeakers() []map[int][]int {
	groupsNamed := map[string][]int{}
	for s := range x.skills {
		if name := strings.ToLower(x.skills[s].name); !slices.Contains(groupsNamed[name], x.groupOf[s]) {
			groupsNamed[name] = append(groupsNamed[name], x.groupOf[s])
		}
	}
	speakers := make([]map[int][]int, len(x.groups))
	for s := range x.skills {
		own := &speakers[x.groupOf[s]]
		for _, name := range x.skills[s].handOffs {
			for _, group := range groupsNamed[name] {
				if *own == nil {
					*own = map[int][]int{}
				}
				(*own)[group] = append((*own)[group], s)
			}
		}
	}
	return speakers
}
