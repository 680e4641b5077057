package selftest

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// A Blame says what caused a self-test to fail: a bug in this build of overlap, the user's settings,
// or the layout of the catalog.
type Blame struct {
	// Build is true if a check fails whatever the user's settings are.
	Build bool `json:"build"`
	// Settings names the user's settings that stop the gate from blocking a planted duplicate.
	Settings []string `json:"settings"`
	// Layout is true if nearly every skill is set aside (as test data or an archive, for example) or
	// is marked by an installer as imported, so that a duplicate among them would not block.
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

// Blame finds the cause of the failed checks among results, or returns nil if none failed. To tell
// which setting is at fault, it runs the failed checks again with the default settings, and then with
// each of the user's settings alone.
func (s *Subject) Blame(ctx context.Context, results []Result) *Blame {
	blame := &Blame{Settings: []string{}}
	var red []Check
	for _, result := range results {
		if result.Status.IsRed() && result.Live {
			red = append(red, result.Check)
		} else if result.Status.IsRed() {
			// This check runs on built-in files and ignores the user's settings, so its failure
			// means a bug in overlap.
			blame.Build = true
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

// blindingSettings returns the names of the user's settings that each make one of the checks in
// probes fail, when applied alone on top of defaults. If no single setting does, the cause is a
// combination, so it returns every setting in blinders that the user has changed.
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

// Hidden counts what the user's exclusions, waivers and labels keep out of a report.
type Hidden struct {
	Excluded int `json:"excluded"` // skills and feature files that are excluded
	Waived   int `json:"waived"`   // findings that are waived
	Labelled int `json:"labelled"` // findings about pairs that are labelled distinct
}

// Hidden counts the files and findings that the user's exclusions, waivers and "distinct" labels
// keep out of the report. Each count needs another pass over the catalog, which is skipped if the
// user has nothing of that kind.
func (s *Subject) Hidden(ctx context.Context) (hidden Hidden, err error) {
	policy := s.Gate.Policy
	if len(policy.Exclude) > 0 {
		kept, errKept := corpus.Find(ctx, s.Catalog, policy.Options)
		all, errAll := corpus.Find(ctx, s.Catalog, corpus.Options{FollowLinks: policy.FollowLinks})
		hidden.Excluded = len(all.Entries) + len(all.Features) - len(kept.Entries) - len(kept.Features)
		err = errors.Join(errKept, errAll)
	}
	distinct := lists.Filter(s.Input.Labels, func(label detector.Label) bool { return !label.IsOverlap() })
	if err != nil || len(policy.Allow)+len(distinct) == 0 {
		return hidden, err
	}
	plain, err := s.Gate.Run(ctx, detector.Input{Roots: s.Catalog})
	hidden.Waived = plain.Waived
	if err != nil || len(distinct) == 0 {
		return hidden, err
	}
	labelled, err := s.Gate.Run(ctx, detector.Input{Roots: s.Catalog, Labels: distinct})
	shown := lists.Set(lists.Map(labelled.Findings, func(f detector.Finding) string { return f.ID }))
	hidden.Labelled = lists.Count(plain.Findings, func(f detector.Finding) bool { return !lists.Has(shown, f.ID) })
	return hidden, err
}
