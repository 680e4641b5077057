package index

import (
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/prose"
)

// OtherCode measures how much the code of two entries differs. It counts the distinct words in the
// fences of the entry with fewer actions that do not occur in the other's body. It returns 0 if
// either entry has most of the shared actions in bundled files, whose words are not kept.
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

// showsMost reports whether at least half of actions, a sorted list, were first seen in the entry's
// main file.
func (s *Entry) showsMost(actions []uint32) bool {
	shown := 0
	for i, id := range s.Actions {
		if _, isAsked := slices.BinarySearch(actions, id); isAsked && s.SeenAt[i].Path == s.Path {
			shown++
		}
	}
	return 2*shown >= len(actions)
}

// fencedWordsNotIn counts the distinct words in the fences of entry s that do not occur in the body
// of other. It ignores the words of the entry's actions, which containment already measures.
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
