package shape

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// PlainName normalises a name for comparison. It ignores case, and treats "_", " " and "-" as the
// same.
func PlainName(name string) string { return separators.Replace(strings.ToLower(name)) }

var separators = strings.NewReplacer("_", "-", " ", "-")

// groupBy returns the sets of entries that have one kind and one name.
func (r *reading) groupBy(nameOf func(i int) string) [][]int {
	return lists.GroupBy(lists.Range(len(r.entries)), func(i int) string { return r.entries[i].Files.Kind + "/" + PlainName(nameOf(i)) })
}

// findNamesakes groups the entries by kind and name. A translation gets its original's name,
// whatever it declares.
func (r *reading) findNamesakes() {
	for id, namesakes := range r.groupBy(func(i int) string { return r.Shapes[r.Shapes[i].Original].Name }) {
		for _, i := range namesakes {
			r.Shapes[i].NameID = id
		}
		if len(namesakes) > 1 {
			r.Namesakes = append(r.Namesakes, namesakes)
			r.markPackaged(namesakes)
		}
	}
}

// markPackaged handles entries that were packaged without their bundled files. If an entry with the
// same name has the same main file and a bundle, both get the same Version.
func (r *reading) markPackaged(namesakes []int) {
	withBundle := map[uint64]uint64{}
	for _, i := range slices.Backward(namesakes) {
		if e := &r.entries[i]; e.HasBundle {
			withBundle[e.MainContent] = e.Content
		}
	}
	for _, i := range namesakes {
		if e := &r.entries[i]; !e.HasBundle {
			r.Shapes[i].Version = cmp.Or(withBundle[e.MainContent], e.Content)
		}
	}
}

// A site is a location that can hold one mirror of an original. It is a scope (or else a folder),
// within one of the trees that the parallel setting lists.
type site struct {
	original     int
	folder, tree string
}

func (r *reading) siteOf(i, original int) site {
	return site{original, cmp.Or(r.Shapes[i].Scope, r.parentOf(i)), r.entries[i].Files.Tree}
}

// parentOf returns the folder that holds an entry, given its main file.
func parentOf(main string) string { return path.Join(corpus.IDOf(main), "..") }

func (r *reading) parentOf(i int) string { return parentOf(r.entries[i].Files.Main.Path) }

// maxOriginalsTried keeps the work linear where thousands of entries in one scope have the same name.
const maxOriginalsTried = 32

// markMirrors decides which of namesakes are mirrors, and sets their Original. A mirror is in a
// different scope from its original. Two entries in one scope are copies and not mirrors, unless
// they belong to mirror trees.
func (r *reading) markMirrors(namesakes []int) {
	var originals []int
	isTaken, isPlaced := map[site]bool{}, map[int]bool{}
	for _, i := range slices.SortedStableFunc(slices.Values(namesakes), r.likeliestSourceFirst) {
		s := &r.Shapes[i]
		if s.IsTranslation {
			continue
		}
		if at := slices.IndexFunc(r.partners[i], func(partner int) bool { return isPlaced[partner] }); at >= 0 {
			s.Original = r.Shapes[r.partners[i][at]].Original
		} else {
			s.Original = r.originalFor(i, originals[:min(len(originals), maxOriginalsTried)], isTaken)
		}
		if s.Original == i {
			originals = append(originals, i)
		}
		isTaken[r.siteOf(i, s.Original)], isPlaced[i] = true, true
	}
	for _, i := range namesakes {
		if s := &r.Shapes[i]; s.IsTranslation {
			s.Original = r.Shapes[s.Original].Original
		}
	}
}

// originalFor returns the one of originals that entry i mirrors, preferring an identical one. If
// there is none, it returns i.
func (r *reading) originalFor(i int, originals []int, isTaken map[site]bool) int {
	best := i
	for _, original := range originals {
		own, theirs := &r.entries[i].Files, &r.entries[original].Files
		// The folder names must match too, unless both entries are in a scope (a plugin or an
		// agent's folder). A renamed folder with unedited front matter is a copy, since no
		// installer would create it.
		isPlausible := PlainName(own.Name) == PlainName(theirs.Name) || r.Shapes[i].Scope != "" && r.Shapes[original].Scope != ""
		if !isPlausible || own.Owner != theirs.Owner || isTaken[r.siteOf(i, original)] {
			continue
		}
		if r.Shapes[original].Version == r.Shapes[i].Version {
			return original
		}
		if best == i {
			best = original
		}
	}
	return best
}

// likeliestSourceFirst orders namesakes by how likely each is to be the one that people edit.
func (r *reading) likeliestSourceFirst(a, b int) int {
	distance := func(i int) int {
		switch files := &r.entries[i].Files; {
		case files.Main.Aside != "":
			return 5
		case r.entries[i].IsCandidate:
			return 4
		case r.Shapes[i].IsPointer || files.Target != "":
			return 3
		case r.Shapes[i].IsImported:
			return 2
		case files.Scope != "" && files.Scope != files.Plugin: // an agent's home
			return 1
		default:
			return 0
		}
	}
	return distance(a) - distance(b)
}
