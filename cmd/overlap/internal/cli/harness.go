package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/calibrate"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/mutants"
	"github.com/overlap-lint/overlap/mutants/selftest"
)

// harness is the flags that test the gate instead of running it.
type harness struct {
	selfTest bool
	mutant   string
}

func harnessFlags(flags *pflag.FlagSet) *harness {
	h := &harness{}
	flags.BoolVar(&h.selfTest, "self-test", false, "prove that the gate, with your settings, still finds planted duplicates")
	flags.StringVar(&h.mutant, "mutate", "", "break the gate as mutant `Mn` does, and run the self-test; 1 means it was caught")
	return h
}

func (h *harness) isAskedFor(flags *pflag.FlagSet) bool { return h.selfTest || flags.Changed("mutate") }

func (s *session) selfTest(h *harness) (status, error) {
	if !slices.Contains(dataFormats, s.format) {
		return 0, fmt.Errorf("the self-test has no %s format; use text, json or toon", s.format)
	}
	if s.flags.Changed("mutate") {
		mutant, err := mutants.Named(h.mutant)
		if err != nil {
			return 0, err
		}
		return s.mutate(mutant)
	}
	subject := &selftest.Subject{Gate: s.gate, Catalog: s.input.Roots}
	results := selftest.Run(s.ctx, selftest.Checks(), subject)
	result := statusOfChecks(results)
	var advice *calibrate.Advice
	if result != statusToolFailed {
		index, err := subject.Index(s.ctx)
		if err != nil {
			return 0, err
		}
		advice = new(calibrate.Advise(index))
	}
	return result, s.emit(struct {
		Schema      int               `json:"schema"`
		Passed      bool              `json:"passed"`
		Checks      []selftest.Result `json:"checks"`
		Calibration *calibrate.Advice `json:"calibration"`
	}{render.Schema, result == statusPassed, results, advice}, func() { s.out.SelfTest(results, advice) })
}

func statusOfChecks(results []selftest.Result) status {
	result := statusPassed
	for _, check := range results {
		switch check.Status {
		case selftest.Errored:
			return statusToolFailed
		case selftest.Failed:
			result = statusBlocked
		case selftest.Passed, selftest.Skipped:
		}
	}
	return result
}

// mutateTime is long enough for the live probes on any catalog within the limits.
const mutateTime = 10 * time.Minute

func (s *session) mutate(mutant mutants.Mutant) (status, error) {
	ctx, cancel := context.WithTimeout(s.ctx, mutateTime)
	defer cancel()
	trial := mutant.Try(ctx, selftest.Checks(), s.gate, s.input.Roots)
	result := map[mutants.Status]status{mutants.Killed: statusBlocked, mutants.Survived: statusPassed, mutants.Errored: statusToolFailed}[trial.Status]
	return result, s.emit(struct {
		Schema int               `json:"schema"`
		Mutant mutants.Trial     `json:"mutant"`
		Checks []selftest.Result `json:"checks"`
	}{render.Schema, trial, trial.Results}, func() { s.out.Trial(trial) })
}

var mutantsCommand = command{
	name:    "mutants",
	summary: "Run every check against every mutant, and draw which guards what.",
	example: "overlap mutants --json",
	formats: dataFormats,
	declare: func(s *session, _ *pflag.FlagSet) runner {
		return func(arguments []string) (status, error) {
			if len(arguments) > 0 {
				return 0, errors.New("mutants takes no PATH: it runs on the built-in catalog")
			}
			return s.matrix(selftest.Checks(), mutants.All())
		}
	},
}

func (s *session) matrix(checks []selftest.Check, all []mutants.Mutant) (status, error) {
	matrix := mutants.RunMatrix(s.ctx, checks, all, s.progress.stage("trying mutants", ""))
	result := statusPassed
	if len(matrix.Faults) > 0 {
		result = statusBlocked
	}
	return result, s.emit(struct {
		Schema int `json:"schema"`
		mutants.Matrix
	}{render.Schema, matrix}, func() { s.out.Matrix(matrix) })
}
