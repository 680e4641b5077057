package selftest

import (
	"fmt"
	"strings"

	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

// runnerChecks hold the scenario rules to what behave, Reqnroll and Cucumber run.
func runnerChecks() []Check {
	one := func(lines ...string) string { return feature(append([]string{"Scenario: One"}, lines...)...) }
	two := func(lines ...string) string { return feature(append([]string{"Scenario: Two"}, lines...)...) }
	outline := func(title string, examples ...string) string {
		return feature(append([]string{"Scenario Outline: " + title, "When I ship <n> crates"}, examples...)...)
	}
	const duplicate, row = "error exact-duplicate One Two", "When I ship 2 crates"
	noProblem := nodes(one("Given a door"), feature("  Scenario: Two of the doors stay shut", "  when the wind blows", "    Given a gate"))
	noProblem.Also = func(r detector.Report) error {
		if len(r.Problems) > 0 {
			return fmt.Errorf("unexpected: %s", r.Problems[0].Message)
		}
		return nil
	}
	return []Check{
		Expect("step-types", "Given and Then are different steps, and And takes the type before it",
			nodes(one("Given a door"), two("Then a door")),
			nodes(one("Given a door", "Given a key"), "#language: de\nFunktionalität: F\nSzenario: Two\nAngenommen a door\nUnd a key\n", duplicate),
			nodes(one("Given a door", "Then a key"), two("Given a door", "And a key"))),
		Expect("values-as-typed", "a value is not normalised",
			nodes(one(`Given the name "ﬁn"`), two(`Given the name "fin"`)),
			nodes(one("Given the name \"a\u00a0b\""), two(`Given the name "a b"`)),
			nodes(one("Given the names", "| Ａ |"), two("Given the names", "| A |"))),
		Expect("language-regions", "a language may be given with its region", nodes("#language: en-US\n"+one(row), two(row), duplicate)),
		Expect("wrapped-titles", "the second line of a title is no misspelt step", noProblem),
		Expect("empty-examples", "an outline with no row runs nothing",
			nodes(outline("One", "Examples:", "| n |"), outline("Two", "Examples:", "| n |")), nodes(one(row), two(row, "Examples:"))),
		Expect("examples-tags", "tags on Examples count for their own rows",
			nodes(one(row), outline("Two", "Examples:", "| n |", "| 2 |", "@slow", "Examples:", "| n |", "| 3 |"), "warning covered One Two"),
			nodes(one(row), outline("Two", "Examples:", "| n |", "| 3 |", "@slow", "Examples:", "| n |", "| 2 |"), "note covered One Two")),
		Expect("unused-columns", "a column that no step uses tells rows apart",
			nodes(one("Given a door"), outline("Two in <browser>", "Examples:", "| n | browser |", "| 1 | a |", "| 1 | b |"))),
		Expect("covered-starts", "a scenario that only starts another gets a note",
			nodes(one(row), two(row, "Then they arrive"), "note covered One Two")),
		Expect("repeated-steps", "a run of steps in three scenarios is one note, and its parts are none", repeatedRun()),
	}
}

func repeatedRun() Fixture {
	const run = "When I open the page\nAnd I type my name\nAnd I type my password\nAnd I press the button"
	f := Fixture{Files: plant.Files{}, Want: want("note repeated-steps a b c")}
	for node := range strings.FieldsSeq("a b c") {
		f.Files[node+"/x.feature"] = feature("Scenario: "+node, "Given the service "+node, run, "Then I see "+node)
	}
	return f
}
