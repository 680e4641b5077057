package cli

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/mutants"
	"github.com/overlap-lint/overlap/mutants/selftest"
)

func newTestSession(t *testing.T) (*session, *bytes.Buffer) {
	t.Helper()
	var output bytes.Buffer
	return New("").newSession(t.Context(), &output, &output), &output
}

// No built-in mutant survives or crashes, so these statuses cannot be seen from outside.
func TestStatusOfAMutant(t *testing.T) {
	listed, err := mutants.Listed("M63", mutants.All())
	if err != nil {
		t.Fatal(err)
	}
	misnamed := listed[0]
	misnamed.Killers = []string{"flags"}
	panics := func(s *detector.Stages, _ func()) { s.Parse = nil }
	for name, c := range map[string]struct {
		mutant mutants.Mutant
		want   Status
	}{
		"survived":  {mutants.Mutant{Break: func(*detector.Stages, func()) {}}, statusPassed},
		"panic":     {mutants.Mutant{Break: panics}, statusToolFailed},
		"not flags": {misnamed, statusToolFailed},
	} {
		s, output := newTestSession(t)
		if got := s.finish(s.mutate(selftest.Subject{Gate: detector.New(detector.DefaultPolicy())}, c.mutant)); got != c.want ||
			!strings.Contains(output.String(), name) {
			t.Errorf("%s: status %d, want %d:\n%s", name, got, c.want, output)
		}
	}
}

func TestStatusOfTheMatrix(t *testing.T) {
	all := mutants.All()
	only := func(ids ...string) []selftest.Check {
		return slices.DeleteFunc(selftest.Checks(), func(c selftest.Check) bool { return !slices.Contains(ids, c.ID) })
	}
	for want, checks := range map[Status][]selftest.Check{statusPassed: only("same-plumbing"), statusBlocked: only("same-plumbing", "route")} {
		s, output := newTestSession(t)
		if got := s.finish(s.matrix(checks, all[:1])); got != want ||
			strings.Contains(output.String(), "The matrix holds") != (want == statusPassed) {
			t.Errorf("status %d, want %d:\n%s", got, want, output)
		}
	}
}

func TestAPanicIsTheToolsFailure(t *testing.T) {
	s, output := newTestSession(t)
	s.ctx = nil
	result, err := s.guarded([]string{"--demo"})
	if s.ctx = t.Context(); s.finish(result, err) != statusToolFailed || !strings.Contains(output.String(), "internal error") {
		t.Errorf("output: %s", output)
	}
	if got := statusOfChecks([]selftest.Result{{Status: selftest.Failed}, {Status: selftest.Errored}}); got != statusToolFailed {
		t.Errorf("an errored check gives status %d", got)
	}
}

func TestMutantsTakesNoArgumentsAndNeedsNone(t *testing.T) {
	s, _ := newTestSession(t)
	var cancel context.CancelFunc
	s.ctx, cancel = context.WithCancel(t.Context())
	cancel() // so that no mutant is really tried
	if result, err := s.dispatch([]string{"mutants"}); result != statusBlocked || err != nil {
		t.Errorf("status %d, %v", result, err)
	}
}

func TestVersion(t *testing.T) {
	if stamped, unstamped := buildVersion("v1.2.3"), buildVersion(""); stamped != "v1.2.3" || unstamped != "devel" {
		t.Errorf("got %q and %q", stamped, unstamped)
	}
}
