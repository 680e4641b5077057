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
		for _, name := range x.Skills[i].AllNames {
			names[facts.KeyOf(name)] = strings.ToLower(name)
		}
	}
	parallel.For(len(x.Skills), func(i int) { x.resolve(&x.Skills[i], &x.Texts[i], names) })
}

func (x *Index) resolve(s *Skill, text *prose.Text, names map[facts.NameKey]string) {
	first, last := facts.KeyOf(s.AllNames[0]), facts.KeyOf(s.AllNames[len(s.AllNames)-1])
	var named []facts.NameKey
	for _, key := range s.mentions {
		if name, exists := names[key]; exists && key != first && key != last {
			s.HandOffs, named = append(s.HandOffs, name), append(named, key)
		}
	}
	if whole := x.Config.Whole; whole != nil {
		for _, sentence := range slices.Concat(s.inDescription, s.inBody) {
			if _, exists := names[sentence.Name]; !exists && whole.IsName(sentence.Name) {
				named = append(named, sentence.Name)
			}
		}
	}
	slices.Sort(s.HandOffs)
	slices.Sort(named)
	s.HandOffs = slices.Compact(s.HandOffs)
	for _, sentence := range s.inDescription {
		s.described = append(s.described, sentence.Name)
	}
	text.SetHandOffs(naming(s.inDescription, named), naming(s.inBody, named))
	s.mentions, s.inDescription, s.inBody = nil, nil, nil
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
	return slices.ContainsFunc(x.Skills[to].AllNames, func(name string) bool {
		_, found := slices.BinarySearch(x.Skills[from].HandOffs, strings.ToLower(name))
		return found
	})
}

// NamesInDescription reports whether one skill's description names another.
func (x *Index) NamesInDescription(from, to int) bool {
	return x.Names(from, to) && slices.ContainsFunc(x.Skills[to].AllNames, func(name string) bool {
		return slices.Contains(x.Skills[from].described, facts.KeyOf(name))
	})
}

// IsDeclared reports whether either skill, or a copy of it, names the other or
// a copy of that. A namesake may be another skill altogether, so its hand-offs do not count.
func (x *Index) IsDeclared(a, b int) bool { return x.handsOff(a, b) || x.handsOff(b, a) }

func (x *Index) handsOff(from, to int) bool {
	groupOf := x.Grouping().GroupOf
	namers, names := x.naming()[groupOf[from]].namers, x.naming()[groupOf[to]].names
	counts := func(namer int) bool { return namer == from || !x.AreNamesakes(namer, from) }
	// Either list can be long, for a router or for a skill with many copies.
	if len(namers) < len(names) {
		for name, skills := range namers {
			if _, isTheirs := slices.BinarySearch(names, name); isTheirs && slices.ContainsFunc(skills, counts) {
				return true
			}
		}
		return false
	}
	return slices.ContainsFunc(names, func(name string) bool { return slices.ContainsFunc(namers[name], counts) })
}

// A groupNaming is what a group answers to, sorted, and which of its skills give each other name.
type groupNaming struct {
	names  []string
	namers map[string][]int
}

func (x *Index) indexNaming() []groupNaming {
	naming := make([]groupNaming, len(x.Grouping().Groups))
	for group, skills := range x.Grouping().Groups {
		n := &naming[group]
		for _, s := range skills {
			for _, name := range x.Skills[s].AllNames {
				n.names = append(n.names, strings.ToLower(name))
			}
			if x.Skills[s].IsTranslation {
				continue
			}
			for _, name := range x.Skills[s].HandOffs {
				if n.namers == nil {
					n.namers = map[string][]int{}
				}
				n.namers[name] = append(n.namers[name], s)
			}
		}
		slices.Sort(n.names)
		n.names = slices.Compact(n.names)
	}
	return naming
}
