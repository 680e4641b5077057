package known

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// A Change is the set of entries and scenarios that count as new in a run. They are either those named
// by --candidate, or those that were added or edited since the base commit.
//
// The value is true for a member that was added, and false for one that was edited.
type Change map[memberKey]bool

type memberKey struct {
	path string
	line int // the line, if the member is a scenario
}

// Candidates returns a Change in which the entries and scenarios named by --candidate are added. It
// leaves out an entry if the catalog already has a copy of it with identical files.
func Candidates(pools []*index.Index) Change {
	c := Change{}
	for _, x := range pools {
		for _, s := range x.Where(func(e *index.Entry) bool { return e.IsCandidate }) {
			if x.Owns(s) && !x.IsPresent(s) {
				c[memberKey{path: x.Entries[s].Path}] = true
			}
		}
	}
	for _, p := range pools[0].Fingerprints {
		if p.IsCandidate {
			c[memberKey{p.Path, p.Line}] = true
		}
	}
	return c
}

// ChangeTo returns what was added or edited between the snapshot and pools, the indexes of a later
// state. isListed has the path of every file found in that state, readable or not. An entry that was
// moved or renamed counts as edited, because its place decides which rules apply to it.
func (s *Snapshot) ChangeTo(pools []*index.Index, isListed map[string]bool) Change {
	c := Change{}
	gone := map[uint64]int{} // how many entries with each digest are no longer at their paths
	for path, was := range s.skills {
		if !isListed[path] {
			gone[was.digest]++
		}
	}
	for _, e := range index.Each(pools) {
		at := memberKey{path: e.Path}
		if was, existed := s.skills[e.Path]; !existed {
			c[at] = gone[e.Digest] <= 0
			gone[e.Digest]--
		} else if was != versionOf(e) {
			c[at] = false
		}
	}
	for _, p := range s.addedScenarios(pools[0].Fingerprints) {
		c[memberKey{p.Path, p.Line}] = true
	}
	return c
}

// addedScenarios returns the scenarios that the snapshot does not have. A scenario is old if the
// snapshot had it in the same file, or in another file of the same folder that has since lost it.
func (s *Snapshot) addedScenarios(fingerprints []scenario.Fingerprint) []scenario.Fingerprint {
	unseen, left := maps.Clone(s.scenarios), map[scenarioAt]int{}
	take := func(from map[scenarioAt]int, key scenarioAt) bool {
		from[key]--
		return from[key] >= 0
	}
	added := slices.DeleteFunc(slices.Clone(fingerprints), func(p scenario.Fingerprint) bool { return take(unseen, scenarioOf(p)) })
	for key, count := range unseen {
		left[key.inFolder()] += max(0, count)
	}
	return slices.DeleteFunc(added, func(p scenario.Fingerprint) bool { return take(left, scenarioOf(p).inFolder()) })
}

// CommonWith removes from c everything that is not also in other, and returns c. A member counts as
// added only if both say so, and otherwise as edited. If other is nil, c is unchanged.
func (c Change) CommonWith(other Change) Change {
	if other == nil {
		return c
	}
	for at, isAdded := range c {
		if isAddedThere, isChanged := other[at]; isChanged {
			c[at] = isAdded && isAddedThere
		} else {
			delete(c, at)
		}
	}
	return c
}

// IsNewcomer reports whether e was named by --candidate, or c records it as added rather than
// edited.
func (c Change) IsNewcomer(e *index.Entry) bool { return e.IsCandidate || c[memberKey{path: e.Path}] }

// Mark sets New and Edited on the members of findings, and moves those members to the front.
func (c Change) Mark(findings []finding.Finding) {
	for _, f := range findings {
		for i, m := range f.Members {
			isAdded, isChanged := c[memberKey{m.Path, m.ScenarioLine}]
			f.Members[i].New, f.Members[i].Edited = isAdded, isChanged && !isAdded
		}
		finding.NewFirst(f.Members)
	}
}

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
	path, title, tags, types string
	steps, background        scenario.Digest
}

func scenarioOf(p scenario.Fingerprint) scenarioAt {
	return scenarioAt{p.Path, p.Title, strings.Join(p.Tags(), " "), p.Types(true), p.Steps, p.Background}
}

func (s scenarioAt) inFolder() scenarioAt {
	s.path = path.Dir(s.path)
	return s
}

// NewSnapshot returns the snapshot of a catalog, given its indexes and problems.
func NewSnapshot(pools []*index.Index, problems []corpus.Problem) *Snapshot {
	s := &Snapshot{problems, map[string]version{}, lists.Counts(lists.Map(pools[0].Fingerprints, scenarioOf))}
	for _, e := range index.Each(pools) {
		s.skills[e.Path] = versionOf(e)
	}
	return s
}

// NewProblems returns the problems that the earlier state did not have, either in the same file or
// in one that has since moved.
func (s *Snapshot) NewProblems(problems []corpus.Problem) []corpus.Problem {
	type key struct{ path, cause string }
	keyOf := func(p corpus.Problem) key {
		// An error means that the file could not be checked. Leave its message out of the key, so
		// that a file that was already broken is not new when it fails for another reason.
		if p.Level == corpus.Error {
			return key{path: p.Path}
		}
		return key{p.Path, p.Message}
	}
	now, before, moved := lists.Counts(lists.Map(problems, keyOf)), lists.Counts(lists.Map(s.problems, keyOf)), map[key]int{}
	for k, n := range before {
		if now[k] == 0 {
			moved[key{ownName(k.path), k.cause}] += n
		}
	}
	return slices.DeleteFunc(slices.Clone(problems), func(p corpus.Problem) bool {
		k := keyOf(p)
		if before[k] > 0 {
			return true
		}
		k.path = ownName(k.path)
		moved[k]--
		return moved[k] >= 0
	})
}

// ownName returns the part of the path file that stays the same when its entry or feature moves to
// another folder. That is the base name of a feature file, and the last two elements of any other
// path, such as "deploy/SKILL.md".
func ownName(file string) string {
	if path.Ext(file) == ".feature" {
		return path.Base(file)
	}
	return tail(file)
}
