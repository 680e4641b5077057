package scenario_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// randomFeature draws from so few steps that many runs are equal, or start one another.
func randomFeature(random *rand.Rand) string {
	var text strings.Builder
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	steps := func(most int) {
		for range random.IntN(most + 1) {
			text.WriteString(pick("Given ", "Given ", "Given ", "Then ") + pick("a", "a", `b "x"`, `b "X"`, `b "<v>"`, `b "<w>"`) + "\n")
			text.WriteString(pick("", "", "", "", "", "", "| x |\n", "| <v> |\n", "```\n<v>\n```\n", "```<v>\nx\n```\n", "```x\nx\n```\n"))
		}
	}
	text.WriteString("Feature: F\n")
	for rule := range 1 + random.IntN(2) {
		text.WriteString(strings.Repeat("Rule: R\n", rule) + "Background:\n")
		steps(2)
		for range random.IntN(4) {
			text.WriteString("Scenario: S\n")
			steps(2)
			tables := random.IntN(5) / 2
			if tables > 0 || random.IntN(4) == 0 {
				// Cucumber's pickles do not show a column that no step uses, so each is used.
				text.WriteString("When " + pick("<v><w>", "<w><v>", "xX") + "\n" + strings.Repeat("When <v> <w>\n", min(tables, 1)))
			}
			for range tables {
				text.WriteString("Examples:\n" + pick("| v | w |\n", "| w | v |\n"))
				for range random.IntN(3) {
					text.WriteString(pick("| x | X |\n", "| X | x |\n", "| <w> | x |\n"))
				}
			}
		}
	}
	return text.String()
}

// picklesOf returns what Cucumber runs, by the place of each scenario or row.
func picklesOf(t *testing.T, name, text string, runs map[string][]string) {
	t.Helper()
	newID := (&messages.Incrementing{}).NewId
	document, err := gherkin.ParseGherkinDocument(strings.NewReader(text), newID)
	if err != nil {
		t.Fatal(err)
	}
	for _, pickle := range gherkin.Pickles(*document, name, newID) {
		for _, step := range pickle.Steps {
			argument, _ := json.Marshal(step.Argument)
			location := fmt.Sprint(name, ":", pickle.Location.Line)
			runs[location] = append(runs[location], string(step.Type)+step.Text+string(argument))
		}
	}
}

func startsWith(run, start []string) bool {
	return len(run) >= len(start) && slices.Equal(run[:len(start)], start)
}

func TestCoversAndDuplicatesAgreeWithCucumbersPickles(t *testing.T) {
	covered := 0
	for seed := range uint64(400) {
		random, runs := rand.New(rand.NewPCG(seed, 2)), map[string][]string{}
		var fingerprints []scenario.Fingerprint
		for _, name := range []string{"a/x.feature", "b/x.feature"} {
			text := randomFeature(random)
			picklesOf(t, name, text, runs)
			scenarios, _ := corpus.ReadFeature(corpus.File{FS: plant.Files{name: text}.Root().FS, Name: name, Path: name}, "")
			fingerprints = append(fingerprints, scenario.Fingerprints(scenarios)...)
		}
		runOf := func(p scenario.Fingerprint, row int) string { return fmt.Sprint(p.Path, ":", max(row, p.Line)) }
		for _, group := range scenario.Groups(fingerprints, scenario.All) {
			if a, b := group.Members[0], group.Members[1]; group.Kind == scenario.ExactDuplicate &&
				!slices.Equal(runs[runOf(a, 0)], runs[runOf(b, 0)]) {
				t.Fatalf("seed %d: %s and %s run differently", seed, runOf(a, 0), runOf(b, 0))
			}
		}
		left := maps.Clone(runs)
		for _, c := range scenario.Covers(fingerprints, scenario.UsualTypes(fingerprints), nil) {
			for i, row := range c.Rows {
				if !startsWith(runs[runOf(c.By, c.ByRows[i])], runs[runOf(c.Covered, row)]) {
					t.Fatalf("seed %d: %s does not cover %s", seed, runOf(c.By, c.ByRows[i]), runOf(c.Covered, row))
				}
				delete(left, runOf(c.Covered, row))
				covered++
			}
		}
		// Following the advice loses no run, and leaves none that is redundant.
		for location, run := range runs {
			holders := 0
			for _, other := range left {
				if startsWith(other, run) {
					holders++
				}
			}
			if holders == 0 || left[location] != nil && holders > 1 {
				t.Fatalf("seed %d: %d of the runs that are left start with %s", seed, holders, location)
			}
		}
	}
	if covered < 300 {
		t.Errorf("only %d runs were covered", covered)
	}
}

