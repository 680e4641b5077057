package selftest

import (
	"context"
	"reflect"
	"slices"

	"github.com/overlap-lint/overlap/detector"
)

// A Blame says why a self-test is red.
type Blame struct {
	// Build is true if a check fails whatever the user's settings are.
	Build bool `json:"build"`
	// Settings names the user's settings that stop the gate from blocking a planted duplicate.
	Settings []string `json:"settings"`
	// Layout is true if nearly the whole catalog is set aside, or marked by installers as imported.
	Layout bool `json:"layout"`
}

// blinders lists the settings that can stop a planted duplicate from blocking, each with a function
// that copies it from one policy to another.
var blinders = []struct {
	name string
	copy func(to *detector.Policy, from detector.Policy)
}{
	{"max-overlap", func(to *detector.Policy, from detector.Policy) { to.MaxOverlap = from.MaxOverlap }},
	{"min-shared", func(to *detector.Policy, from detector.Policy) { to.MinShared = from.MinShared }},
	{"max-spread", func(to *detector.Policy, from detector.Policy) { to.MaxSpread = from.MaxSpread }},
	{"platform", func(to *detector.Policy, from detector.Policy) { to.Platform = from.Platform }},
	{"exclude", func(to *detector.Policy, from detector.Policy) { to.Exclude = from.Exclude }},
	{"imported", func(to *detector.Policy, from detector.Policy) { to.Imported = from.Imported }},
	{"allow", func(to *detector.Policy, from detector.Policy) { to.Allow = from.Allow }},
}

// Blame finds the cause of the red checks among results, or returns nil if there are none. It runs the red probes
// again with the default settings, and then with each of the user's settings alone.
func (s *Subject) Blame(ctx context.Context, results []Result) *Blame {
	blame := &Blame{Settings: []string{}}
	var red []Check
	for _, result := range results {
		if result.Status.IsRed() && result.Live {
			red = append(red, result.Check)
		} else if result.Status.IsRed() {
			blame.Build = true // Fixtures ignore the user's settings, so a red one means that the build is broken.
			return blame
		}
	}
	if red == nil {
		return nil
	}
	defaults := s.Gate.Policy
	for _, setting := range blinders {
		setting.copy(&defaults, detector.DefaultPolicy())
	}
	for _, result := range s.runUnder(ctx, defaults, red) {
		if result.Status.IsRed() {
			blame.Layout = blame.Layout || result.ID == authoredProbe
			blame.Build = blame.Build || result.ID != authoredProbe
			red = slices.DeleteFunc(red, func(c Check) bool { return c.ID == result.ID })
		}
	}
	if len(red) > 0 {
		blame.Settings = s.blindingSettings(ctx, defaults, red)
	}
	return blame
}

// blindingSettings names each setting that turns one of the probes red on its own. If only a
// combination does, it names all the changed settings.
func (s *Subject) blindingSettings(ctx context.Context, defaults detector.Policy, probes []Check) []string {
	var changed, blinding []string
	for _, setting := range blinders {
		policy := defaults
		setting.copy(&policy, s.Gate.Policy)
		if reflect.DeepEqual(policy, defaults) {
			continue
		}
		changed = append(changed, setting.name)
		if slices.ContainsFunc(s.runUnder(ctx, policy, probes), func(r Result) bool { return r.Status.IsRed() }) {
			blinding = append(blinding, setting.name)
		}
	}
	if blinding == nil {
		return changed
	}
	return blinding
}

func (s *Subject) runUnder(ctx context.Context, policy detector.Policy, probes []Check) []Result {
	other := s.Live()
	other.Gate.Policy = policy
	return Run(ctx, probes, other)
}
