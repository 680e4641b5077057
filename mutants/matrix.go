package mutants

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/mutants/selftest"
)

// A Matrix is the result of running every check against every mutant.
type Matrix struct {
	Checks  []selftest.Result `json:"checks"` // the results with no mutant applied
	Mutants []Trial           `json:"mutants"`
	// Faults lists the problems in the matrix, such as a mutant that survived. The matrix passes if
	// there are none.
	Faults []string `json:"faults"`
}

// trialTime is hundreds of times what a trial takes, so only a mutant that hangs runs out of it.
const trialTime = time.Minute

// RunMatrix tries each mutant, with the reference catalog for the live probes. progress may be nil.
func RunMatrix(ctx context.Context, checks []selftest.Check, mutants []Mutant, progress func(done, total int)) Matrix {
	return RunMatrixWith(ctx, nil, checks, mutants, progress)
}

// RunMatrixWith is RunMatrix where some checks and mutants are those of a command line.
func RunMatrixWith(ctx context.Context, command selftest.Command, checks []selftest.Check, mutants []Mutant, progress func(done, total int)) Matrix {
	subject := selftest.Subject{Gate: detector.New(detector.DefaultPolicy()), Catalog: sample.Reference(), Command: command}
	m := Matrix{Checks: selftest.Run(ctx, checks, subject.Live()), Faults: []string{}}
	fault := func(parts ...string) { m.Faults = append(m.Faults, strings.Join(parts, "")) }
	for i, mutant := range mutants {
		bounded, cancel := context.WithTimeout(ctx, trialTime)
		trial := mutant.Try(bounded, mutant.sparing(checks), subject)
		cancel()
		if slices.ContainsFunc(m.Mutants, func(earlier Trial) bool { return earlier.ID == mutant.ID }) {
			fault("two mutants are called ", mutant.ID)
		}
		m.Mutants = append(m.Mutants, trial)
		if trial.Status != Killed {
			fault(mutant.ID, " ", string(trial.Status), ": ", cmp.Or(trial.Detail, "no check turned red"))
		}
		if progress != nil {
			progress(i+1, len(mutants))
		}
	}
	for i, check := range m.Checks {
		switch {
		case slices.ContainsFunc(checks[:i], func(earlier selftest.Check) bool { return earlier.ID == check.ID }):
			fault("two checks are called ", check.ID)
		case check.Status != selftest.Passed:
			fault(check.ID, " ", string(check.Status), " on the unbroken gate: ", check.Detail)
		case !slices.ContainsFunc(m.Mutants, func(t Trial) bool { return t.Status == Killed && slices.Contains(t.KilledBy, check.ID) }):
			fault("no mutant turns ", check.ID, " red")
		}
	}
	return m
}
