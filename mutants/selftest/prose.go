package selftest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

func proseChecks() []Check {
	words := plant.Words
	text := words("one text", 104) // 100 shingles
	keeping := func(shingles int) plant.Files {
		kept := strings.Join(strings.Fields(text)[:shingles+4], " ")
		return files(saying("first-one", text), saying("second-one", kept, words("own", 100)))
	}
	sharing := func(n int) plant.Files {
		all := plant.Files{}
		for _, name := range []string{"first-one", "second-one", "third-one"} {
			all = files(all, saying(name, words(name, 90), words("block", n), words(name+" again", 90)))
		}
		return all
	}
	templated := func(names ...string) plant.Files {
		all := plant.Files{}
		for _, name := range names {
			all = files(all, saying(name, words("template", 120), words(name, 40)))
		}
		return all
	}
	// The notice is too short for a passage or a template, but outweighs the rest by repeating its words.
	noticed := func(name string) plant.Files {
		return saying(name, strings.Repeat(words("notice", 12), 4), words(name, 50))
	}
	original := skill("skills/frob-run")
	mirror := plant.Files{".claude/skills/frob-run/SKILL.md": original["skills/frob-run/SKILL.md"]}
	return []Check{
		Expect("copy-threshold", "90% of the shorter body is a copy, and 89% is not",
			Fixture{Files: keeping(90), Want: want("error copy first-one second-one")},
			Fixture{Files: keeping(89), Likelihood: 0.5, Want: want("warning fork first-one second-one")}),
		Expect("copy-groups", "copies are one finding, and the parts of a whole stay strangers",
			Fixture{Files: copies("first-one", "second-one", "third-one"), Want: want("error copy first-one second-one third-one")}, Fixture{
				Files: files(saying("first-one", text), saying("second-one", words("other", 60)), saying("both-of-them", text, words("other", 60))),
				Want:  want("error copy both-of-them first-one", "error copy both-of-them second-one"),
			}),
		Expect("mirror", "a mirror is a note, and no copy", Fixture{Files: files(original, mirror), Want: want("note same-name frob-run frob-run")}),
		Expect("drifted-mirror", "a mirror whose bundle has drifted warns", Fixture{
			Files: files(original, mirror, plant.Files{"skills/frob-run/run.sh": "frob --new\n", ".claude/skills/frob-run/run.sh": "frob --old\n"}),
			Want:  want("warning same-name frob-run frob-run"),
		}),
		Expect("name-spelling", "a_b and A-b are one name", Fixture{
			Files: files(skill("frob_run"), skill("Frob-run")), Want: want("warning same-name Frob-run frob_run"),
		}),
		Expect("family", "three skills of one template are one note, and two are no family",
			Fixture{Files: templated("alpha", "beta", "gamma"), Want: want("note family alpha beta gamma")},
			Fixture{Files: templated("alpha", "beta"), Likelihood: 0.5, Want: want("warning fork alpha beta")}),
		Expect("passage", "a shared block of 50 words is one note, and one of 49 is none",
			Fixture{Files: sharing(50), Want: want("note passage first-one second-one third-one")}, Fixture{Files: sharing(49)}),
		Expect("similar", "the same terms in another order are similar, and shared boilerplate is not", Fixture{
			Files: files(
				saying("first-one", text), saying("second-one", reversed(text)),
				noticed("alpha"), noticed("beta"), noticed("gamma")),
			Likelihood: 0.2, Want: want("note similar first-one second-one"),
		}),
		ranks("cosine", "raw cosine is exact, and a pair on the threshold is listed",
			detector.ProseQuery{Weighting: detector.RawWeights, Threshold: 0.5}, files(
				saying("one", "apple apple apple banana and the cherry"), saying("two", "Apple banana banana damson"),
				saying("three", "fig grape hazel kiwi"), saying("four", "fig grape lemon mango"), saying("five", "fig nut olive pear"),
			), "one two 0.6155", "four three 0.5000"),
		ranks("hand-off-wording", "sentences that hand work on make no pair closer", detector.ProseQuery{
			Weighting: detector.DistinctiveWeights, Threshold: 0.01,
		}, files(
			described("fig-peel", "Peels. For stoning ripe plums, see plum-stone.", "Knife."),
			described("plum-stone", "Stones. For peeling ripe figs, see fig-peel.", "Spoon."),
		)),
	}
}

func reversed(text string) string {
	words := strings.Fields(text)
	slices.Reverse(words)
	return strings.Join(words, " ")
}

// ranks returns the check that a query gets exactly these pairs, each as "a b score".
func ranks(id, doc string, query detector.ProseQuery, catalog plant.Files, pairs ...string) Check {
	return Check{ID: id, Doc: doc, Run: func(ctx context.Context, subject *Subject) error {
		gate, input := Fixture{Files: catalog}.gate(subject)
		report, err := gate.Prose(ctx, input, query)
		if err != nil {
			return err
		}
		var got []string
		for _, p := range report.Pairs {
			got = append(got, fmt.Sprintf("%s %s %.4f", p.A, p.B, p.Similarity))
		}
		return sameSet(got, pairs)
	}}
}
