package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	messages "github.com/cucumber/messages/go/v34"

	"github.com/overlap-lint/overlap/corpus/lists"
)

// A Scenario is one scenario or outline, as written.
type Scenario struct {
	Path  string
	Line  int
	Title string
	Rule  string // the title of the Rule it is under, if any
	// Backgrounds holds the steps of the feature's Background, and then those of the Rule's.
	// Scenarios under the same Background share one slice.
	Backgrounds [2][]Step
	Steps       []Step
	Examples    []Table
	// ExampleLines and ExampleTags have one element for each table in Examples: the line number of
	// each row (the header first), and the table's own tags.
	ExampleLines [][]int
	ExampleTags  [][]string
	// BuiltInColumns is the number of columns that were appended to each table in Examples, one for
	// each placeholder in the steps that the Python runner behave fills in itself, such as
	// <row.id>.
	BuiltInColumns int
	// RunsNothing is true for an outline whose Examples have no data rows.
	RunsNothing bool
	Tags        []string // its own tags and those inherited from its feature and rule
	// Spans holds line ranges, each as a first and a last line number: one for each Background that
	// applies, and then one for the scenario itself.
	Spans [][2]int
}

// A Step is a step's text without its keyword, with its table or doc string.
type Step struct {
	Text      string
	DocString string
	Table     Table

	Type          StepType
	Line, EndLine int
	Keyword       string // including its trailing space, as in "Given "
	HasDocString  bool
	MediaType     string // of the doc string
	// AfterQuotes is the text after the doc string's opening quotes: MediaType with any whitespace
	// around it. It is kept because older baseline files identify a scenario by a hash that
	// includes that whitespace.
	AfterQuotes string
}

// A StepType is Given, When or Then. Some Gherkin runners match a step only with definitions of its
// type. A step that starts with And or But has the type of the step before it.
type StepType byte

// The step types. A step that starts with "*" has type Any.
const (
	Any StepType = iota
	Given
	When
	Then
)

var stepTypes = map[messages.StepKeywordType]StepType{
	messages.StepKeywordType_CONTEXT: Given, messages.StepKeywordType_ACTION: When, messages.StepKeywordType_OUTCOME: Then,
}

// A Table is a Gherkin data table or table of Examples, as a list of rows.
type Table [][]string

// ReadFeature returns the scenarios of a .feature file, or none if the file does not parse.
// language applies if the file has no "# language:" line, and defaults to English.
func ReadFeature(file File, language string) ([]Scenario, []Problem) {
	text, problems, err := file.read(mainFileLimit)
	if err != nil {
		return nil, []Problem{ProblemOf(file.Path, Error, err)}
	}
	feature, descriptions, err := parseGherkin(text, cmp.Or(language, "en"))
	if err != nil {
		problem := ProblemOf(file.Path, Error, err)
		if other := languageThatFits(text); other != "" {
			problem.Message += fmt.Sprintf(`. It reads in another language: put "language: %s" in the settings, or "# language: %[1]s" on its first line`, other)
		}
		return nil, []Problem{problem}
	}
	if feature == nil {
		return nil, problems
	}
	for _, typo := range mistypedKeywords(descriptions, dialects{}.GetDialect(feature.Language)) {
		problems = append(problems, warning(file.Path, typo.line, typo.message))
	}
	return scenariosOf(feature, file.Path), problems
}

// surroundings are the tags and Background steps that a scenario inherits from its feature or rule.
type surroundings struct {
	rule        string
	tags        []string
	backgrounds [2][]Step
	spans       [][2]int
}

func (s *surroundings) addBackground(level int, parsed *messages.Background) {
	s.backgrounds[level] = s.stepsOf(parsed.Steps)
	s.spans = append(slices.Clip(s.spans), [2]int{int(parsed.Location.Line), lastLine(parsed.Location, parsed.Steps)})
}

func scenariosOf(feature *messages.Feature, path string) (scenarios []Scenario) {
	outer := surroundings{tags: withTags(nil, feature.Tags)}
	for _, child := range feature.Children {
		switch {
		case child.Background != nil:
			outer.addBackground(0, child.Background)
		case child.Scenario != nil:
			scenarios = append(scenarios, outer.scenario(child.Scenario, path))
		case child.Rule != nil:
			inner := outer
			inner.rule, inner.tags = child.Rule.Name, withTags(outer.tags, child.Rule.Tags)
			for _, part := range child.Rule.Children {
				if part.Background != nil {
					inner.addBackground(1, part.Background)
				} else {
					scenarios = append(scenarios, inner.scenario(part.Scenario, path))
				}
			}
		}
	}
	return scenarios
}

