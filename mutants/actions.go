package mutants

import (
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/action"
)

// Faults in extracting actions.

// onCode returns a fault that alters each piece of code before its actions are extracted.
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

var (
	pythonAsShell = onCode(func(code *corpus.Code) {
		if code.Language == corpus.Python {
			code.Language = corpus.Shell
		}
	})
	dropPrompts = onCode(func(code *corpus.Code) { code.Text = strings.ReplaceAll(code.Text, "$ ", "") })
)

// without returns a fault that drops all actions with the given prefix.
func without(kind string) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Actions
		s.Actions = func(files []corpus.Content) ([]action.Sighting, []corpus.Problem) {
			reached()
			actions, problems := next(files)
			return slices.DeleteFunc(actions, func(seen action.Sighting) bool { return strings.HasPrefix(seen.Action, kind) }), problems
		}
	}
}

func emptyPlatform(s *detector.Stages, reached func()) {
	next := s.Sift
	s.Sift = func(_ action.Patterns, actions []action.Sighting) []action.Sighting {
		reached()
		return next(action.Patterns{}, actions)
	}
}
