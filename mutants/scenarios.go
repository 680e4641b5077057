package mutants

import (
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// Faults in reading and comparing scenarios.

func afterReadFeature(damage func(*[]corpus.Scenario, *[]corpus.Problem)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.ReadFeature
		s.ReadFeature = func(file corpus.File) ([]corpus.Scenario, []corpus.Problem) {
			reached()
			scenarios, problems := next(file)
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

func scopeAs(scope scenario.Scope) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Scenarios
		s.Scenarios = func(prints []scenario.Print, _ scenario.Scope) []scenario.Group {
			reached()
			return next(prints, scope)
		}
	}
}

func withPaths(shorten func(name string) string) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Scenarios
		s.Scenarios = func(prints []scenario.Print, scope scenario.Scope) []scenario.Group {
			reached()
			prints = slices.Clone(prints)
			for i := range prints {
				prints[i].Path = shorten(prints[i].Path)
			}
			return next(prints, scope)
		}
	}
}

var (
	loseFolders     = withPaths(path.Base)
	nodesByBaseName = withPaths(func(name string) string { return path.Join(path.Base(path.Dir(name)), path.Base(name)) })
)

func droppingCovers(isDropped func(scenario.Cover) bool) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Covers
		s.Covers = func(prints []scenario.Print) []scenario.Cover {
			reached()
			return slices.DeleteFunc(next(prints), isDropped)
		}
	}
}

func beforeOutlines(damage func(*scenario.Print)) Fault {
	return func(s *detector.Stages, reached func()) {
		s.Outlines = withDamage(s.Outlines, func(prints *[]scenario.Print) {
			*prints = slices.Clone(*prints)
			for i := range *prints {
				damage(&(*prints)[i])
			}
		}, reached)
	}
}

var (
	outlineAcrossFiles = beforeOutlines(func(p *scenario.Print) { p.Path = path.Dir(p.Path) })
	outlineAcrossRules = beforeOutlines(func(p *scenario.Print) { p.Background = scenario.Digest{} })
)

var (
	swallowSyntaxErrors = afterReadFeature(func(_ *[]corpus.Scenario, problems *[]corpus.Problem) { *problems = nil })
	dropRules           = afterReadFeature(func(scenarios *[]corpus.Scenario, _ *[]corpus.Problem) {
		*scenarios = slices.DeleteFunc(*scenarios, func(s corpus.Scenario) bool { return s.Rule != "" })
	})

	titleAsStep     = onScenario(func(s *corpus.Scenario) { s.Steps = append(s.Steps, corpus.Step{Text: s.Title}) })
	dropExamples    = onScenario(func(s *corpus.Scenario) { s.Examples = nil })
	dropBackgrounds = onScenario(func(s *corpus.Scenario) { s.Backgrounds = [2][]corpus.Step{} })
	sortSteps       = onScenario(func(s *corpus.Scenario) {
		slices.SortFunc(s.Steps, func(a, b corpus.Step) int { return strings.Compare(a.Text, b.Text) })
	})
	dropDocStrings = onStep(func(step *corpus.Step) { step.DocString = "" })
	dropTables     = onStep(func(step *corpus.Step) { step.Table = nil })

	lowerValues    = onStep(func(step *corpus.Step) { step.Text = strings.ToLower(step.Text) })
	trimDocStrings = onStep(func(step *corpus.Step) { step.DocString = strings.Join(strings.Fields(step.DocString), " ") })
	dropMediaTypes = onStep(func(step *corpus.Step) { step.MediaType = "" })
	dropTags       = onScenario(func(s *corpus.Scenario) { s.Tags = nil })

	coverEqualsOnly  = droppingCovers(func(c scenario.Cover) bool { return c.IsStart })
	coverAcrossFiles = droppingCovers(func(c scenario.Cover) bool { return c.Covered.Path == c.By.Path })
	coverWholesOnly  = droppingCovers(func(c scenario.Cover) bool { return !c.IsWhole })

	scopeAll       = scopeAs(scenario.All)
	scopeCrossNode = scopeAs(scenario.CrossNode)
)
