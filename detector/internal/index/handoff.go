package index

import (
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/prose"
)

// resolveHandOffs keeps the mentions that are another skill's name.
func (x *Index) resolveHandOffs() {
	names := make(map[facts.NameKey]string, len(x.Skills)+len(x.Config.Names))
	for _, name := range x.Config.Names {
		names[facts.KeyOf(name)] = strings.ToLower(name)
	}
	for i := range x.Skills {
		names[facts.KeyOf(x.Skills[i].Name)] = strings.ToLower(x.Skills[i].Name)
	}
	parallel.For(len(x.Skills), func(i int) {
		s, own := &x.Skills[i], facts.KeyOf(x.Skills[i].Name)
		var named []facts.NameKey
		for _, key := range s.mentions {
			if name, exists := names[key]; exists && key != own {
				s.HandOffs, named = append(s.HandOffs, name), append(named, key)
			}
		}
		slices.Sort(s.HandOffs)
		slices.Sort(named)
		s.HandOffs = slices.Compact(s.HandOffs)
		for _, sentence := range s.inDescription {
			s.described = append(s.described, sentence.Name)
		}
		x.Texts[i].SetHandOffs(naming(s.inDescription, named), naming(s.inBody, named))
		s.mentions, s.inDescription, s.inBody = nil, nil, nil
	})
}

func naming(sentences []facts.Sentence, names []facts.NameKey) (spans []prose.Span) {
	for _, sentence := range sentences {
		if _, found := slices.BinarySearch(names, sentence.Name); found {
			spans = append(spans, prose.Span{Start: int(sentence.Start), End: int(sentence.End)})
		}
	}
	return spans
}

// Names reports whether one skill itself names another.
func (x *Index) Names(from, to int) bool {
	_, found := slices.BinarySearch(x.Skills[from].HandOffs, strings.ToLower(x.Skills[to].Name))
	return found
}

// NamesInDescription reports whether one skill's description names another.
func (x *Index) NamesInDescription(from, to int) bool {
	return x.Names(from, to) && slices.Contains(x.Skills[from].described, facts.KeyOf(x.Skills[to].Name))
}

// IsDeclared reports whether either skill, or a copy of it, names the other or
// a copy of that. A namesake may be another skill altogether, so its hand-offs do not count.
func (x *Index) IsDeclared(a, b int) bool { return x.handsOff(a, b) || x.handsOff(b, a) }

func (x *Index) handsOff(from, to int) bool {
	groupOf := x.Grouping().GroupOf
	return slices.ContainsFunc(x.namers()[groupOf[from]][groupOf[to]], func(namer int) bool { return namer == from || !x.AreNamesakes(namer, from) })
}

// indexNamers lists, for each two groups, the skills of the first that name one of the second.
func (x *Index) indexNamers() []map[int][]int {
	g := x.Grouping()
	type nameInGroup struct {
		name  string
		group int
	}
	listed := map[nameInGroup]bool{}
	groupsNamed := map[string][]int{}
	for s := range x.Skills {
		if name := strings.ToLower(x.Skills[s].Name); !listed[nameInGroup{name, g.GroupOf[s]}] {
			listed[nameInGroup{name, g.GroupOf[s]}] = true
			groupsNamed[name] = append(groupsNamed[name], g.GroupOf[s])
		}
	}
	namers := make([]map[int][]int, len(g.Groups))
	for s := range x.Skills {
		if x.Skills[s].IsTranslation {
			continue
		}
		own := &namers[g.GroupOf[s]]
		for _, name := range x.Skills[s].HandOffs {
			for _, group := range groupsNamed[name] {
				if *own == nil {
					*own = map[int][]int{}
				}
				(*own)[group] = append((*own)[group], s)
			}
		}
	}
	return namers
}
