// Package mutants breaks the gate on purpose, one fault at a time, to show that each check of the
// self-test can fail.
package mutants

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/mutants/selftest"
)

// A Mutant is a deliberate bug of a kind that could be released by accident.
type Mutant struct {
	ID      string   `json:"id"` // stable across releases
	Slug    string   `json:"slug"`
	Doc     string   `json:"doc"`
	Killers []string `json:"expected"` // IDs of the checks that must all fail under this bug
	Break   Fault    `json:"-"`
	// BreakCommand is used instead of Break for a bug in the command-line program, such as in flag
	// parsing. It returns command with the bug added. The faulty code must call reached when it
	// runs.
	BreakCommand func(command selftest.Command, reached func()) selftest.Command `json:"-"`
}

// A Fault injects a bug by wrapping one of the detector's stages or damaging its input; it never
// reimplements the stage. The wrapper must call the function reached when it runs, so that a fault
// that never ran is not mistaken for one that the checks missed.
type Fault func(stages *detector.Stages, reached func())

// Green runs the checks with no mutant applied. It returns the IDs of those that fail in red, and
// all the other checks, even skipped or errored ones, in green. Mutants should be tried only against
// green, since a check that always fails would appear to catch every mutant.
func Green(ctx context.Context, checks []selftest.Check, subject selftest.Subject) (green []selftest.Check, red []string) {
	for _, result := range selftest.Run(ctx, checks, subject.Live()) {
		if result.Status == selftest.Failed {
			red = append(red, result.ID)
		} else {
			green = append(green, result.Check)
		}
	}
	return green, red
}

// A Status says whether the checks of the self-test caught a mutant.
type Status string

// The statuses.
const (
	Killed   Status = "killed"   // every check in the mutant's Killers failed
	Survived Status = "survived" // no check failed
	Errored  Status = "errored"  // inconclusive: a panic, a timeout, or the wrong checks failed
)

// A Trial is a mutant and the result of running the checks against it.
type Trial struct {
	Mutant
	Status   Status            `json:"status"`
	KilledBy []string          `json:"killed_by"` // IDs of all the checks that failed
	Detail   string            `json:"detail,omitempty"`
	Results  []selftest.Result `json:"-"`
}

// Try runs the checks against a copy of the gate that has the mutant's bug. It has no time limit of
// its own, so ctx should have a deadline.
func (m Mutant) Try(ctx context.Context, checks []selftest.Check, subject selftest.Subject) (trial Trial) {
	trial = Trial{Mutant: m, Status: Errored, KilledBy: []string{}}
	defer func() {
		if cause := recover(); cause != nil {
			trial.Detail = fmt.Sprint("panic: ", cause)
		}
	}()
	var reached atomic.Bool
	if reach := func() { reached.Store(true) }; m.BreakCommand != nil {
		subject.Command = m.BreakCommand(subject.Command, reach)
		checks = skipping(checks, "the fault is in the command line", func(c selftest.Check) bool { return !c.OfCommand })
	} else {
		// Skip the checks of the command line. They are slow, and a fault in the library must be
		// caught by the library's own checks.
		m.Break(&subject.Gate.Stages, reach)
		subject.Command = nil
	}
	trial.Results = selftest.Run(ctx, checks, subject.Live())
	crash := ""
	for _, result := range trial.Results {
		if result.Status == selftest.Failed {
			trial.KilledBy = append(trial.KilledBy, result.ID)
		} else if result.Status == selftest.Errored && crash == "" {
			crash, _, _ = strings.Cut(result.ID+": "+result.Detail, "\n")
		}
	}
	green := lists.Filter(m.Killers, func(id string) bool { return !slices.Contains(trial.KilledBy, id) })
	switch {
	case crash != "":
		trial.Detail = crash
	case len(trial.KilledBy) == 0 && !reached.Load():
		trial.Status, trial.Detail = Survived, "no check reached the fault"
	case len(trial.KilledBy) == 0:
		trial.Status = Survived
	case !reached.Load():
		trial.Detail = "checks turned red, but none reached the fault"
	case len(m.Killers) == 0:
		trial.Detail = "it names no check"
	case len(green) > 0:
		trial.Detail = "other checks turned red, but not " + strings.Join(green, ", ")
	default:
		trial.Status = Killed
	}
	return trial
}

// Named returns the checks that are listed in m.Killers, which are expected to fail under the
// mutant.
func (m Mutant) Named(checks []selftest.Check) []selftest.Check {
	return lists.Filter(checks, func(c selftest.Check) bool { return slices.Contains(m.Killers, c.ID) })
}

// sparing returns a copy of checks in which the command-line checks are skipped, except those in
// m.Killers. Such checks write files and start git, so running them for every mutant would double
// the time.
func (m Mutant) sparing(checks []selftest.Check) []selftest.Check {
	return skipping(checks, "the mutant does not name it", func(c selftest.Check) bool { return c.OfCommand && !slices.Contains(m.Killers, c.ID) })
}

func skipping(checks []selftest.Check, why string, isSkipped func(selftest.Check) bool) []selftest.Check {
	checks = slices.Clone(checks)
	for i, check := range checks {
		if isSkipped(check) {
			checks[i].Run = func(context.Context, *selftest.Subject) error { return fmt.Errorf("%w: %s", selftest.ErrSkipped, why) }
		}
	}
	return checks
}

// A Matrix is the result of running every check against every mutant.
type Matrix struct {
	Checks  []selftest.Result `json:"checks"` // the results with no mutant applied
	Mutants []Trial           `json:"mutants"`
	// Faults has a message for each reason why the matrix fails, such as a mutant that no check
	// caught, or a check that caught no mutant. The matrix passes if there are none.
	Faults []string `json:"faults"`
}

// trialTime is the time limit for trying one mutant. It is hundreds of times the usual duration, so
// only a mutant that hangs reaches it.
const trialTime = time.Minute

// RunMatrix runs every check against every mutant. Checks that need a user's catalog get the
// built-in sample. If progress is not nil, it is called after each mutant.
func RunMatrix(ctx context.Context, checks []selftest.Check, mutants []Mutant, progress func(done, total int)) Matrix {
	return RunMatrixWith(ctx, nil, checks, mutants, progress)
}

// RunMatrixWith is like RunMatrix, but can also run the checks and mutants of the command-line
// program, which it runs through command.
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
