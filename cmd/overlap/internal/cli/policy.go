package cli

import (
	"fmt"
	"maps"
	"strings"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// policy reads the settings file, applies the flags on top of it, and validates the result.
func (s *session) policy() (policy detector.Policy, err error) {
	if policy = detector.DefaultPolicy(); s.config != "" {
		if policy, err = readKept(s, s.config, store.ReadSettings, detector.ParseSettings); err != nil {
			return policy, err
		}
	}
	s.asked.Levels = map[detector.Rule]corpus.Level{}
	for _, setting := range s.levels {
		rule, level, isPair := strings.Cut(setting, "=")
		if !isPair {
			return policy, fmt.Errorf("--level takes RULE=LEVEL, such as fork=error, not %q", setting)
		}
		s.asked.Levels[detector.Rule(rule)] = corpus.Level(level)
	}
	policy = s.Steps.Overlay(policy, s.asked, s.flags.Changed)
	return policy, policy.Validate()
}

func overlay(policy, flags detector.Policy, isGiven func(flag string) bool) detector.Policy {
	if isGiven("max-overlap") {
		policy.MaxOverlap = flags.MaxOverlap
	}
	if isGiven("min-shared") {
		policy.MinShared = flags.MinShared
	}
	if isGiven("max-spread") {
		policy.MaxSpread = flags.MaxSpread
	}
	if isGiven("min-likelihood") {
		policy.MinLikelihood = flags.MinLikelihood
	}
	levels := map[detector.Rule]corpus.Level{}
	maps.Copy(levels, policy.Levels)
	maps.Copy(levels, flags.Levels)
	policy.Levels = levels
	policy.Exclude = append(policy.Exclude, flags.Exclude...)
	policy.FollowLinks, policy.AllowEmpty, policy.Scope = flags.FollowLinks, flags.AllowEmpty, flags.Scope
	policy.Advisory, policy.Strict = flags.Advisory, flags.Strict
	return policy
}
