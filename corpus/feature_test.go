package corpus

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const wholeFeature = `Feature: F
  Background:
    Given one
  Scenario: Plain
    When two
      """
      Scenario: only text
      """
  Rule: R
    Background:
      Given three
    Scenario Outline: Ruled
      * <n>
        | a | b |
      Examples:
        | n |
        | 4 |
      Examples: none
`

func TestFeature(t *testing.T) {
	got, problems := ReadFeature(file("f", "\ufeff"+strings.ReplaceAll(wholeFeature, "\n", "\r")), "")
	one, three := []Step{{Keyword: "Given ", Text: "one", Type: Given, Line: 3, EndLine: 3}}, []Step{{
		Keyword: "Given ", Text: "three", Type: Given, Line: 11, EndLine: 11,
	}}
	want := []Scenario{
		{
			Path: "f", Line: 4, Title: "Plain", Backgrounds: [2][]Step{one}, Spans: [][2]int{{2, 3}, {4, 8}},
			Steps: []Step{{Keyword: "When ", Type: When, Line: 5, EndLine: 8, Text: "two", HasDocString: true, DocString: "Scenario: only text"}},
		},
		{
			Path: "f", Line: 12, Title: "Ruled", Rule: "R", Backgrounds: [2][]Step{one, three}, Spans: [][2]int{{2, 3}, {10, 11}, {12, 17}},
			Steps:    []Step{{Keyword: "* ", Line: 13, EndLine: 14, Text: "<n>", Table: Table{{"a", "b"}}}},
			Examples: []Table{{{"n"}, {"4"}}}, ExampleLines: [][]int{{16, 17}}, ExampleTags: [][]string{nil},
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	expectProblem(t, problems, "")
}

const opening = "Feature: F\nScenario: S\n"

func docString(lines int) string {
	return opening + "Given x\n\"\"\"\n" + strings.Repeat("y\n", lines) + "\"\"\"\n"
}

var features = map[string]struct{ text, problem string }{
	"empty":               {"", ""},
	"a long line":         {opening + "Given " + strings.Repeat("x", 100_000), ""},
	"no-break spaces":     {opening + "\u00a0Given\u00a0x\nWhen y\nThen\u00a0z\n", ""},
	"a full doc string":   {docString(5000), ""},
	"a long doc string":   {docString(5001), "f:4 error: over the limit of 5000 lines"},
	"syntax":              {opening + "Given x\nwhat now\n", `f:4 error: Gherkin syntax: unexpected "what now"`},
	"ragged table":        {opening + "Given x\n|a|\n|a|b|\n", "f:5 error: Gherkin syntax: inconsistent cell count"},
	"unknown language":    {"# language: xx\n" + opening, "f:1 error"},
	"space before colon":  {"Feature: F\nScenario : S\nGiven x\n", `f:2 warning: "Scenario : S" was read as description; did you mean "Scenario:"?`},
	"misspelt":            {"Feature: F\nAs a user\nSenario: S\nGiven x\n", "f:3 warning"},
	"no colon":            {"Feature: F\nScenario S\nGiven x\n", "f:2 warning"},
	"lower-case step":     {opening + "given x\nWhen y\n", `f:3 warning: "given x" was read as description; did you mean "Given"?`},
	"swapped letters":     {opening + "Gvien x\n", "f:3 warning"},
	"swapped in short":    {opening + "Tehn x\n", "f:3 warning"},
	"after a description": {opening + "Some words.\ngiven x\n", "f:4 warning"},
	"French":              {"# language: fr\nFonctionnalité: F\nScénario: S\nsoit x\n", `did you mean "Soit"`},
	"a plural":            {opening + "Givens are set up elsewhere.\nWhen y\n", ""},
	"ordinary prose":      {"Feature: F\nwhen it rains\nand so on, for\nexample: this\nScenario: S\nThey pay, and\nthen leave.\nGiven x\n", ""},
}

func TestFeatureProblems(t *testing.T) {
	for name, c := range features {
		t.Run(name, func(t *testing.T) {
			_, problems := ReadFeature(file("f", c.text), "")
			expectProblem(t, problems, c.problem)
		})
	}
}

func FuzzFeature(f *testing.F) {
	f.Add(wholeFeature)
	for _, c := range features {
		f.Add(c.text[:min(len(c.text), 500)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		scenarios, problems := ReadFeature(file("f", text), "")
		for _, p := range problems {
			if p.Line < 1 || p.Level == Error && len(scenarios) > 0 {
				t.Errorf("%v, with %d scenarios", p, len(scenarios))
			}
		}
	})
}

func TestTheLimitOfADocStringEndsWithIt(t *testing.T) {
	_, problems := ReadFeature(file("f",
		opening+"Given a\n```\nx\n```\n"+strings.Repeat("# far\n", maxDocStringLines)+"Scenario: T\nA description.\n"), "")
	expectProblem(t, problems, "")
}
