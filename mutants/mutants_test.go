package mutants_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/mutants"
	"github.com/overlap-lint/overlap/mutants/selftest"
)

func only(ids ...string) []selftest.Check {
	return slices.DeleteFunc(selftest.Checks(), func(c selftest.Check) bool { return !slices.Contains(ids, c.ID) })
}

func named(t *testing.T, name string, killers ...string) mutants.Mutant {
	t.Helper()
	listed, err := mutants.Listed(name, mutants.All())
	if err != nil {
		t.Fatal(err)
	}
	mutant := listed[0]
	mutant.Killers = killers
	return mutant
}

// beforeReading is a mutant that runs a function as each skill is read, on one of the gate's own goroutines.
func beforeReading(run func()) mutants.Mutant {
	return mutants.Mutant{ID: "X", Killers: []string{"flags"}, Break: func(s *detector.Stages, reached func()) {
		next := s.ReadEntry
		s.ReadEntry = func(files corpus.Entry) (corpus.Source, []corpus.Problem) {
			reached()
			run()
			return next(files)
		}
	}}
}

func TestOnlyARealKillCounts(t *testing.T) {
	silent := named(t, "M3", "flags")
	fault := silent.Break
	silent.Break = func(s *detector.Stages, _ func()) { fault(s, func() {}) }
	for name, c := range map[string]struct {
		mutant mutants.Mutant
		status mutants.Status
		detail string
	}{
		"killed":          {named(t, "no-flags", "flags"), mutants.Killed, ""},
		"identity":        {beforeReading(func() {}), mutants.Survived, ""},
		"never run":       {named(t, "m63", "flags"), mutants.Survived, "no check reached"},
		"a stage panics":  {beforeReading(func() { panic("boom") }), mutants.Errored, "panic: boom"},
		"it panics":       {mutants.Mutant{}, mutants.Errored, "panic"},
		"the wrong check": {named(t, "M3", "python"), mutants.Errored, "but not python"},
		"only one of two": {named(t, "M3", "flags", "python"), mutants.Errored, "but not python"},
		"it names none":   {named(t, "M3"), mutants.Errored, "names no check"},
		"not reached":     {silent, mutants.Errored, "none reached"},
	} {
		trial := c.mutant.Try(t.Context(), only("flags", "python"), selftest.Subject{
			Gate: detector.New(detector.DefaultPolicy()), Catalog: sample.Reference(),
		})
		if trial.Status != c.status || !strings.Contains(trial.Detail, c.detail) {
			t.Errorf("%s: %s (%s), want %s (%s)", name, trial.Status, trial.Detail, c.status, c.detail)
		}
	}
}

func TestAMutantThatHangsIsErrored(t *testing.T) {
	ctx, outOfTime := context.WithCancel(t.Context())
	hang := beforeReading(func() {
		outOfTime()
		<-t.Context().Done()
	})
	if trial := hang.Try(ctx, only("flags"), selftest.Subject{Gate: detector.New(detector.DefaultPolicy())}); trial.Status != mutants.Errored {
		t.Errorf("it is %s", trial.Status)
	}
}

func TestTheMatrixFails(t *testing.T) {
	noFlags := named(t, "M3", "flags")
	wrong := selftest.Expect("wrong", "", selftest.Fixture{})
	for want, c := range map[string]struct {
		checks  []selftest.Check
		mutants []mutants.Mutant
	}{
		"no mutant turns python red":        {only("flags", "python"), []mutants.Mutant{noFlags}},
		"X survived":                        {only("flags"), []mutants.Mutant{noFlags, beforeReading(func() {})}},
		"wrong failed on the unbroken gate": {append(only("flags"), wrong), []mutants.Mutant{noFlags}},
		"two mutants are called M3":         {only("flags"), []mutants.Mutant{noFlags, noFlags}},
		"two checks are called flags":       {append(only("flags"), only("flags")...), []mutants.Mutant{noFlags}},
	} {
		if faults := mutants.RunMatrix(t.Context(), c.checks, c.mutants, nil).Faults; len(faults) != 1 || !strings.Contains(faults[0], want) {
			t.Errorf("faults are %q, want %q", faults, want)
		}
	}
}

func TestListsAndRanges(t *testing.T) {
	for list, want := range map[string]string{
		"M2..m4,no-flags": "M2 M3 M4 M3", "M7": "M7", "M4..M2": "backwards", "M1..": "no mutant", "M0": "no mutant",
		"M11": "retired", "M11..M13": "retired", "M10..M14": "M10 M14", "M999": "no mutant", "7": "no mutant",
	} {
		listed, err := mutants.Listed(list, mutants.All())
		var got []string
		for _, mutant := range listed {
			got = append(got, mutant.ID)
		}
		if strings.Join(got, " ") != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s gives %v, %v; want %s", list, got, err, want)
		}
	}
}
