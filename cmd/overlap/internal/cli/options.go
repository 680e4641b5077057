package cli

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/detector"
)

// options holds the values of the flags that several commands share. Each command declares those that it needs.
type options struct {
	flags     *pflag.FlagSet
	demo      bool
	installed string
	noIgnore  bool
	// config and labels are the paths of the settings and labels files. If no flag gives them, open searches for them.
	config, labels string
	levels         []string        // each as RULE=LEVEL
	asked          detector.Policy // the policy from the flags alone, without the settings
}

// catalogFlags declares the flags of every command that reads a catalog.
func (o *options) catalogFlags(flags *pflag.FlagSet) {
	o.asked = detector.DefaultPolicy()
	flags.BoolVar(&o.demo, "demo", false, "use the built-in sample catalog for PATH; findings there exit 0")
	flags.StringVar(&o.config, "config", "", "settings `FILE` (default: the nearest "+store.SettingsName+" from PATH up)")
	flags.StringArrayVar(&o.asked.Exclude, "exclude", nil, "also skip files and folders that match `GLOB`; may be repeated")
	flags.BoolVar(&o.asked.FollowLinks, "follow-links", false, "read links that leave PATH")
	flags.BoolVar(&o.noIgnore, "no-ignore", false, "also read what git ignores")
	flags.BoolVar(&o.asked.AllowEmpty, "allow-empty", false, "do not fail when there is nothing to read")
}

// thresholdFlags declares the flags that tune the action rules.
func (o *options) thresholdFlags(flags *pflag.FlagSet) {
	flags.Var(share{&o.asked.MaxOverlap}, "max-overlap", "block two skills with no hand-off if they share more than `X` of the smaller one's actions")
	flags.Var(count{&o.asked.MinShared, 0, maxCount}, "min-shared", "compare two skills' code only if they share `N` actions; at least 5")
	flags.Var(count{&o.asked.MaxSpread, 0, maxCount}, "max-spread", "an action is distinctive if at most `N` skills have it; 0 is no limit")
	flags.Var(share{&o.asked.MinLikelihood}, "min-likelihood", "report a pair with no hand-off as same-job from likelihood `X`")
}

func (o *options) outcomeFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&o.asked.Advisory, "advisory", false, "undeclared pairs warn instead of block")
	flags.BoolVar(&o.asked.Strict, "strict", false, "every undeclared pair blocks, unless both are imported; overrides --advisory")
	o.levelFlag(flags)
}

func (o *options) levelFlag(flags *pflag.FlagSet) {
	flags.StringArrayVar(&o.levels, "level", nil, "set a rule to off, note, warning or error, as `RULE=LEVEL`; may be repeated")
}

func (o *options) scopeFlag(flags *pflag.FlagSet) {
	flags.StringVar((*string)(&o.asked.Scope), "scope", string(o.asked.Scope),
		"`SCOPE` of scenario comparison: cross-node, or all (also within a folder)")
}

func (o *options) labelsFlag(flags *pflag.FlagSet) {
	flags.StringVar(&o.labels, "labels", "", "labels `FILE` (default: the nearest "+store.LabelsName+" from PATH up)")
}

func (o *options) installedFlag(flags *pflag.FlagSet) {
	flags.StringVar(&o.installed, "installed", "",
		"read what an agent loads here, in place of PATH; `AGENT` is one of "+strings.Join(agent.IDs(), ", "))
	flags.Lookup("installed").NoOptDefVal = everyAgent
}
