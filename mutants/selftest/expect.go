package selftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

// A Fixture is raw files, and all that the gate should say of them under the default policy.
// It is for checks of your own; the built-in ones are archives.
type Fixture struct {
	Files plant.Files
	// Want is every finding but the similar notes, each as "level rule name name...", with the names sorted.
	Want []string
}

// Expect returns the check that each fixture gets exactly its findings, and is blocked only if one is an error.
func Expect(id, doc string, fixtures ...Fixture) Check {
	return Check{ID: id, Doc: doc, Run: func(ctx context.Context, subject *Subject) error {
		gate := detector.New(detector.DefaultPolicy())
		gate.Stages = subject.Gate.Stages
		for _, fixture := range fixtures {
			report, err := gate.Run(ctx, detector.Input{Roots: []corpus.Root{fixture.Files.Root()}})
			if err != nil {
				return err
			}
			outcome := detector.Passed
			if slices.ContainsFunc(fixture.Want, func(want string) bool { return strings.HasPrefix(want, "error ") }) {
				outcome = detector.Blocked
			}
			got := append(summaries(report.Findings, false), string(report.Outcome))
			if err := sameSet(got, append(slices.Clone(fixture.Want), string(outcome))); err != nil {
				return err
			}
		}
		return nil
	}}
}

// summaries returns each finding as "level rule name name...", sorted.
// Similar notes are a ranking that any two skills can enter, so they are left out unless withSimilar is true.
func summaries(findings []detector.Finding, withSimilar bool) (lines []string) {
	for _, f := range findings {
		if f.Rule == detector.Similar && !withSimilar {
			continue
		}
		names := lists.Map(f.Members, func(m detector.Member) string { return m.Name })
		slices.Sort(names)
		lines = append(lines, fmt.Sprintf("%s %s %s", f.Level, f.Rule, strings.Join(names, " ")))
	}
	slices.Sort(lines)
	return lines
}

func sameLines(got, want string) error {
	if got == want {
		return nil
	}
	return cmp.Or(sameSet(strings.Split(got, "\n"), strings.Split(want, "\n")), errors.New("the answer is in another order"))
}

// sameSet fails on what is unexpected as well as on what is missing.
func sameSet(got, want []string) error {
	var faults []string
	unexpected := slices.Clone(got)
	for _, item := range want {
		if i := slices.Index(unexpected, item); i >= 0 {
			unexpected = slices.Delete(unexpected, i, i+1)
		} else {
			faults = append(faults, "missing: "+item)
		}
	}
	for _, item := range unexpected {
		faults = append(faults, "unexpected: "+item)
	}
	if len(faults) > 0 {
		return errors.New(strings.Join(faults[:min(len(faults), 3)], "; "))
	}
	return nil
}
