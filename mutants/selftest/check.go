// Package selftest proves that the gate still reports duplicates, and still reports nothing where
// there are none. A check gives files to the gate and inspects the result. It is not told whether a
// deliberate bug (a mutant) has been injected into the gate, or which one.
package selftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

// A Check tests one behaviour of a working gate.
type Check struct {
	ID  string `json:"id"`
	Doc string `json:"doc"`
	// Live is true if the check runs on the user's own catalog and settings. It is false for a
	// fixture, which has its own files.
	Live bool `json:"live"`
	// OfCommand is true if the check runs the command line instead of the library.
	OfCommand bool `json:"command,omitempty"`
	// Run returns nil if the check passed, and an error that wraps ErrSkipped if it could not be
	// tried.
	Run func(context.Context, *Subject) error `json:"-"`
}

// ErrSkipped marks a check that cannot run because the catalog has nothing suitable for it.
var ErrSkipped = errors.New("skipped")

// Checks returns the built-in checks: first the fixtures, which bring their own files, and then the
// live checks, which run on the user's catalog.
func Checks() []Check { return slices.Concat(fixtureChecks(), liveChecks()) }

// A Subject is what the checks run on: the gate (the duplicate detector) with the user's settings,
// and the user's catalog.
type Subject struct {
	Gate    detector.Gate
	Catalog []corpus.Root
	// Input holds what the user passed to the gate besides the catalog: labels, baselines and
	// candidates.
	Input detector.Input
	// Judge runs the gate as the user's command line would without --self-test, for example against
	// a stored index. If it is nil, Gate.Run is used.
	Judge Judge
	// Command runs the overlap command itself. If it is nil, the checks with OfCommand set are
	// skipped.
	Command Command
	// MayBeImported is true if it is normal for all entries to come from other authors, as under
	// --installed. The check that enough skills are the user's own is then skipped.
	MayBeImported bool

	read *reading // the parsed catalog; set by Live
}

// A Judge is a function that runs a gate on some input, and returns its report.
type Judge func(context.Context, detector.Gate, detector.Input) (detector.Report, error)

// A reading caches the work that the checks on the user's catalog share: the catalog's index, and
// the result of running the gate with duplicates planted in it.
type reading struct {
	index   once[*detector.Index]
	planted once[planting]
}

// Live returns a copy of the subject that reads its catalog once, and shares the result among all the
// checks that are run on that copy.
func (s Subject) Live() *Subject {
	s.read = &reading{}
	return &s
}

// A Status is how a check ended.
type Status string

// The statuses.
const (
	Passed  Status = "ok"
	Failed  Status = "failed"
	Skipped Status = "skipped"
	Errored Status = "errored" // the check panicked or timed out, so it has no result
)

// IsRed reports whether a check failed or errored.
func (s Status) IsRed() bool { return s == Failed || s == Errored }

// A Result is a check and how it ended.
type Result struct {
	Check
	Status Status `json:"status"`
	Detail string `json:"detail,omitempty"`
}

// Run runs checks concurrently, and returns their results in the same order as checks.
func Run(ctx context.Context, checks []Check, subject *Subject) []Result {
	if subject.read == nil {
		subject = subject.Live()
	}
	results := make([]Result, len(checks))
	parallel.For(len(checks), func(i int) { results[i] = checks[i].try(ctx, subject) })
	return results
}

func (c Check) try(ctx context.Context, subject *Subject) Result {
	done := make(chan Result, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- Result{c, Errored, fmt.Sprint("panic: ", cause)}
			}
		}()
		switch err := c.Run(ctx, subject); {
		case err == nil:
			done <- Result{Check: c, Status: Passed}
		case ctx.Err() != nil:
			done <- Result{c, Errored, ctx.Err().Error()}
		case errors.Is(err, ErrSkipped):
			done <- Result{c, Skipped, strings.TrimPrefix(err.Error(), ErrSkipped.Error()+": ")}
		default:
			done <- Result{c, Failed, err.Error()}
		}
	}()
	select {
	case result := <-done:
		return result
	case <-ctx.Done():
		return Result{c, Errored, ctx.Err().Error()}
	}
}

// once shares one result, or one panic, among the checks that need it.
type once[T any] struct {
	prepare sync.Once
	get     func() (T, error)
}

func (o *once[T]) do(compute func() (T, error)) (T, error) {
	o.prepare.Do(func() { o.get = sync.OnceValues(compute) })
	return o.get()
}

// A Fixture is a small catalog, with all the findings that the gate should report for it under the
// default policy. Use it with Expect to write checks of your own. The built-in checks are txtar files
// instead.
type Fixture struct {
	Files plant.Files
	// Want lists the expected findings, except those of the rule "similar". Each has the form "level
	// rule name name...", with the names sorted, as in "error copy backup restore".
	Want []string
}

// Expect returns a check that runs the gate on each fixture. The check fails unless the findings are
// exactly those that the fixture wants, and the gate blocks only if one of them is an error.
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

// summaries returns each finding as "level rule name name...", sorted. The rule "similar" only ranks
// the closest pairs, and can report any two skills, so its findings are left out unless withSimilar
// is true.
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

// sameSet returns an error if got lacks an item of want, or has an item that want lacks. The order
// does not matter.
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