func read(text string) []scenario.Fingerprint {
	scenarios, _ := corpus.ReadFeature(corpus.File{FS: plant.Files{"f": "Feature: F\n" + text}.Root().FS, Name: "f", Path: "f"}, "")
	return scenario.Fingerprints(scenarios)
}

func TestAnOutlineThatExpandsTooFarIsSetAside(t *testing.T) {
	fingerprints := read("Scenario: Huge\nGiven <n>" + strings.Repeat(" x", 50_000) + "\nExamples:\n|n|\n" + strings.Repeat("|1|\n",
		1000) + "Scenario: Small\nGiven <n>\nExamples:\n|n|\n|1|\n|1|")
	problems, covers := scenario.LimitRuns(fingerprints), scenario.Covers(fingerprints, scenario.UsualTypes(fingerprints), nil)
	if len(problems) != 1 || problems[0].Line != 2 || len(covers) != 1 || covers[0].Covered.Title != "Small" {
		t.Errorf("%v, and %d covers", problems, len(covers))
	}
}

func TestOutlines(t *testing.T) {
	for steps, want := range map[string][]string{
		`buy 1 "a"|buy 2 "b"|buy 3 "a"`:              {`Given buy <value> "<value2>"`, "[[value value2] [1 a] [2 b] [3 a]]"},
		`add -1 <value>|add 2 <value>|add 3 <value>`: {"Given add <value2> <value>", "[[value2] [-1] [2] [3]]"},
		`say "a"|say "b"|say " c"`:                   nil,
		`buy 1|buy 2|buy 2`:                          nil,
		`buy 1|buy 2|sell 3`:                         nil,
		`use v1|use v2|use v3`:                       nil,
		`1 1 1 1 1|2 1 1 2 1|3 1 2 4 5`: {
			"Given <value> 1 <value2> <value3> <value4>", "[[value value2 value3 value4] [1 1 1 1] [2 1 2 1] [3 2 4 5]]",
		},
		`1 2 3 4 5 6|2 3 4 5 6 7|3 4 5 6 7 8`: nil,
	} {
		var got []string
		for _, o := range scenario.Outlines(read("Scenario: S\nGiven " + strings.ReplaceAll(steps, "|", "\nScenario: S\nGiven "))) {
			got = append(slices.Clone(o.Steps), fmt.Sprint(o.Examples))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", steps, diff)
		}
	}
}

func TestTheLimitOfExamplesIsForAllOfAFile(t *testing.T) {
	outline := "Scenario: S\nGiven <n>" + strings.Repeat(" x", 50_000) + "\nExamples:\n|n|\n" + strings.Repeat("|1|\n", 400)
	if one, many := scenario.LimitRuns(read(outline)), scenario.LimitRuns(read(outline+outline)); len(one) > 0 || len(many) != 1 {
		t.Errorf("one has %v, and two have %v", one, many)
	}
}

func TestTagsTellScenariosApartInAnyOrder(t *testing.T) {
	fingerprints := read("@a @b\nScenario: S\nGiven x\n@b @a @c\nScenario: S\nGiven x\n@a\nScenario: S\nGiven x\n@c\nScenario: S\nGiven x\n")
	scenario.SetApart(fingerprints, []string{"{a,b}"})
	if fingerprints[0].Apart != fingerprints[1].Apart || fingerprints[0].Apart == fingerprints[2].Apart || fingerprints[3].Apart != (scenario.Digest{}) {
		t.Errorf("they are set apart as %v", fingerprints)
	}
}

func TestTheFormerKeyOfATitleIsOfTheTitleAlone(t *testing.T) {
	fingerprints := read("Scenario: Pay\nGiven a\nScenario: PAY\nGiven b\n")
	keyOf := func(p scenario.Fingerprint) scenario.Digest {
		return scenario.Group{Kind: scenario.TitleOverlap, Members: []scenario.Fingerprint{p}}.FormerKeys()[0]
	}
	if keyOf(fingerprints[0]) != keyOf(fingerprints[1]) {
		t.Error("the steps count")
	}
}
