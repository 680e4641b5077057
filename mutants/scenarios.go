package mutants

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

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
		s.Covers = func(prints []scenario.Print, usual scenario.Types) []scenario.Cover {
			reached()
			return slices.DeleteFunc(next(prints, usual), isDropped)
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

var normaliseValues = onStep(func(step *corpus.Step) { step.Text = norm.NFKC.String(step.Text) })

// onFeatureText damages a feature before it is parsed.
func onFeatureText(damage func(text string) string) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.ReadFeature
		s.ReadFeature = func(file corpus.File) ([]corpus.Scenario, []corpus.Problem) {
			reached()
			if text, err := file.Text(); err == nil && damage(text) != text {
				file = corpus.InMemory(file.Path, damage(text))
			}
			return next(file)
		}
	}
}

var (
	unknownRegions = onFeatureText(func(text string) string { return strings.Replace(text, "#language: en-", "#language: en_", 1) })
	// With a blank line before it, the rest of a title stands where a step would.
	titlesEndAtTheLine = onFeatureText(func(text string) string { return titleLine.ReplaceAllString(text, "$0\n") })
	titleLine          = regexp.MustCompile(`(?m)^ +Scenario: .*\n`)
)

var poolExamplesTags = onScenario(func(s *corpus.Scenario) {
	s.Tags = slices.Concat(s.Tags, slices.Concat(s.ExampleTags...))
})

var dropLastColumn = onScenario(func(s *corpus.Scenario) {
	for _, table := range s.Examples {
		for row := 0; row < len(table) && len(table[row]) > 1; row++ {
			table[row] = table[row][:len(table[row])-1]
		}
	}
})

func startsAreEqual(s *detector.Stages, reached func()) {
	next := s.Covers
	s.Covers = func(prints []scenario.Print, usual scenario.Types) []scenario.Cover {
		reached()
		covers := next(prints, usual)
		for i := range covers {
			covers[i].IsStart = false
		}
		return covers
	}
}

func repeatsWithParts(s *detector.Stages, reached func()) {
	next := s.Repeats
	s.Repeats = func(prints []scenario.Print, usual scenario.Types) []scenario.Repeat {
		reached()
		repeats := next(prints, usual)
		for _, part := range repeats {
			part.Length--
			repeats = append(repeats, part)
		}
		return repeats
	}
}
