package cli

import (
	"fmt"
	"maps"
	"strings"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// catalogFlags declares the flags of every command that reads a catalog.
func (s *session) catalogFlags(flags *pflag.FlagSet) {
	s.asked = detector.DefaultPolicy()
	flags.BoolVar(&s.demo, "demo", false, "use the built-in sample catalog for PATH; findings there exit 0")
	flags.StringVar(&s.config, "config", "", "settings `FILE` (default: the nearest "+store.SettingsName+" from PATH up)")
	flags.StringArrayVar(&s.asked.Exclude, "exclude", nil, "also skip files and folders that match `GLOB`; may be repeated")
	flags.BoolVar(&s.asked.FollowLinks, "follow-links", false, "read links that leave PATH")
	flags.BoolVar(&s.noIgnore, "no-ignore", false, "also read what git ignores")
	flags.BoolVar(&s.asked.AllowEmpty, "allow-empty", false, "do not fail when there is nothing to read")
}

// thresholdFlags declares the flags that tune the action rules.
func (s *session) thresholdFlags(flags *pflag.FlagSet) {
	flags.Var(share{&s.asked.MaxOverlap}, "max-overlap", "containment above which an undeclared pair blocks")
	flags.Var(count{&s.asked.MinShared, 0, maxCount}, "min-shared", "fewest shared actions of a judged pair, 5 or more")
	flags.Var(count{&s.asked.MaxSpread, 0, maxCount}, "max-spread", "most skills that have a distinctive action; 0 is no limit")
	flags.Var(share{&s.asked.MinLikelihood}, "min-likelihood", "likelihood from which a pair with no hand-off is same-job")
}

func (s *session) outcomeFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&s.asked.Advisory, "advisory", false, "undeclared pairs warn instead of block")
	flags.BoolVar(&s.asked.Strict, "strict", false, "every authored undeclared pair blocks, also beside --advisory")
	s.levelFlag(flags)
}

func (s *session) levelFlag(flags *pflag.FlagSet) {
	flags.StringArrayVar(&s.levels, "level", nil, "set a rule to off, note, warning or error, as `RULE=LEVEL`; may be repeated")
}

func (s *session) scopeFlag(flags *pflag.FlagSet) {
	flags.StringVar((*string)(&s.asked.Scope), "scope", string(s.asked.Scope),
		"`SCOPE` of scenario comparison: cross-node, or all (also within a folder)")
}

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
