package mutants

import (
	"golang.org/x/text/unicode/norm"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// Faults in reading and comparing scenarios.

func afterReadFeature(damage func(*[]corpus.Scenario, *[]corpus.Problem)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.ReadFeature
		s.ReadFeature = func(file corpus.File, language string) ([]corpus.Scenario, []corpus.Problem) {
			reached()
			scenarios, problems := next(file, language)
			damage(&scenarios, &problems)
			return scenarios, problems
		}
	}
}

func onScenario(damage func(*corpus.Scenario)) Fault {
	return afterReadFeature(func(scenarios *[]corpus.Scenario, _ *[]corpus.Problem) {
		for i := range *scenarios {
			damage(&(*scenarios)[i])
		}
	})
}

func onStep(damage func(*corpus.Step)) Fault {
	return onScenario(func(s *corpus.Scenario) {
		for i := range s.Steps {
			damage(&s.Steps[i])
		}
	})
}

var (
	swallowSyntaxErrors = afterReadFeature(func(_ *[]corpus.Scenario, problems *[]corpus.Problem) { *problems = nil })

	dropScenarios = afterReadFeature(func(scenarios *[]corpus.Scenario, _ *[]corpus.Problem) { *scenarios = nil })

	dropExamples    = onScenario(func(s *corpus.Scenario) { s.Examples = nil })
	dropBackgrounds = onScenario(func(s *corpus.Scenario) { s.Backgrounds = [2][]corpus.Step{} })
	runEmptyOutline = onScenario(func(s *corpus.Scenario) { s.RunsNothing = false })
	dropLastColumn  = onScenario(func(s *corpus.Scenario) {
		for _, table := range s.Examples {
			for row := 0; row < len(table) && len(table[row]) > 1; row++ {
				table[row] = table[row][:len(table[row])-1]
			}
		}
	})

	dropDocStrings  = onStep(func(step *corpus.Step) { step.DocString = "" })
	dropTables      = onStep(func(step *corpus.Step) { step.Table = nil })
	normaliseValues = onStep(func(step *corpus.Step) { step.Text = norm.NFKC.String(step.Text) })
)
