package selftest

import (
	"context"

	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

func outcomeChecks() []Check {
	advisory := func(p *detector.Policy) { p.Advisory = true }
	both := func(p *detector.Policy) { p.Advisory, p.Strict = true, true }
	importing := func(globs ...string) func(*detector.Policy) {
		return func(p *detector.Policy) { p.Imported, p.Strict = globs, true }
	}
	allowing := func(rule detector.Rule) func(*detector.Policy) {
		return func(p *detector.Policy) {
			p.Allow = []detector.Waiver{{Rule: rule, Members: []string{"first-one", "second-one"}, Reason: "a fixture"}}
		}
	}
	return []Check{
		Expect("advisory", "--advisory lets an undeclared pair pass, and not a subsumed one",
			Fixture{Files: pair("frob", 10, 12), Settings: advisory, Want: want("warning undeclared frob-a frob-b")},
			Fixture{Files: pair("frob", 12, 12), Settings: advisory, Want: want("error subsumed frob-a frob-b")}),
		Expect("strict", "--strict blocks any authored undeclared pair, also beside --advisory",
			Fixture{Files: pair("frob", 8, 16), Settings: both, Want: want("error undeclared frob-a frob-b")}),
		Expect("imports", "a finding blocks unless all its members are imported",
			Fixture{Files: pair("frob", 10, 12), Settings: importing("frob-*"), Want: want("warning undeclared frob-a frob-b")},
			Fixture{Files: pair("frob", 10, 12), Settings: importing("frob-a"), Want: want("error undeclared frob-a frob-b")}),
		Expect("allow", "a waiver silences its own rule and members, and nothing else",
			Fixture{Files: copies("first-one", "second-one"), Settings: allowing(detector.Copy)},
			Fixture{Files: copies("first-one", "second-one"), Settings: allowing(detector.Subsumed), Want: want("error copy first-one second-one")},
			Fixture{
				Files: copies("first-one", "second-one", "third-one"), Settings: allowing(detector.Copy),
				Want: want("error copy first-one second-one third-one"),
			}),
		sinceBaseline("baseline", "a known finding stays known after a rename",
			Fixture{Files: copies("first-one", "second-one"), Want: want("error copy first-one second-one")},
			Fixture{Files: copies("first-one", "moved-one")}),
		sinceBaseline("baseline-new", "a known finding is new when a member joins, or it gets worse",
			Fixture{Files: files(copies("first-one", "second-one"), pair("frob", 11, 12)), Settings: func(p *detector.Policy) {
				p.Imported = []string{"frob-*"}
			},
				Want: want("error copy first-one second-one", "warning undeclared frob-a frob-b")},
			Fixture{
				Files: files(copies("first-one", "second-one", "third-one"), pair("frob", 11, 12)),
				Want:  want("error copy first-one second-one third-one", "error undeclared frob-a frob-b"),
			}),
	}
}

func copies(names ...string) plant.Files {
	all := plant.Files{}
	for _, name := range names {
		all = files(all, saying(name, plant.Words("one text", 60)))
	}
	return all
}

// sinceBaseline returns the check of one fixture against the findings of another.
func sinceBaseline(id, doc string, before, after Fixture) Check {
	return Check{ID: id, Doc: doc, Run: func(ctx context.Context, subject *Subject) error {
		report, err := before.run(ctx, subject)
		if err != nil {
			return err
		}
		later := after
		later.baselines = []detector.Baseline{report.Baseline()}
		_, err = later.run(ctx, subject)
		return err
	}}
}
