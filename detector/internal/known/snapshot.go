package known

import (
	"github.com/overlap-lint/overlap/corpus"
)

// A Snapshot is what an earlier state of a catalog had, besides its findings.
type Snapshot struct {
	warnings map[corpus.Problem]bool // without their lines
}

// NewSnapshot takes that state's problems.
func NewSnapshot(problems []corpus.Problem) *Snapshot {
	s := &Snapshot{warnings: map[corpus.Problem]bool{}}
	for _, problem := range problems {
		problem.Line = 0
		s.warnings[problem] = problem.Level == corpus.Warning
	}
	return s
}

// Had reports whether a problem is an old one.
func (s *Snapshot) Had(problem corpus.Problem) bool {
	problem.Line = 0
	return s.warnings[problem]
}
