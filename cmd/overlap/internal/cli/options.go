package cli

import (
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// options holds the values of the flags that several commands share.
type options struct {
	flags  *pflag.FlagSet
	format string

	demo, noIgnore           bool
	installed                string
	settingsFlag, labelsFlag string          // the settings and labels files, if flags name them
	asked                    detector.Policy // the settings that flags give; excludes the settings file

	// These flags limit the report to findings that are new.
	base, baseline string
	candidates     []string
	isStaged       bool

	// These flags run the self-test in place of a normal run. mutant is the value of --mutate, which
	// lists deliberate bugs to turn on, to see whether the self-test catches them.
	selfTest bool
	mutant   string

	// storedIndex is the value of --index: a file written by "overlap index", with which the
	// --candidate folders are compared in place of PATH. It may be empty.
	storedIndex string
}

// A flagGroup declares some of the shared flags. Each command lists the groups that it takes.
type flagGroup func(o *options, flags *pflag.FlagSet)

// catalogFlags are the flags of every command that reads a catalog.
func catalogFlags(o *options, flags *pflag.FlagSet) {
	flags.BoolVar(&o.demo, "demo", false, "use the built-in sample catalog for PATH; findings there exit 0")
	flags.StringVar(&o.settingsFlag, "config", "", "settings `FILE` (default: the nearest "+store.SettingsName+" from PATH up)")
	flags.StringArrayVar(&o.asked.Exclude, "exclude", nil, "also skip files and folders that match `GLOB`; may be repeated")
	flags.BoolVar(&o.asked.FollowLinks, "follow-links", false, "read links that leave PATH")
	flags.BoolVar(&o.noIgnore, "no-ignore", false, "also read what git ignores")
	flags.BoolVar(&o.asked.AllowEmpty, "allow-empty", false, "do not fail when there is nothing to read")
}

// thresholdFlags declares the flags that set how alike two skills must be to be reported.
func thresholdFlags(o *options, flags *pflag.FlagSet) {
	flags.Var(share{&o.asked.MaxOverlap}, "max-overlap", "block two skills with no hand-off if they share more than `X` of the smaller one's actions")
	flags.Var(count{&o.asked.MinShared, 0, maxCount}, "min-shared", "compare two skills' code only if they share `N` actions; at least 5")
	flags.Var(count{&o.asked.MaxSpread, 0, maxCount}, "max-spread", "an action is distinctive if at most `N` skills have it; 0 is no limit")
	flags.Var(share{&o.asked.MinLikelihood}, "min-likelihood", "report a pair with no hand-off as same-job from likelihood `X`")
}

func outcomeFlags(o *options, flags *pflag.FlagSet) {
	flags.BoolVar(&o.asked.Advisory, "advisory", false, "undeclared pairs warn instead of block")
	flags.BoolVar(&o.asked.Strict, "strict", false, "every undeclared pair blocks, unless both are imported; overrides --advisory")
	levelFlag(o, flags)
}

func levelFlag(o *options, flags *pflag.FlagSet) {
	flags.Func("level", "set a rule to off, note, warning or error, as `RULE=LEVEL`; may be repeated", func(setting string) error {
		rule, level, isPair := strings.Cut(setting, "=")
		if !isPair {
			return errors.New("--level takes RULE=LEVEL, such as fork=error")
		}
		o.asked.Levels[detector.Rule(rule)] = corpus.Level(level)
		return nil
	})
}

func scopeFlag(o *options, flags *pflag.FlagSet) {
	flags.StringVar((*string)(&o.asked.Scope), "scope", string(o.asked.Scope),
		"`SCOPE` of scenario comparison: cross-node, or all (also within a folder)")
}

func labelsFlag(o *options, flags *pflag.FlagSet) {
	flags.StringVar(&o.labelsFlag, "labels", "", "labels `FILE` (default: the nearest "+store.LabelsName+" from PATH up)")
}

func installedFlag(o *options, flags *pflag.FlagSet) {
	flags.StringVar(&o.installed, "installed", "",
		"read what an agent loads here, in place of PATH; `AGENT` is one of "+strings.Join(agent.IDs(), ", "))
	flags.Lookup("installed").NoOptDefVal = everyAgent
}

func changeFlags(o *options, flags *pflag.FlagSet) {
	flags.StringVar(&o.base, "base", "", "report only findings that are new since the branch left git `REF`")
	flags.BoolVar(&o.isStaged, "staged", false, "for a commit hook: as --base HEAD, and skip the files that git does not track")
	flags.StringVar(&o.baseline, "baseline", "", "report only findings that `FILE` does not record")
	flags.StringArrayVar(&o.candidates, "candidate", nil, "report only findings that involve the skills or features in `DIR`; may be repeated")
}

func lookUpFlag(o *options, flags *pflag.FlagSet) {
	flags.StringVar(&o.storedIndex, "index", "", "judge the candidates against this `FILE`, from overlap index, in place of PATH")
}

func harnessFlags(o *options, flags *pflag.FlagSet) {
	flags.BoolVar(&o.selfTest, "self-test", false, "prove that the gate, with your settings, still finds planted duplicates")
	flags.StringVar(&o.mutant, "mutate", "",
		"break the gate as each mutant of `LIST` (M7, M1,M2, M1..M10 or all) does, and run the self-test; 1 means that each was caught")
}

// testsTheGate reports whether --self-test or --mutate was given. Both run the self-test.
func (o *options) testsTheGate() bool { return o.selfTest || o.flags.Changed("mutate") }

// exclusiveFlags lists the flags that cannot be given together. The first flag of each string
// conflicts with each of the others in it: "write demo check" forbids --write with --demo or
// --check.
var exclusiveFlags = []string{
	"installed demo base index",
	"staged base demo installed index no-ignore",
	"base demo",
	"index base demo write-baseline",
	"write-baseline base staged candidate self-test mutate",
	"write demo check",
	"history demo write check plot",
	"from demo prune reason",
	"prune demo installed reason by",
	"judge demo",
	"list pairs",
	"pairs min-precision min-recall",
}

// checkExclusive returns an error if two of the flags cannot be given together.
func (o *options) checkExclusive() error {
	for _, line := range exclusiveFlags {
		names := strings.Fields(line)
		if others := lists.Filter(names[1:], o.flags.Changed); o.flags.Changed(names[0]) && others != nil {
			return fmt.Errorf("--%s and --%s cannot be used together", names[0], others[0])
		}
	}
	return nil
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
	policy.FollowLinks = flags.FollowLinks
	policy.AllowEmpty = flags.AllowEmpty
	policy.Scope = flags.Scope
	policy.Advisory, policy.Strict = flags.Advisory, flags.Strict
	return policy
}

// A count is a flag value that takes a decimal integer within limits. pflag's own integer flag
// would read 010 as 8.
type count struct {
	into        *int
	least, most int
}

const maxCount = 1_000_000_000

func countFlag(flags *pflag.FlagSet, name string, value int, usage string) *int {
	flags.Var(count{&value, 0, maxCount}, name, usage)
	return &value
}

func (c count) Type() string   { return "N" }
func (c count) String() string { return strconv.Itoa(*c.into) }

func (c count) Set(text string) (err error) {
	if *c.into, err = strconv.Atoi(text); err != nil || *c.into < c.least || *c.into > c.most {
		return fmt.Errorf("want a whole number from %d to %d", c.least, c.most)
	}
	return nil
}

// A share is a flag value that takes a number above 0 and at most 1. pflag's own float flag would
// accept NaN.
type share struct{ into *float64 }

func (s share) Type() string   { return "X" }
func (s share) String() string { return strconv.FormatFloat(*s.into, 'f', -1, 64) }

func (s share) Set(text string) (err error) {
	if *s.into, err = strconv.ParseFloat(text, 64); err != nil || !(*s.into > 0 && *s.into <= 1) {
		return errors.New("want a number above 0 and at most 1, such as 0.75")
	}
	return nil
}

// sizes is a flag that takes numbers of skills, separated by commas.
type sizes struct {
	into        *[]int
	least, most int
}

func (s sizes) Type() string   { return "N,N" }
func (s sizes) String() string { return "" }

func (s sizes) Set(text string) error {
	for part := range strings.SplitSeq(text, ",") {
		var size int
		if err := (count{&size, s.least, s.most}).Set(strings.TrimSpace(part)); err != nil {
			return err
		}
		*s.into = append(*s.into, size)
	}
	return nil
}
