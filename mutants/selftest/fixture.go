package selftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

// A Fixture is raw files, and all that the gate should say of them.
type Fixture struct {
	Files plant.Files
	Roots []corpus.Root // besides Files
	// Settings changes the default policy. The user's settings never apply to a fixture.
	Settings func(*detector.Policy)
	// Likelihood, if set, is that of every pair, in place of the fitted model's. New weights then cannot tip the fixture.
	Likelihood float64
	// Want is every finding, each as "level rule name name...", with the names
	// sorted. Similar notes are compared only if there is one here: they are a
	// ranking, which any two skills can enter.
	Want []string
	// Outcome is by default Blocked if an error is wanted, and else Passed.
	Outcome detector.Outcome
	// Also, if set, checks more of the report.
	Also func(detector.Report) error

	baselines []detector.Baseline
}

// Expect returns the check that each fixture gets exactly its findings and its outcome.
func Expect(id, doc string, fixtures ...Fixture) Check {
	return Check{ID: id, Doc: doc, Run: func(ctx context.Context, subject *Subject) error {
		for _, fixture := range fixtures {
			if _, err := fixture.run(ctx, subject); err != nil {
				return err
			}
		}
		return nil
	}}
}

func (f Fixture) gate(subject *Subject) (detector.Gate, detector.Input) {
	gate := detector.Gate{Policy: detector.DefaultPolicy(), Stages: subject.Gate.Stages}
	if f.Likelihood != 0 {
		gate.Stages.Likelihood = always(f.Likelihood)
	}
	if f.Settings != nil {
		f.Settings(&gate.Policy)
	}
	return gate, detector.Input{Roots: append([]corpus.Root{f.Files.Root()}, f.Roots...), Baselines: f.baselines}
}

func (f Fixture) run(ctx context.Context, subject *Subject) (detector.Report, error) {
	gate, input := f.gate(subject)
	report, err := gate.Run(ctx, input)
	if err != nil {
		return report, err
	}
	wants := func(part string) bool {
		return slices.ContainsFunc(f.Want, func(want string) bool { return strings.Contains(" "+want, " "+part+" ") })
	}
	var got []string
	for _, finding := range report.Findings {
		if finding.Rule != detector.Similar || wants("note similar") {
			got = append(got, summary(finding))
		}
	}
	if err := sameSet(got, f.Want); err != nil {
		return report, err
	}
	outcome := detector.Passed
	if wants("error") {
		outcome = detector.Blocked
	}
	if outcome = cmp.Or(f.Outcome, outcome); report.Outcome != outcome {
		return report, fmt.Errorf("the outcome is %s, not %s", report.Outcome, outcome)
	}
	if f.Also != nil {
		return report, f.Also(report)
	}
	return report, nil
}

func summary(f detector.Finding) string {
	names := make([]string, len(f.Members))
	for i, member := range f.Members {
		names[i] = member.Name
	}
	slices.Sort(names)
	return fmt.Sprintf("%s %s %s", f.Level, f.Rule, strings.Join(names, " "))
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

func want(findings ...string) []string { return findings }

// skill returns a skill with prose of its own, and then the parts given. Its name is the folder's.
func skill(folder string, parts ...string) plant.Files {
	return described(folder, plant.Words("about "+folder, 8), plant.Words(folder, 40)+"\n"+strings.Join(parts, "\n"))
}

func described(folder, description, body string) plant.Files {
	return plant.Files{folder + "/SKILL.md": plant.Skill(strings.TrimSpace(description), body)}
}

// saying returns a skill with just this body.
func saying(folder string, parts ...string) plant.Files {
	return described(folder, plant.Words("about "+folder, 8), strings.Join(parts, "\n"))
}

// pair returns tool-a and tool-b, of size actions each, which share so many.
func pair(tool string, shared, size int) plant.Files {
	half := func(side string) plant.Files {
		if shared == size {
			return skill(tool+"-"+side, plant.Shell(tool, shared))
		}
		return skill(tool+"-"+side, plant.Shell(tool, shared), plant.Shell(tool+side, size-shared))
	}
	return files(half("a"), half("b"))
}

func files(parts ...plant.Files) plant.Files {
	all := plant.Files{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return all
}

func fence(language string, lines ...string) string {
	return "```" + language + "\n" + strings.Join(lines, "\n") + "\n```\n"
}

func always(likelihood float64) func(detector.Features) float64 {
	return func(detector.Features) float64 { return likelihood }
}