func (s *surroundings) scenario(parsed *messages.Scenario, path string) Scenario {
	scenario := Scenario{
		Path: path, Line: int(parsed.Location.Line), Title: parsed.Name, Rule: s.rule, Backgrounds: s.backgrounds,
		Steps: s.stepsOf(parsed.Steps), RunsNothing: len(parsed.Examples) > 0, Tags: withTags(s.tags, parsed.Tags),
	}
	span := [2]int{scenario.Line, lastLine(parsed.Location, parsed.Steps)}
	if len(parsed.Tags) > 0 {
		span[0] = int(parsed.Tags[0].Location.Line)
	}
	builtIn := builtInColumnsOf(scenario)
	scenario.BuiltInColumns = len(builtIn)
	for number, examples := range parsed.Examples {
		if examples.TableHeader == nil {
			continue
		}
		scenario.RunsNothing = scenario.RunsNothing && len(examples.TableBody) == 0
		rows := append([]*messages.TableRow{examples.TableHeader}, examples.TableBody...)
		lines := lists.Map(rows, func(row *messages.TableRow) int { return int(row.Location.Line) })
		table := tableOf(rows)
		for _, column := range builtIn {
			table[0] = append(table[0], column.name)
			for row := 1; row < len(table); row++ {
				table[row] = append(table[row], column.value(examples.Name, number+1, row))
			}
		}
		scenario.Examples = append(scenario.Examples, table)
		scenario.ExampleLines = append(scenario.ExampleLines, lines)
		scenario.ExampleTags = append(scenario.ExampleTags, withTags(nil, examples.Tags))
		span[1] = lines[len(lines)-1]
	}
	scenario.Spans = append(slices.Clip(s.spans), span)
	return scenario
}

// A builtInColumn is a placeholder, such as <row.id>, that the Python runner behave fills in
// without a column in the Examples table. Its value is computed from the title of an Examples
// block, that block's number and the row's number.
type builtInColumn struct {
	name  string
	value func(title string, examples, row int) string
}

var builtInColumns = []builtInColumn{
	{"examples.name", func(title string, _, _ int) string { return title }},
	{"examples.index", func(_ string, examples, _ int) string { return strconv.Itoa(examples) }},
	{"row.index", func(_ string, _, row int) string { return strconv.Itoa(row) }},
	{"row.id", func(_ string, examples, row int) string { return fmt.Sprintf("%d.%d", examples, row) }},
}

// builtInColumnsOf returns the placeholders in a scenario's steps that the Python runner behave
// fills in itself, such as <row.id>.
func builtInColumnsOf(scenario Scenario) []builtInColumn {
	return lists.Filter(builtInColumns, func(column builtInColumn) bool {
		return slices.ContainsFunc(scenario.Steps, func(step Step) bool { return strings.Contains(step.Text, "<"+column.name+">") })
	})
}

func lastLine(heading *messages.Location, steps []*messages.Step) int {
	if len(steps) == 0 {
		return int(heading.Line)
	}
	switch last := steps[len(steps)-1]; {
	case last.DataTable != nil:
		return int(last.DataTable.Rows[len(last.DataTable.Rows)-1].Location.Line)
	case last.DocString != nil:
		closingQuotes := int(last.DocString.Location.Line) + 1
		if content := last.DocString.Content; content != "" {
			closingQuotes += strings.Count(content, "\n") + 1
		}
		return closingQuotes
	default:
		return int(last.Location.Line)
	}
}

// withTags returns the inherited tags followed by own. It does not copy inherited if own is empty.
func withTags(inherited []string, own []*messages.Tag) []string {
	return append(slices.Clip(inherited), lists.Map(own, func(tag *messages.Tag) string { return tag.Name })...)
}

func (s *surroundings) stepsOf(parsed []*messages.Step) []Step {
	steps, last := make([]Step, len(parsed)), Any
	for _, background := range s.backgrounds {
		if len(background) > 0 {
			last = background[len(background)-1].Type
		}
	}
	for i, step := range parsed {
		if step.KeywordType != messages.StepKeywordType_CONJUNCTION {
			last = stepTypes[step.KeywordType]
		}
		steps[i] = Step{Text: step.Text, Keyword: step.Keyword, Type: last, Line: int(step.Location.Line), EndLine: lastLine(nil, parsed[:i+1])}
		if step.DocString != nil {
			steps[i].HasDocString = true
			steps[i].DocString = step.DocString.Content
			steps[i].MediaType = strings.TrimSpace(step.DocString.MediaType)
			steps[i].AfterQuotes = step.DocString.MediaType
		}
		if step.DataTable != nil {
			steps[i].Table = tableOf(step.DataTable.Rows)
		}
	}
	return steps
}

func tableOf(rows []*messages.TableRow) Table {
	return lists.Map(rows, func(row *messages.TableRow) []string {
		return lists.Map(row.Cells, func(cell *messages.TableCell) string { return cell.Value })
	})
}
