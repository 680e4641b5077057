package mutants

import (
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/action"
)

// Faults in verdicts, waivers, baselines and the outcome.

func beforeVerdict(damage func(*detector.Policy, *detector.Pair)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Verdict
		s.Verdict = func(policy detector.Policy, pair detector.Pair) detector.Verdict {
			reached()
			damage(&policy, &pair)
			return next(policy, pair)
		}
	}
}

func threshold(value float64) Fault {
	return beforeVerdict(func(policy *detector.Policy, _ *detector.Pair) { policy.MaxOverlap = value })
}

// unscoredIf makes the chosen pairs look as if they shared nothing.
func unscoredIf(chosen func(detector.Pair) bool) Fault {
	return beforeVerdict(func(_ *detector.Policy, pair *detector.Pair) {
		if chosen(*pair) {
			pair.Shared, pair.Distinctive, pair.Class = 0, 0, action.UnderMinShared
		}
	})
}

var (
	includeThreshold    = beforeVerdict(func(policy *detector.Policy, _ *detector.Pair) { policy.MaxOverlap -= 1e-6 })
	ignoreResources     = beforeVerdict(func(_ *detector.Policy, pair *detector.Pair) { pair.Siblings = false })
	ignoreOtherCode     = beforeVerdict(func(_ *detector.Policy, pair *detector.Pair) { pair.Doubtful = false })
	ignoreAdvisory      = beforeVerdict(func(policy *detector.Policy, _ *detector.Pair) { policy.Advisory = false })
	advisoryBeatsStrict = beforeVerdict(func(policy *detector.Policy, _ *detector.Pair) { policy.Strict = policy.Strict && !policy.Advisory })

	excuseSubsumed    = unscoredIf(func(pair detector.Pair) bool { return pair.Declared })
	requireSharedName = unscoredIf(func(pair detector.Pair) bool {
		parts := strings.Split(pair.Right, "-")
		return !slices.ContainsFunc(strings.Split(pair.Left, "-"), func(part string) bool { return slices.Contains(parts, part) })
	})
)

func beforeOutcome(damage func(*detector.Policy, *detector.Report)) Fault {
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
	allowEmpty        = beforeOutcome(func(policy *detector.Policy, _ *detector.Report) { policy.AllowEmpty = true })
	neverBlock        = beforeOutcome(func(_ *detector.Policy, report *detector.Report) { report.Findings = nil })
	advisoryPassesAll = beforeOutcome(func(policy *detector.Policy, report *detector.Report) {
		if policy.Advisory {
			report.Findings = nil
		}
	})
)

func beforeWaives(damage func(*detector.Waiver, *detector.Finding)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Waives
		s.Waives = func(waiver detector.Waiver, finding detector.Finding) bool {
			reached()
			damage(&waiver, &finding)
			return next(waiver, finding)
		}
	}
}

var (
	waiveAnyRule   = beforeWaives(func(waiver *detector.Waiver, finding *detector.Finding) { waiver.Rule = finding.Rule })
	waiveAnyNumber = beforeWaives(func(waiver *detector.Waiver, finding *detector.Finding) {
		waiver.Members = slices.Repeat(waiver.Members, len(finding.Members))
	})
	waiveByFirstMember = beforeWaives(func(_ *detector.Waiver, finding *detector.Finding) { finding.Members = finding.Members[:1] })
)

// A question is what the Knows stage is asked.
type question struct {
	entry   detector.Record
	finding detector.Finding
	exists  func(path string) detector.Presence
}

func beforeKnows(damage func(*question)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Knows
		s.Knows = func(entry detector.Record, finding detector.Finding, exists func(string) detector.Presence) bool {
			reached()
			q := question{entry, finding, exists}
			damage(&q)
			return next(q.entry, q.finding, q.exists)
		}
	}
}

var (
	forgetRenames     = beforeKnows(func(q *question) { q.exists = func(string) detector.Presence { return 2 } })
	takeAllForGone    = beforeKnows(func(q *question) { q.exists = func(string) detector.Presence { return 0 } })
	knowByFirstMember = beforeKnows(func(q *question) { q.finding.Members = q.finding.Members[:1] })
	knowAtAnyLevel    = beforeKnows(func(q *question) { q.entry.Level = corpus.Error })
)
