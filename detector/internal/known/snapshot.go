package known

import (
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// A Snapshot records the entries, scenarios and file problems of an earlier state of a catalog.
type Snapshot struct {
	problems  []corpus.Problem
	skills    map[string]version // by path
	scenarios map[scenarioAt]int // how many times each occurs in its file
}

// A version holds everything about an entry that counts as an edit if it changes. The path is not
// part of it.
type version struct {
	kind, name, owner string
	digest            uint64
	isImported        bool
}

func versionOf(s *index.Entry) version {
	return version{s.Kind, s.FolderName, s.Files.Owner, s.Digest, s.IsImported}
}

type scenarioAt struct {
	path, title, tags string
	steps, background scenario.Digest
}

func scenarioOf(p scenario.Print) scenarioAt {
	return scenarioAt{p.Path, p.Title, strings.Join(p.Tags(), " "), p.Steps, p.Background}
}

func (s scenarioAt) inFolder() scenarioAt {
	s.path = path.Dir(s.path)
	return s
}

// NewSnapshot returns the snapshot of a catalog, given its indexes and problems.
func NewSnapshot(arenas []*index.Index, problems []corpus.Problem) *Snapshot {
	s := &Snapshot{problems, map[string]version{}, map[scenarioAt]int{}}
	for x, i := range index.Each(arenas) {
		s.skills[x.Entries[i].Path] = versionOf(&x.Entries[i])
	}
	for _, p := range arenas[0].Prints {
		s.scenarios[scenarioOf(p)]++
	}
	return s
}

// NewProblems returns the problems that the earlier state did not have, either in the same file or
// in one that has since moved.
func (s *Snapshot) NewProblems(problems []corpus.Problem) []corpus.Problem {
	type key struct{ path, cause string }
	keyOf := func(p corpus.Problem) key {
		// A file that cannot be judged counts as the same problem even if the reason changes.
		if p.Level == corpus.Error {
			return key{path: p.Path}
		}
		return key{p.Path, p.Message}
	}
	isHere, had, moved := map[key]bool{}, map[key]bool{}, map[key]int{}
	for _, p := range problems {
		isHere[keyOf(p)] = true
	}
	for _, p := range s.problems {
		k := keyOf(p)
		had[k] = true
		if !isHere[k] {
			moved[key{ownName(k.path), k.cause}]++
		}
	}
	return slices.DeleteFunc(slices.Clone(problems), func(p corpus.Problem) bool {
		k := keyOf(p)
		if had[k] {
			return true
		}
		k.path = ownName(k.path)
		moved[k]--
		return moved[k] >= 0
	})
}

// ownName returns the part of a path that survives a move: the name of a feature file, or the last
// two elements of any other path.
func ownName(file string) string {
	if path.Ext(file) == ".feature" {
		return path.Base(file)
	}
	return tail(file)
}
