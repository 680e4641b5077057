package cli

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/calibrate"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/mutants"
	"github.com/overlap-lint/overlap/mutants/selftest"
)

// harness holds the flags that test the gate instead of running it.
type harness struct {
	selfTest    bool
	mutant      string
	storedIndex string // the index file that a normal run would use, if any
}

func harnessFlags(flags *pflag.FlagSet) *harness {
	h := &harness{}
	flags.BoolVar(&h.selfTest, "self-test", false, "prove that the gate, with your settings, still finds planted duplicates")
	flags.StringVar(&h.mutant, "mutate", "",
		"break the gate as each mutant of `LIST` (M7, M1,M2, M1..M10 or all) does, and run the self-test; 1 means that each was caught")
	return h
}

func (h *harness) isAskedFor(flags *pflag.FlagSet) bool { return h.selfTest || flags.Changed("mutate") }

func (s *session) selfTest(h *harness) (Status, error) {
	if !slices.Contains(dataFormats, s.format) {
		// The self-test accepts the gate's arguments, but has no findings to put in formats such as
		// SARIF.
		s.format = "text"
	}
	if h.storedIndex != "" {
		s.input.Roots = nil
	}
	s.input.Progress = nil
	// With several agents, the probes are planted in what the first one loads.
	catalogs := s.catalogs()
	probed := catalogs[0]
	subject := selftest.Subject{
		Gate: probed.gate, Catalog: probed.input.Roots, Input: probed.input, Command: s.Program,
		Judge: s.judgeLikeTheGate(h), MayBeImported: s.sets != nil,
	}
	for _, other := range catalogs[1:] {
		subject.Input.Problems = slices.Concat(subject.Input.Problems, other.input.Problems)
	}
	if s.flags.Changed("mutate") {
		chosen, err := mutants.Listed(h.mutant, s.mutants())
		if err != nil {
			return 0, err
		}
		return s.mutate(subject, chosen...)
	}
	live := subject.Live()
	results := selftest.Run(s.ctx, selftest.Checks(), live)
	result := statusOfChecks(results)
	var advice *calibrate.Advice
	var hidden selftest.Hidden
	if result != statusToolFailed {
		// A file that would make a normal run incomplete fails the self-test too.
		unjudged, err := live.Unjudged(s.ctx)
		if err != nil {
			return 0, withRebuildAdvice(err, h.storedIndex)
		}
		if len(unjudged) > 0 {
			s.log.Problems(unjudged, 0)
			result = statusBadInput
		}
		index, err := live.Index(s.ctx)
		if err == nil {
			advice = new(calibrate.Advise(index))
			hidden, err = live.Hidden(s.ctx)
		}
		if err != nil {
			return 0, err
		}
	}
	test := render.SelfTest{Checks: results, Calibration: advice, Hidden: hidden, Blame: live.Blame(s.ctx, results)}
	listsAll := s.flags.Changed("top") && s.flags.Lookup("top").Value.String() == "0"
	return result, s.emit(struct {
		Schema int  `json:"schema"`
		Passed bool `json:"passed"`
		render.SelfTest
	}{render.Schema, result == statusPassed, test}, func() { s.out.SelfTest(test, listsAll) })
}

func (s *session) mutants() []mutants.Mutant { return mutants.InOrder(mutants.All(), s.Mutants) }

// judgeLikeTheGate returns a function that judges a catalog in the way that the same arguments
// would without --self-test.
func (s *session) judgeLikeTheGate(h *harness) selftest.Judge {
	return func(ctx context.Context, gate detector.Gate, input detector.Input) (detector.Report, error) {
		if h.storedIndex != "" {
			return s.Steps.LookUp(gate, ctx, h.storedIndex, input)
		}
		index, err := s.Steps.Open(gate, ctx, input)
		if err != nil {
			return detector.Report{}, err
		}
		return index.Report(), nil
	}
}

func statusOfChecks(results []selftest.Result) Status {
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

func (s *session) mutate(subject selftest.Subject, chosen ...mutants.Mutant) (Status, error) {
	checks := selftest.Checks()
	if len(chosen) > 1 {
		// With several mutants, run only the checks that they name. Results for other checks are
		// not shown.
		checks = slices.DeleteFunc(checks, func(c selftest.Check) bool {
			return !slices.ContainsFunc(chosen, func(m mutants.Mutant) bool { return slices.Contains(m.Killers, c.ID) })
		})
	}
	checks, redBefore := mutants.Green(s.ctx, checks, subject)
	trials, result, progress := make([]mutants.Trial, len(chosen)), statusBlocked, s.progress.stage("trying mutants", "")
	for i, mutant := range chosen {
		ctx, cancel := context.WithTimeout(s.ctx, mutateTime)
		own := checks
		if len(chosen) > 1 {
			own = mutant.Named(checks)
		}
		trials[i] = mutant.Try(ctx, own, subject)
		cancel()
		if progress != nil {
			progress(i+1, len(chosen))
		}
		if trials[i].Status == mutants.Errored {
			result = statusToolFailed
		} else if trials[i].Status == mutants.Survived && result == statusBlocked {
			result = statusPassed
		}
	}
	return result, s.emit(struct {
		Schema    int               `json:"schema"`
		Mutant    mutants.Trial     `json:"mutant"` // the first mutant tried
		Checks    []selftest.Result `json:"checks"`
		Mutants   []mutants.Trial   `json:"mutants"`
		RedBefore []string          `json:"red_before,omitempty"`
	}{render.Schema, trials[0], trials[0].Results, trials, redBefore}, func() { s.out.Trials(trials, redBefore) })
}

var mutantsCommand = command{
	name:    "mutants",
	summary: "Break the gate in every known way, and show which checks notice.",
	example: "overlap mutants --json",
	formats: dataFormats,
	declare: func(s *session, _ *pflag.FlagSet) runner {
		return func(arguments []string) (Status, error) {
			if len(arguments) > 0 {
				return 0, errors.New("mutants takes no PATH: it runs on the built-in catalog")
			}
			return s.matrix(selftest.Checks(), s.mutants())
		}
	},
}

func (s *session) matrix(checks []selftest.Check, all []mutants.Mutant) (Status, error) {
	matrix := mutants.RunMatrixWith(s.ctx, s.Program, checks, all, s.progress.stage("trying mutants", ""))
	result := statusPassed
	if len(matrix.Faults) > 0 {
		result = statusBlocked
	}
	return result, s.emit(struct {
		Schema int `json:"schema"`
		mutants.Matrix
	}{render.Schema, matrix}, func() { s.out.Matrix(matrix) })
}
