package mutants

import (
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Faults in comparing, and in what is made of the result.

func copyPercent(percent int) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Copies
		s.Copies = func(shingles *prose.Shingles, _ int) []prose.Link {
			reached()
			return next(shingles, percent)
		}
	}
}

func shiftFeatures(s *detector.Stages, reached func()) {
	next := s.Likelihood
	s.Likelihood = func(features detector.Features) float64 {
		reached()
		copy(features[:], features[1:])
		return next(features)
	}
}

// onVerdict returns a fault that alters a pair, or the thresholds that it is judged by.
func onVerdict(damage func(*detector.Tolerance, *detector.Pair)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Verdict
		s.Verdict = func(tolerance detector.Tolerance, pair detector.Pair) detector.Verdict {
			reached()
			damage(&tolerance, &pair)
			return next(tolerance, pair)
		}
	}
}

func threshold(value float64) Fault {
	return onVerdict(func(tolerance *detector.Tolerance, _ *detector.Pair) { tolerance.MaxOverlap = value })
}

// withoutLevel returns a fault that drops the findings of one level after the rules have run.
func withoutLevel(level corpus.Level) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Rules
		s.Rules = func(index *detector.Index, tolerance detector.Tolerance, selection detector.Selection) []detector.Finding {
			reached()
			return slices.DeleteFunc(next(index, tolerance, selection), func(f detector.Finding) bool { return f.Level == level })
		}
	}
}

// unscoredIf returns a fault that makes the pairs for which isChosen is true look as if they shared no
// actions.
func unscoredIf(isChosen func(detector.Pair) bool) Fault {
	return onVerdict(func(_ *detector.Tolerance, pair *detector.Pair) {
		if isChosen(*pair) {
			pair.Shared, pair.Distinctive, pair.Class = 0, 0, action.UnderMinShared
		}
	})
}

var (
	excuseSubsumed    = unscoredIf(func(pair detector.Pair) bool { return pair.Declared })
	requireSharedName = unscoredIf(func(pair detector.Pair) bool {
		parts := strings.Split(pair.Right, "-")
		return !slices.ContainsFunc(strings.Split(pair.Left, "-"), func(part string) bool { return slices.Contains(parts, part) })
	})
)

// onOutcome returns a fault that alters the report or the policy before the outcome is computed.
func onOutcome(damage func(*detector.Policy, *detector.Report)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Outcome
		s.Outcome = func(policy detector.Policy, report detector.Report) detector.Outcome {
			reached()
			damage(&policy, &report)
			return next(policy, report)
		}
	}
}

var (
	allowEmpty = onOutcome(func(policy *detector.Policy, _ *detector.Report) { policy.AllowEmpty = true })
	neverBlock = onOutcome(func(_ *detector.Policy, report *detector.Report) { report.Findings = nil })
)
