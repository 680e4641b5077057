package index

import (
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/shape"
	"github.com/overlap-lint/overlap/detector/prose"
)

// This file calls package shape to assign each entry a name and a role, such as mirror or
// translation. It applies the result to the index, so that the code that compares entries needs no
// special cases for roles.

// findCallees records, for each entry, which entries of any kind its body names.
func (x *Index) findCallees() {
	x.kindsByName = map[facts.NameKey][]string{}
	longestOther := map[facts.NameKey]int{} // by name, the most words in the body of an entry that is not a skill
	for i := range x.Entries {
		if e := &x.Entries[i]; e.Kind != "" {
			for _, key := range e.keys {
				if !slices.Contains(x.kindsByName[key], e.Kind) {
					x.kindsByName[key] = append(x.kindsByName[key], e.Kind)
				}
				if e.Kind != corpus.Skill {
					longestOther[key] = max(longestOther[key], len(x.Texts[i].Body))
				}
			}
		}
	}
	parallel.For(len(x.Entries), func(i int) {
		e := &x.Entries[i]
		for _, kind := range x.kindsByName[e.keys[1]] {
			if kind != e.Kind && (kind == corpus.Skill || e.Kind == corpus.Skill) {
				e.callees.Namesake = kind
			}
		}
		if len(x.Texts[i].Body) >= facts.ShortWords {
			return // The rest serves only to recognise short entries that just call another.
		}
		e.callees.IsLonger = e.Kind == corpus.Skill && len(x.Texts[i].Body) >= longestOther[e.keys[1]]
		counted := 0 // the end of the last sentence that was counted; one may name several entries
		for _, mention := range e.InBody {
			if slices.Contains(e.keys[:], mention.Name) {
				// A skill's title is often just its name, which is no call of the command with that name.
				isTitle := e.Kind == corpus.Skill && int(mention.End-mention.Start) <= len(x.Texts[i].Name)
				e.callees.OwnName = e.callees.OwnName || !isTitle
			} else if kinds := x.kindsNamed(mention.Name); len(kinds) > 0 {
				e.callees.Words += max(0, int(mention.End)-max(counted, int(mention.Start)))
				counted = max(counted, int(mention.End))
				e.callees.Skill = e.callees.Skill || slices.Contains(kinds, corpus.Skill)
			}
		}
	})
}

// kindsNamed returns the kinds, such as skill or command, of the entries called name. It also looks
// in the rest of a stored catalog of which the index holds only a part.
func (x *Index) kindsNamed(name facts.NameKey) []string {
	if x.kindsByName[name] == nil && x.Config.Whole != nil && x.Config.Whole.IsName(name) {
		return []string{corpus.Skill}
	}
	return x.kindsByName[name]
}

// readShape assigns each entry its name, scope and role, and removes the data that must not be
// compared. A translation is represented by its original, so its text, actions and bundled files
// are removed. A pointer (a short entry that only refers to another) is never reported as a copy or
// a fork, so its body is removed.
func (x *Index) readShape() {
	entries := make([]shape.Entry, len(x.Entries))
	for i := range x.Entries {
		e := &x.Entries[i]
		entries[i] = shape.Entry{
			Files: e.Files, Text: &x.Texts[i], Actions: e.Actions, IsCandidate: e.IsCandidate, Identity: e.Identity, Bundle: e.Bundle, Calls: e.callees,
		}
	}
	layout := shape.Of(entries, x.Words)
	x.Namesakes, x.Trees, x.compared = layout.Namesakes, layout.Trees, slices.Clone(x.Texts)
	for i := range x.Entries {
		e := &x.Entries[i]
		e.Shape = layout.Shapes[i]
		e.Files.Imported = e.IsImported
		if e.IsPointer || e.IsTranslation {
			x.compared[i].Body, x.compared[i].HandOffs = nil, nil
			e.BodyLines, e.BundleLines, e.Repeats = nil, nil, nil
		}
		if e.IsTranslation {
			x.compared[i] = prose.Text{}
			e.IsManual, e.MovedTo = true, ""
			e.Actions, e.SeenAt, e.calls, e.named = nil, nil, nil, nil
			e.Bundle = nil
		}
	}
}

// IsCompared reports whether the body of entry s is checked for copies. It is not if it is too
// short, or if the entry is a translation or only points to another.
func (x *Index) IsCompared(s int) bool { return len(x.compared[s].Body) >= prose.MinWords }

// AreNamesakes reports whether entries a and b have the same kind and the same name.
func (x *Index) AreNamesakes(a, b int) bool { return x.Entries[a].NameID == x.Entries[b].NameID }

// AreMirrors reports whether one of entries a and b is a mirror (a deliberate copy) of the other,
// or both are mirrors of the same original. It is also true if a equals b.
func (x *Index) AreMirrors(a, b int) bool { return x.Entries[a].Original == x.Entries[b].Original }

// IsAside reports whether any of entries is set aside as test data, an example or the like.
func (x *Index) IsAside(entries ...int) bool {
	return slices.ContainsFunc(entries, func(s int) bool { return x.Entries[s].Role == shape.SetAside })
}

// MeasuredAs returns the entry that is compared in place of s: its original if s is a translation,
// and otherwise s itself.
func (x *Index) MeasuredAs(s int) int {
	if x.Entries[s].IsTranslation {
		return x.Entries[s].Original
	}
	return s
}

// DisplayNames returns the names of two entries for use in a message, or their paths if the names
// are the same.
func (x *Index) DisplayNames(a, b int) (left, right string) {
	left, right = x.Entries[a].calledBy(), x.Entries[b].calledBy()
	if shape.PlainName(left) == shape.PlainName(right) {
		return x.Entries[a].ID, x.Entries[b].ID
	}
	return left, right
}

// calledBy returns an entry's name. For an installed entry it is the name by which the user calls
// it, which may have its plugin as a prefix, as in "money:bill-chaser".
func (e *Entry) calledBy() string {
	if e.Files.Installed != nil {
		return e.Files.Installed.Called
	}
	return e.Name
}
