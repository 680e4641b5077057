package mutants

import (
	"github.com/overlap-lint/overlap/detector"
)

// Faults in what an agent is taken to see.

func noTriggers(s *detector.Stages, reached func()) {
	next := s.Triggers
	s.Triggers = func(description string) []string {
		reached()
		return next(description)[:0]
	}
}

func noCut(s *detector.Stages, reached func()) {
	next := s.Seen
	s.Seen = func(description string, _ int) string {
		reached()
		return next(description, 0)
	}
}

func declinesAttract(s *detector.Stages, reached func()) {
	next := s.Clauses
	s.Clauses = func(description string) (string, string) {
		reached()
		serves, declines := next(description)
		return serves + declines, ""
	}
}
