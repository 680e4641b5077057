package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/calibrate"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/mutants"
	"github.com/overlap-lint/overlap/mutants/selftest"
)

func (w *workspace) runSelfTest() (Status, error) {
	if !slices.Contains(dataFormats, w.format) {
		// --self-test can be added to any normal run's arguments, but it has no findings to put in
		// formats such as SARIF, so fall back to text.
		w.format = "text"
	}
	if w.storedIndex != "" {
		w.input.Roots = nil
	}
	w.input.Progress = nil
	// With --installed there is one catalog for each agent. The self-test adds its known duplicates
	// only to the first agent's catalog.
	catalogs := w.catalogs()
	probed := catalogs[0]
	subject := selftest.Subject{
		Gate: probed.gate, Catalog: probed.input.Roots, Input: probed.input, Command: w.Program,
		Judge: w.judgeLikeTheGate, MayBeImported: w.sets != nil,
	}
	for _, other := range catalogs[1:] {
		subject.Input.Problems = slices.Concat(subject.Input.Problems, other.input.Problems)
	}
	if w.flags.Changed("mutate") {
		chosen, err := mutants.Listed(w.mutant, w.mutants())
		if err != nil {
			return 0, err
		}
		return w.mutate(subject, chosen...)
	}
	live := subject.Live()
	results := selftest.Run(w.ctx, selftest.Checks(), live)
	result := statusOfChecks(results)
	var advice *calibrate.Advice
	var hidden selftest.Hidden
	if result != statusToolFailed {
		// A file that the gate cannot read or parse makes a normal run exit with 2, so it fails the
		// self-test too.
		unjudged, err := live.Unjudged(w.ctx)
		if err != nil {
			return 0, w.withRebuildAdvice(err)
		}
		result = cmp.Or(w.warnOfUnjudged(unjudged, 0), result)
		index, err := live.Index(w.ctx)
		if err == nil {
			advice = new(calibrate.Advise(index))
			hidden, err = live.Hidden(w.ctx)
		}
		if err != nil {
			return 0, err
		}
	}
	test := render.SelfTest{Checks: results, Calibration: advice, Hidden: hidden, Blame: live.Blame(w.ctx, results)}
	listsAll := w.flags.Changed("top") && w.flags.Lookup("top").Value.String() == "0"
	return result, w.emit(struct {
		Passed bool `json:"passed"`
		render.SelfTest
	}{result == statusPassed, test}, func() { w.out.SelfTest(test, listsAll) })
}

func (s *session) mutants() []mutants.Mutant { return mutants.InOrder(mutants.All(), s.Mutants) }

// judgeLikeTheGate judges a catalog in the way that the same arguments would without --self-test.
func (w *workspace) judgeLikeTheGate(ctx context.Context, gate detector.Gate, input detector.Input) (detector.Report, error) {
	if w.storedIndex != "" {
		return w.Steps.LookUp(gate, ctx, w.storedIndex, input)
	}
	index, err := w.Steps.Open(gate, ctx, input)
	if err != nil {
		return detector.Report{}, err
	}
	return index.Report(), nil
}

func statusOfChecks(results []selftest.Result) (worst Status) {
	statuses := map[selftest.Status]Status{selftest.Errored: statusToolFailed, selftest.Failed: statusBlocked}
	for _, check := range results {
		worst = max(worst, statuses[check.Status])
	}
	return worst
}

// mutateTime is the time limit for running the self-test with one mutant (a deliberate bug). It is
// long enough for the checks that read the user's own catalog, at any size that overlap accepts.
const mutateTime = 10 * time.Minute

func (s *session) mutate(subject selftest.Subject, chosen ...mutants.Mutant) (Status, error) {
	checks := selftest.Checks()
	if len(chosen) > 1 {
		// With several mutants (deliberate bugs), run only the checks that are expected to catch
		// them, which each lists in Killers. The output would not show the results of other checks.
		named := lists.FlatMap(chosen, func(m mutants.Mutant) []string { return m.Killers })
		checks = lists.Filter(checks, func(c selftest.Check) bool { return slices.Contains(named, c.ID) })
	}
	checks, redBefore := mutants.Green(s.ctx, checks, subject)
	trials := make([]mutants.Trial, len(chosen))
	result := statusBlocked
	progress := s.progress.stage("trying mutants", "")
	for i, mutant := range chosen {
		ctx, cancel := context.WithTimeout(s.ctx, mutateTime)
		own := checks
		if len(chosen) > 1 {
			own = mutant.Named(checks)
		}
		trials[i] = mutant.Try(ctx, own, subject)
		cancel()
		progress(i+1, len(chosen))
		if trials[i].Status == mutants.Errored {
			result = statusToolFailed
		} else if trials[i].Status == mutants.Survived && result == statusBlocked {
			result = statusPassed
		}
	}
	return result, s.emit(struct {
		Mutant    mutants.Trial     `json:"mutant"` // the first mutant tried
		Checks    []selftest.Result `json:"checks"`
		Mutants   []mutants.Trial   `json:"mutants"`
		RedBefore []string          `json:"red_before,omitempty"`
	}{trials[0], trials[0].Results, trials, redBefore}, func() { s.out.Trials(trials, redBefore) })
}

var mutantsCommand = command{
	name:    "mutants",
	summary: "Break the gate in every known way, and show which checks notice.",
	example: "overlap mutants --json",
	formats: dataFormats,
	declare: func(*pflag.FlagSet) runner {
		return func(s session, arguments []string) (Status, error) {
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
	return result, s.emit(matrix, func() { s.out.Matrix(matrix) })
}
