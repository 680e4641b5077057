package selftest

import (
	"strings"

	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/scenario"
)

func feature(lines ...string) string { return "Feature: F\n" + strings.Join(lines, "\n") + "\n" }

// nodes is two features, each in a folder of its own.
func nodes(left, right string, findings ...string) Fixture {
	return Fixture{Files: plant.Files{"a/x.feature": left, "b/y.feature": right}, Want: findings}
}

func scenarioChecks() []Check {
	const cart, pay = "Given a cart", "When I pay"
	plain := feature("Scenario: One", cart, pay)
	// differing is two scenarios that are the same but for the value that N stands for.
	differing := func(lines ...string) Fixture {
		with := func(title, value string) string {
			return feature("Scenario Outline: "+title, strings.ReplaceAll(strings.Join(lines, "\n"), "N", value))
		}
		return nodes(with("One", "1"), with("Two", "2"))
	}
	sameNode := plant.Files{"a/x.feature": plain, "a/y.feature": plain}
	return []Check{
		Expect("node-names", "two folders with one base name are two nodes", Fixture{
			Files: plant.Files{"a/common/x.feature": plain, "b/common/x.feature": plain}, Want: want("error exact-duplicate One One"),
		}),
		Expect("scenario-copy", "a scenario under a Rule, repeated in another folder, blocks",
			planted(sample.CopiedScenario, "error exact-duplicate A paid order is refunded Cancelling in time gives the money back")),
		Expect("scenario-wording", "title, case and spacing hide no duplicate, nor does *",
			nodes(plain, feature("@tag", "Example: Two", "* A  CART", "And i pay"), "error exact-duplicate One Two")),
		Expect("step-order", "steps in another order are another scenario",
			nodes(plain, feature("Scenario: One", pay, cart), "note title-overlap One One")),
		Expect("examples", "outlines with other Examples differ", differing("Given <n> items", "Examples:", "| n |", "| N |")),
		Expect("doc-strings", "steps with other doc strings differ", differing("Given the query", `"""`, "select N", `"""`)),
		Expect("data-tables", "steps with other tables differ", differing("Given the prices", "| tea | N |")),
		Expect("backgrounds", "the same steps after another Background only get a note",
			nodes(plain, feature("Background:", "Given a guest", "Scenario: Two", cart, pay), "note same-steps One Two")),
		Expect("scope", "a duplicate within one folder blocks only under scope all", Fixture{Files: sameNode, Want: want("warning covered One One")},
			Fixture{Files: sameNode, Settings: func(p *detector.Policy) { p.Scope = scenario.All }, Want: want("error exact-duplicate One One")}),
	}
}
