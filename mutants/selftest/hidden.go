package selftest

import (
	"context"
	"errors"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// Hidden counts what the user's exclusions, waivers and labels keep out of a report.
type Hidden struct {
	Excluded int `json:"excluded"` // skills and feature files that are excluded
	Waived   int `json:"waived"`   // findings that are waived
	Labelled int `json:"labelled"` // findings about pairs that are labelled distinct
}

// Hidden returns the counts. It reruns the gate only for the kinds of decision that the user has
// made.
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
