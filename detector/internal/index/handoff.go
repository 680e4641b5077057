package index

import (
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/prose"
)

// resolveHandOffs sets each entry's HandOffs to those of its possible mentions that really are the
// name of another entry in the index.
func (x *Index) resolveHandOffs() {
	names := make(map[facts.NameKey]string, len(x.Entries))
	for i := range x.Entries {
		for _, name := range x.Entries[i].AllNames {
			names[facts.KeyOf(name)] = strings.ToLower(name)
		}
	}
	parallel.For(len(x.Entries), func(i int) { x.resolve(&x.Entries[i], &x.Texts[i], names) })
}

func (x *Index) resolve(s *Entry, text *prose.Text, names map[facts.NameKey]string) {
	for _, key := range s.Mentions {
		if name, exists := names[key]; exists && key != s.keys[0] && key != s.keys[1] {
			s.HandOffs = append(s.HandOffs, name)
			s.named = append(s.named, key)
		}
	}
	s.HandOffs, s.named = lists.Set(s.HandOffs), lists.Set(s.named)
	named := s.named
	if whole := x.Config.Whole; whole != nil {
		named = slices.Clone(named)
		for _, sentence := range slices.Concat(s.InDescription, s.InBody) {
			if _, exists := names[sentence.Name]; !exists && whole.IsName(sentence.Name) {
				named = append(named, sentence.Name)
			}
		}
		slices.Sort(named)
	}
	text.SetHandOffs(naming(s.InDescription, named), naming(s.InBody, named))
	s.Mentions = nil
	s.InBody = lists.Filter(s.InBody, func(sentence facts.Sentence) bool { return lists.Has(s.named, sentence.Name) })
}

func naming(sentences []facts.Sentence, names []facts.NameKey) (spans []prose.Span) {
	for _, sentence := range sentences {
		if lists.Has(names, sentence.Name) {
			spans = append(spans, prose.Span{Start: int(sentence.Start), End: int(sentence.End)})
		}
	}
	return spans
}

// Names reports whether the entry at position from refers by name to the entry at position to.
// Unlike IsDeclared, it ignores mentions by or of their copies.
func (x *Index) Names(from, to int) bool {
	named, keys := x.Entries[from].named, x.Entries[to].keys
	return lists.Has(named, keys[0]) || lists.Has(named, keys[1])
}

// IsDeadEnd reports whether entry s says that it has moved to another entry, and neither that entry
// nor any other that it names is in the catalog.
func (x *Index) IsDeadEnd(s int) bool {
	stub := &x.Entries[s]
	exists := func(name facts.NameKey) bool {
		return !slices.Contains(stub.keys[:], name) && len(x.kindsNamed(name)) > 0
	}
	target := facts.KeyOf(stub.MovedTo)
	return stub.MovedTo != "" && !slices.Contains(stub.keys[:], target) && !exists(target) &&
		!slices.ContainsFunc(slices.Concat(stub.named, stub.Superseded), exists)
}

// NamesInDescription reports whether the entry at position from names the one at position to in the
// part of its description that an agent sees, which is the first DescriptionCut characters.
func (x *Index) NamesInDescription(from, to int) bool { return x.siteOf(from, to) == InDescription }

// siteOf returns where the entry at position from names the one at position to, or "" if it does
// not. If there are several places, it returns the one most visible to an agent.
func (x *Index) siteOf(from, to int) HandOffSite {
	if !x.Names(from, to) {
		return ""
	}
	e := &x.Entries[from]
	// The mentions are in text order, so the first one decides: if it is beyond e.Seen, the start of
	// the description that an agent sees, so are the rest.
	for _, mention := range e.InDescription {
		if isOfTo := slices.Contains(x.Entries[to].keys[:], mention.Name); isOfTo && int(mention.Offset) < len(e.Seen) {
			return InDescription
		} else if isOfTo {
			return PastCut
		}
	}
	return InBody
}

// A HandOffSite says where in an entry a hand-off, a reference to another entry by name, is
// written.
type HandOffSite string

// The sites, from most to least visible. When an agent picks a skill, it sees only the start of the
// description, which is InDescription. PastCut is the rest of the description.
const (
	InDescription HandOffSite = "description"
	PastCut       HandOffSite = "past-cut"
	InBody        HandOffSite = "body" // or in a bundled file, or another key of the front matter
)

// HandOffPlace returns where either of entries a and b names the other, or "" if neither does. If
// there are several places, it returns the one most visible to an agent.
func (x *Index) HandOffPlace(a, b int) HandOffSite {
	sites := []HandOffSite{x.siteOf(a, b), x.siteOf(b, a)}
	best, _ := lists.Find([]HandOffSite{InDescription, PastCut, InBody}, func(site HandOffSite) bool { return slices.Contains(sites, site) })
	return best
}

// WhoNames says which of two entries mentions the other by name: "left", "right", "leftright" if
// both do, or "" if neither does.
func (x *Index) WhoNames(left, right int) (who string) {
	if x.Names(left, right) {
		who = "left"
	}
	if x.Names(right, left) {
		who += "right"
	}
	return who
}

// CanCompete reports whether an agent can pick both a and b on its own, so that they could compete
// for a request. It is false if either runs only when the user calls it, or is hidden.
func (x *Index) CanCompete(a, b int) bool { return !x.Entries[a].IsManual && !x.Entries[b].IsManual }

// IsDeclared reports whether either of skills a and b names the other. A mention by a copy of one,
// or of a copy of the other, counts too. The exception is a mention by a copy that has the same
// name as the skill it would speak for, since that may be a different skill.
func (x *Index) IsDeclared(a, b int) bool { return x.handsOff(a, b) || x.handsOff(b, a) }

func (x *Index) handsOff(from, to int) bool {
	groupOf := x.Grouping().GroupOf
	namers, names := x.naming()[groupOf[from]].namers, x.naming()[groupOf[to]].names
	speaksFor := func(namer int) bool { return namer == from || !x.AreNamesakes(namer, from) }
	// Go through the shorter of the two lists. Either can be long: one skill may name hundreds of
	// others, or have hundreds of copies.
	if len(namers) < len(names) {
		for name, skills := range namers {
			if lists.Has(names, name) && slices.ContainsFunc(skills, speaksFor) {
				return true
			}
		}
		return false
	}
	return slices.ContainsFunc(names, func(name facts.NameKey) bool { return slices.ContainsFunc(namers[name], speaksFor) })
}

// A groupNaming lists the names of the skills in one group (a skill with its copies and mirrors),
// and the names that those skills mention.
type groupNaming struct {
	names  []facts.NameKey
	namers map[facts.NameKey][]int // the skills that mention each name; nil if there are none
}

func (x *Index) indexNaming() []groupNaming {
	return lists.Map(x.Grouping().Groups, func(skills []int) (n groupNaming) {
		n.names = lists.Set(lists.FlatMap(skills, func(s int) []facts.NameKey { return x.Entries[s].keys[:] }))
		for _, s := range skills {
			for _, name := range x.Entries[s].named {
				if n.namers == nil {
					n.namers = map[facts.NameKey][]int{}
				}
				n.namers[name] = append(n.namers[name], s)
			}
		}
		return n
	})
}
