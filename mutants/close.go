package mutants

import (
	"math"

	"github.com/overlap-lint/overlap/detector"
)

// Faults in the likelihood, and in the rules for close pairs.

func beforeFork(damage func(*detector.ClosePair)) Fault {
	return func(s *detector.Stages, reached func()) { s.IsFork = withDamage(s.IsFork, damage, reached) }
}

func beforeSameTrigger(damage func(*detector.ClosePair)) Fault {
	return func(s *detector.Stages, reached func()) {
		s.IsSameTrigger = withDamage(s.IsSameTrigger, damage, reached)
	}
}

func beforeLikelihood(damage func(*detector.Features)) Fault {
	return func(s *detector.Stages, reached func()) { s.Likelihood = withDamage(s.Likelihood, damage, reached) }
}

// withDamage wraps a stage that takes one value.
func withDamage[In, Out any](next func(In) Out, damage func(*In), reached func()) func(In) Out {
	return func(input In) Out {
		reached()
		damage(&input)
		return next(input)
	}
}

func beforeSameJob(damage func(*detector.Policy, *detector.ClosePair)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.IsSameJob
		s.IsSameJob = func(policy detector.Policy, pair detector.ClosePair) bool {
			reached()
			damage(&policy, &pair)
			return next(policy, pair)
		}
	}
}

var (
	forkByTextAlone   = beforeFork(func(pair *detector.ClosePair) { pair.Likelihood = 1 })
	forkInPercent     = beforeFork(func(pair *detector.ClosePair) { pair.OwnText, pair.CommonText = pair.OwnText/100, pair.CommonText/100 })
	forkRatioInverted = beforeFork(func(pair *detector.ClosePair) { pair.LengthRatio = 1 / pair.LengthRatio })
	forkInBodiesOnly  = beforeFork(func(pair *detector.ClosePair) { pair.MovedText = 0 })

	triggerWhenEqual = beforeSameTrigger(func(pair *detector.ClosePair) {
		pair.Description, pair.IsExtended = math.Floor(pair.Description+1e-6), false
	})
	triggerTemplates = beforeSameTrigger(func(pair *detector.ClosePair) { pair.FromTemplate = false })

	jobDespiteHandOff   = beforeSameJob(func(_ *detector.Policy, pair *detector.ClosePair) { pair.Declared = false })
	ignoreMinLikelihood = beforeSameJob(func(policy *detector.Policy, _ *detector.ClosePair) {
		policy.MinLikelihood = detector.DefaultPolicy().MinLikelihood
	})

	shiftFeatures = beforeLikelihood(func(f *detector.Features) { copy(f[:], f[1:]) })
	roundFeatures = beforeLikelihood(func(f *detector.Features) {
		for i, value := range f {
			f[i] = math.Trunc(value)
		}
	})
)
