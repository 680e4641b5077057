package selftest

import (
	"context"
	"strings"

	"github.com/overlap-lint/overlap/corpus/plant"
)

// pickingChecks are about what an agent sees when it picks.
func pickingChecks() []Check {
	const about = "Chases overdue invoices by letter and by phone, and records each promise to pay."
	with := func(name, description string) plant.Files { return described(name, description, plant.Words(name, 40)) }
	two := func(first, second string, findings ...string) Fixture {
		return Fixture{Files: files(with("first-one", first), with("second-one", second)), Likelihood: 0.1, Want: findings}
	}
	quoting := func(seed, rest string) string { return plant.Words(seed, 10) + rest }
	const says, handOff = ` Use when the user says "wrap up the sprint".`, " For letters, use second-one."
	manual := two(about, about)
	manual.Files["first-one/SKILL.md"] = strings.Replace(manual.Files["first-one/SKILL.md"], "---\n", "---\ndisable-model-invocation: true\n", 1)
	flat := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	long := flat(plant.Words("long", 220))
	return []Check{
		Expect("shared-trigger", "two descriptions that quote one phrase get a note, unless one names the other or declines the phrase",
			two(flat(quoting("a", says)), flat(quoting("b", says)), "note shared-trigger first-one second-one"),
			two(flat(quoting("a", says+handOff)), flat(quoting("b", says))),
			two(flat(quoting("a", ` Do not use for "wrap up the sprint".`)), flat(quoting("b", says)))),
		Expect("extended-trigger", "a description with a few words added is the same trigger",
			two(about, about+" Handles zloty, forint and koruna.", "warning same-trigger first-one second-one")),
		Expect("manual-only", "a skill that only the user can start competes for no request", manual),
		Expect("description-cut", "a hand-off past the cut is not seen", two(long+handOff, long, "warning same-trigger first-one second-one")),
		{ID: "route", Doc: "a request goes by names and descriptions, and not to one that declines it", Run: checkRoute},
	}
}

func checkRoute(ctx context.Context, subject *Subject) error {
	gate, input := Fixture{Files: files(
		described("bills", "Sends invoices. Not for refunds or refund letters.", "Body."),
		described("returns", "Handles a parcel that comes back damaged or late, and its refund.", "Body."),
		described("hidden", "Waters the plants.", strings.Repeat("Write a refund letter. ", 20)),
	)}.gate(subject)
	router, err := gate.Router(ctx, input)
	if err != nil {
		return err
	}
	var names []string
	matches, _ := router.Route("write a refund letter", 0)
	for _, match := range matches {
		names = append(names, match.Name)
	}
	return sameSet(names, want("returns"))
}
