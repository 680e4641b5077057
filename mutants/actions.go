package mutants

import (
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/action"
)

// Faults in extracting and joining actions.

func onCode(damage func(*corpus.Code)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Actions
		s.Actions = func(files []corpus.Content) ([]action.Sighting, []corpus.Problem) {
			for _, file := range files {
				for i := range file.Code {
					reached()
					damage(&file.Code[i])
				}
			}
			return next(files)
		}
	}
}

func relabel(from, to corpus.Language) Fault {
	return onCode(func(code *corpus.Code) {
		if code.Language == from {
			code.Language = to
		}
	})
}

var (
	pythonAsShell = relabel(corpus.Python, corpus.Shell)
	skipInline    = relabel(corpus.Inline, corpus.Other)
)

func removeFromCode(marker string) Fault {
	return onCode(func(code *corpus.Code) { code.Text = strings.ReplaceAll(code.Text, marker, "") })
}

func onActions(damage func([]action.Sighting) []action.Sighting) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Actions
		s.Actions = func(files []corpus.Content) ([]action.Sighting, []corpus.Problem) {
			reached()
			actions, problems := next(files)
			return damage(actions), problems
		}
	}
}

func without(kind string) Fault {
	return onActions(func(actions []action.Sighting) []action.Sighting {
		return slices.DeleteFunc(actions, func(s action.Sighting) bool { return strings.HasPrefix(s.Action, kind) })
	})
}

var raiseFloor = onActions(func(actions []action.Sighting) []action.Sighting {
	actions = slices.DeleteFunc(actions, func(s action.Sighting) bool { return action.Platform().Match(s.Action) })
	if len(actions) <= action.Floor {
		return nil
	}
	return actions
})

func emptyPlatform(s *detector.Stages, reached func()) {
	s.Platform = func(detector.Policy) action.Patterns {
		reached()
		return action.Patterns{}
	}
}

func shiftMinShared(by int) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Classify
		s.Classify = func(overlap action.Overlap, minShared int) action.Class {
			reached()
			return next(overlap, minShared+by)
		}
	}
}

func countTwice(s *detector.Stages, reached func()) {
	next := s.Count
	s.Count = func(table *action.Table, judged int64, minShared int) action.Counts {
		reached()
		return next(table, 2*judged, minShared)
	}
}

func beforeDistinctive(damage func(spread int, isIdentity bool) (int, bool)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Distinctive
		s.Distinctive = func(policy detector.Policy, spread int, isIdentity bool) bool {
			reached()
			spread, isIdentity = damage(spread, isIdentity)
			return next(policy, spread, isIdentity)
		}
	}
}

func spreadAs(miscount func(int) int) Fault {
	return beforeDistinctive(func(spread int, isIdentity bool) (int, bool) { return miscount(spread), isIdentity })
}

var ignoreIdentity = beforeDistinctive(func(spread int, _ bool) (int, bool) { return spread, false })

func dropWithinBlocks(s *detector.Stages, reached func()) {
	next := s.Suspects
	s.Suspects = func(table *action.Table, visit func(action.Block)) {
		reached()
		next(table, func(block action.Block) {
			if !block.Within() {
				visit(block)
			}
		})
	}
}
