package corpus

import (
	"slices"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
)

// A Scenario is one scenario or outline, as written.
type Scenario struct {
	Path  string
	Line  int
	Title string
	Rule  string // the title of the Rule it is under, if any
	// Backgrounds are the feature's and the rule's. Scenarios under one share its slice.
	Backgrounds [2][]Step
	Steps       []Step
	Examples    []Table
	// ExampleLines and ExampleTags go with Examples: the line of each row, the header's first, and each table's own tags.
	ExampleLines [][]int
	ExampleTags  [][]string
	Tags         []string // the feature's, the rule's and its own
}

// A Step is a step's text without its keyword, and what is attached to it.
type Step struct {
	Text      string
	DocString string
	Table     Table

	Keyword      string // with its space
	HasDocString bool
	MediaType    string // of the doc string
}

// A Table is rows of cells.
type Table [][]string

// ReadFeature returns the scenarios of a .feature file; none if it does not parse.
func ReadFeature(file File) ([]Scenario, []Problem) {
	text, problems, err := file.read(mainFileLimit)
	if err != nil {
		return nil, []Problem{refusal(file.Path, Error, err)}
	}
	feature, descriptions, err := parseGherkin(text)
	if err != nil {
		return nil, []Problem{refusal(file.Path, Error, err)}
	}
	if feature == nil {
		return nil, problems
	}
	for _, typo := range mistypedKeywords(descriptions, gherkin.DialectsBuiltin().GetDialect(feature.Language)) {
		problems = append(problems, warning(file.Path, typo.line, typo.message))
	}
	return scenariosOf(feature, file.Path), problems
}

func scenariosOf(feature *messages.Feature, path string) (scenarios []Scenario) {
	add := func(parsed *messages.Scenario, inherited []string, rule string, backgrounds [2][]Step) {
		scenario := Scenario{Path: path, Line: int(parsed.Location.Line), Title: parsed.Name, Rule: rule, Backgrounds: backgrounds, Steps: stepsOf(parsed.Steps)}
		scenario.Tags = withTags(inherited, parsed.Tags)
		for _, examples := range parsed.Examples {
			if examples.TableHeader == nil {
				continue
			}
			rows := append([]*messages.TableRow{examples.TableHeader}, examples.TableBody...)
			lines := make([]int, len(rows))
			for i, row := range rows {
				lines[i] = int(row.Location.Line)
			}
			scenario.Examples, scenario.ExampleLines = append(scenario.Examples, tableOf(rows)), append(scenario.ExampleLines, lines)
			scenario.ExampleTags = append(scenario.ExampleTags, withTags(nil, examples.Tags))
		}
		scenarios = append(scenarios, scenario)
	}
	var background []Step
	tags := withTags(nil, feature.Tags)
	for _, child := range feature.Children {
		switch {
		case child.Background != nil:
			background = stepsOf(child.Background.Steps)
		case child.Scenario != nil:
			add(child.Scenario, tags, "", [2][]Step{background})
		case child.Rule != nil:
			both, ruleTags := [2][]Step{background}, withTags(tags, child.Rule.Tags)
			for _, inner := range child.Rule.Children {
				if inner.Background != nil {
					both[1] = stepsOf(inner.Background.Steps)
				} else {
					add(inner.Scenario, ruleTags, child.Rule.Name, both)
				}
			}
		}
	}
	return scenarios
}

// withTags shares the inherited list where there are no more.
func withTags(inherited []string, own []*messages.Tag) []string {
	tags := slices.Clip(inherited)
	for _, tag := range own {
		tags = append(tags, tag.Name)
	}
	return tags
}

func stepsOf(parsed []*messages.Step) []Step {
	steps := make([]Step, len(parsed))
	for i, step := range parsed {
		steps[i].Text, steps[i].Keyword = step.Text, step.Keyword
		if step.DocString != nil {
			steps[i].HasDocString, steps[i].DocString, steps[i].MediaType = true, step.DocString.Content, step.DocString.MediaType
		}
		if step.DataTable != nil {
			steps[i].Table = tableOf(step.DataTable.Rows)
		}
	}
	return steps
}

func tableOf(rows []*messages.TableRow) Table {
	table := make(Table, len(rows))
	for i, row := range rows {
		for _, cell := range row.Cells {
			table[i] = append(table[i], cell.Value)
		}
	}
	return table
}
