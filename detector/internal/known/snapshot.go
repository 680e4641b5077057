package known

import (
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// A Snapshot is what an earlier state of a catalog had, besides its findings.
type Snapshot struct {
	problems  []corpus.Problem
	digests   map[string]uint64 // of each skill, by its path
	scenarios map[scenarioAt]bool
}

type scenarioAt struct {
	path              string
	steps, background scenario.Digest
}

// NewSnapshot takes that state's index and problems.
func NewSnapshot(x *index.Index, problems []corpus.Problem) *Snapshot {
	s := &Snapshot{problems, map[string]uint64{}, map[scenarioAt]bool{}}
	for i := range x.Skills {
		s.digests[x.Skills[i].Path] = x.Skills[i].Digest
	}
	for _, p := range x.Prints {
		s.scenarios[scenarioAt{p.Path, p.Steps, p.Background}] = true
	}
	return s
}

// NewProblems leaves out those that the earlier state had, in the same file or in one that has moved.
func (s *Snapshot) NewProblems(problems []corpus.Problem) []corpus.Problem {
	type key struct{ path, cause string }
	keyOf := func(p corpus.Problem) key {
		// A file that cannot be judged is one fault, whatever stops the parser. Git cannot follow a link out of the folder.
		if p.Level == corpus.Error || strings.HasPrefix(p.Message, "link ") {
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
			moved[key{tail(k.path), k.cause}]++
		}
	}
	return slices.DeleteFunc(slices.Clone(problems), func(p corpus.Problem) bool {
		k := keyOf(p)
		if had[k] {
			return true
		}
		k.path = tail(k.path)
		moved[k]--
		return moved[k] >= 0
	})
}

// A change says how a later state differs from a snapshot.
type change struct {
	newSkills []int
	isNew     map[place]bool // true if new, and false if edited
}

type place struct {
	path string
	line int // of a scenario
}

// changeTo compares a later state. A skill that was only moved is not new.
func (s *Snapshot) changeTo(x *index.Index) change {
	c, gone := change{isNew: map[place]bool{}}, map[uint64]int{}
	for path, digest := range s.digests {
		if _, exists := x.At(path); !exists {
			gone[digest]++
		}
	}
	for i := range x.Skills {
		skill := &x.Skills[i]
		switch digest, existed := s.digests[skill.Path]; {
		case !existed && gone[skill.Digest] == 0:
			c.newSkills, c.isNew[place{path: skill.Path}] = append(c.newSkills, i), true
		case !existed:
			gone[skill.Digest]--
			fallthrough
		case digest != skill.Digest:
			c.isNew[place{path: skill.Path}] = false
		}
	}
	for _, p := range x.Prints {
		if !s.scenarios[scenarioAt{p.Path, p.Steps, p.Background}] {
			c.isNew[place{p.Path, p.Line}] = true
		}
	}
	return c
}

// mark says of each member whether it is new or edited.
func (c change) mark(members []finding.Member) {
	for i, m := range members {
		isNew, isChanged := c.isNew[place{m.Path, m.ScenarioLine}]
		members[i].New, members[i].Edited = m.New || isNew, isChanged && !isNew
	}
}

// MarkNew marks the members that are new, and puts them first. It returns the new skills, or nil if nothing tells new from old. earlier may be nil.
func MarkNew(x *index.Index, findings []finding.Finding, hasCandidates bool, earlier *Snapshot) (skills []int) {
	switch {
	case hasCandidates:
		skills = x.Candidates()
	case earlier == nil:
		return nil
	default:
		since := earlier.changeTo(x)
		skills = append([]int{}, since.newSkills...)
		for _, f := range findings {
			since.mark(f.Members)
		}
	}
	for _, f := range findings {
		finding.NewFirst(f.Members)
	}
	return skills
}
