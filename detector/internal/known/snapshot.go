package known

import (
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// A Snapshot is what an earlier state of a catalog had, besides its findings.
type Snapshot struct {
	problems  map[corpus.Problem]bool // without their lines
	digests   map[string]uint64       // of each skill, by its path
	scenarios map[scenarioAt]bool
}

type scenarioAt struct {
	path              string
	steps, background scenario.Digest
}

// NewSnapshot takes that state's index and problems.
func NewSnapshot(x *index.Index, problems []corpus.Problem) *Snapshot {
	s := &Snapshot{map[corpus.Problem]bool{}, map[string]uint64{}, map[scenarioAt]bool{}}
	for _, problem := range problems {
		problem.Line = 0
		s.problems[problem] = problem.Level == corpus.Warning
	}
	for i := range x.Skills {
		s.digests[x.Skills[i].Path] = x.Skills[i].Digest
	}
	for _, p := range x.Prints {
		s.scenarios[scenarioAt{p.Path, p.Steps, p.Background}] = true
	}
	return s
}

// Had reports whether a problem is an old one.
func (s *Snapshot) Had(problem corpus.Problem) bool {
	problem.Line = 0
	return s.problems[problem]
}

// A Change says how a later state differs from a snapshot.
type Change struct {
	NewSkills []int
	isNew     map[place]bool // true if new, and false if edited
}

type place struct {
	path string
	line int // of a scenario
}

// ChangeTo compares a later state. A skill that was only moved is not new.
func (s *Snapshot) ChangeTo(x *index.Index) Change {
	c, gone := Change{isNew: map[place]bool{}}, map[uint64]int{}
	for path, digest := range s.digests {
		if _, exists := x.At(path); !exists {
			gone[digest]++
		}
	}
	for i := range x.Skills {
		skill := &x.Skills[i]
		switch digest, existed := s.digests[skill.Path]; {
		case !existed && gone[skill.Digest] == 0:
			c.NewSkills, c.isNew[place{path: skill.Path}] = append(c.NewSkills, i), true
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

// Mark says of each member whether it is new or edited.
func (c Change) Mark(members []finding.Member) {
	for i, m := range members {
		at := place{path: m.Path}
		if m.IsScenario {
			at.line = m.Line
		}
		isNew, isChanged := c.isNew[at]
		members[i].New, members[i].Edited = m.New || isNew, isChanged && !isNew
	}
}
