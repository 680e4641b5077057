package index

import (
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/prose"
)

// OtherCode counts the different words in the fences of the skill with fewer actions that the other's body never uses.
// It is 0 if either has most of what they share in its bundle, whose words are not kept.
func (x *Index) OtherCode(a, b int) int {
	shared := x.Signatures().Table.Shared(a, b)
	if !x.Entries[a].showsMost(shared) || !x.Entries[b].showsMost(shared) {
		return 0
	}
	switch left, right := len(x.Entries[a].Actions), len(x.Entries[b].Actions); {
	case left < right:
		return x.fencedWordsNotIn(a, b)
	case left > right:
		return x.fencedWordsNotIn(b, a)
	default:
		return min(x.fencedWordsNotIn(a, b), x.fencedWordsNotIn(b, a))
	}
}

// showsMost reports whether half or more of some sorted actions are first seen in the SKILL.md.
func (s *Entry) showsMost(actions []uint32) bool {
	shown := 0
	for i, id := range s.Actions {
		if _, isAsked := slices.BinarySearch(actions, id); isAsked && s.SeenAt[i].Path == s.Path {
			shown++
		}
	}
	return 2*shown >= len(actions)
}

// fencedWordsNotIn leaves out the words of the skill's own actions, which containment has counted.
func (x *Index) fencedWordsNotIn(s, other int) int {
	var fenced []uint32
	for _, span := range x.Entries[s].fences {
		fenced = append(fenced, x.Texts[s].Body[span.Start:span.End]...)
	}
	known := slices.Clone(x.Texts[other].Body)
	for _, seen := range x.Entries[s].SeenAt {
		known = append(known, prose.KnownWords(x.Words, seen.Action)...)
	}
	slices.Sort(fenced)
	slices.Sort(known)
	fenced = slices.Compact(fenced)
	return len(fenced) - join.Shared(fenced, slices.Compact(known), 0)
}
