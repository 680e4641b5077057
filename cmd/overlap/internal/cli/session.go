package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
)

// A session is one run of one command.
type session struct {
	ctx      context.Context
	version  string
	out, log render.Printer
	progress *progress

	flags         *pflag.FlagSet
	format        string
	demo          bool
	noIgnore      bool
	config        string // the settings file, once it is known
	labels        string // the labels file, likewise
	levels        []string
	mayLackLabels bool            // --labels may name a file that is not written yet
	asked         detector.Policy // as the flags have it

	// Set by open.
	paths  []string
	common string // the folder that holds them all, from which settings and labels are found
	gate   detector.Gate
	input  detector.Input
	// kept has the text of settings and labels, by path, where a stored index stands in for its catalog's.
	kept  map[string][]byte
	views []*gitfs.View // those that input reads through
}

// catalogFlags are those of every command that reads a catalog.
func (s *session) catalogFlags(flags *pflag.FlagSet) {
	s.asked = detector.DefaultPolicy()
	flags.BoolVar(&s.demo, "demo", false, "use the built-in sample catalog for PATH; findings there exit 0")
	flags.StringVar(&s.config, "config", "", "settings `FILE` (default: the nearest "+store.SettingsName+" from PATH up)")
	flags.StringArrayVar(&s.asked.Exclude, "exclude", nil, "also skip files and folders that match `GLOB`; may be repeated")
	flags.BoolVar(&s.asked.FollowLinks, "follow-links", false, "read links that leave PATH")
	flags.BoolVar(&s.noIgnore, "no-ignore", false, "also read what git ignores")
	flags.BoolVar(&s.asked.AllowEmpty, "allow-empty", false, "do not fail when there is nothing to read")
}

// thresholdFlags are those of the action rules.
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
	flags.StringVar((*string)(&s.asked.Scope), "scope", string(s.asked.Scope), "`SCOPE` of scenario comparison: cross-node, or all (also within a folder)")
}

// open finds the folders and the settings, and builds the gate.
func (s *session) open(paths []string) error {
	s.input.Progress = s.progress.stage("reading files", "comparing")
	switch {
	case s.demo && len(paths) > 0:
		return errors.New("--demo stands in for PATH; give one or the other")
	case s.demo:
		s.input.Roots = []corpus.Root{sample.Demo()}
	case len(paths) == 0:
		s.paths = []string{"."}
	default:
		s.paths = paths
	}
	if !s.demo {
		s.input.Exists, s.common = store.Exists, cmp.Or(s.common, commonFolder(s.paths))
	}
	if s.config == "" && !s.demo && s.kept == nil {
		found, err := store.FindSettings(s.common)
		if err != nil {
			return err
		}
		s.config = fromWorkingFolder(found)
	}
	roots, err := s.roots(s.paths)
	if err != nil {
		return err
	}
	s.input.Roots = append(s.input.Roots, roots...)
	policy, err := s.policy()
	s.gate = detector.New(policy)
	return cmp.Or(err, s.findLabels())
}

func (s *session) roots(paths []string) (roots []corpus.Root, err error) {
	for _, path := range paths {
		root, err := corpus.OnDisk(path)
		if err != nil {
			return nil, err
		}
		if anchor := relative(filepath.Dir(s.config), root.Dir); filepath.IsLocal(anchor) {
			root.Anchor = filepath.ToSlash(anchor)
		}
		if !s.noIgnore {
			root.Ignorer = gitfs.NewIgnorer(s.ctx, filepath.FromSlash(root.Dir))
		}
		roots = append(roots, root)
	}
	return roots, nil
}

// policy lays the flags over the settings.
func (s *session) policy() (policy detector.Policy, err error) {
	if policy = detector.DefaultPolicy(); s.config != "" {
		if policy, err = readKept(s, s.config, store.ReadSettings, detector.ParseSettings); err != nil {
			return policy, err
		}
	}
	if s.flags.Changed("max-overlap") {
		policy.MaxOverlap = s.asked.MaxOverlap
	}
	if s.flags.Changed("min-shared") {
		policy.MinShared = s.asked.MinShared
	}
	if s.flags.Changed("max-spread") {
		policy.MaxSpread = s.asked.MaxSpread
	}
	if s.flags.Changed("min-likelihood") {
		policy.MinLikelihood = s.asked.MinLikelihood
	}
	for _, setting := range s.levels {
		rule, level, isPair := strings.Cut(setting, "=")
		if !isPair {
			return policy, fmt.Errorf("--level takes RULE=LEVEL, such as fork=error, not %q", setting)
		}
		if policy.Levels == nil {
			policy.Levels = map[detector.Rule]corpus.Level{}
		}
		policy.Levels[detector.Rule(rule)] = corpus.Level(level)
	}
	policy.Exclude = append(policy.Exclude, s.asked.Exclude...)
	policy.FollowLinks, policy.AllowEmpty, policy.Scope = s.asked.FollowLinks, s.asked.AllowEmpty, s.asked.Scope
	policy.Advisory, policy.Strict = s.asked.Advisory, s.asked.Strict
	return policy, policy.Validate()
}

// conclude turns a report into the exit status, and says so if nothing was read.
func (s *session) conclude(report detector.Report, wanted string) (status, error) {
	if report.Outcome == detector.Incomplete && report.Coverage.IsEmpty() {
		return statusBadInput, s.nothingRead(wanted)
	}
	if s.demo && report.Outcome == detector.Blocked {
		return statusPassed, nil
	}
	return statusOf(report.Outcome), nil
}

func (s *session) nothingRead(wanted string) error {
	return fmt.Errorf("no %s could be read in %s; pass --allow-empty if there is none yet", wanted, strings.Join(s.paths, ", "))
}

// emit writes a document for programs, or else calls text.
func (s *session) emit(document any, text func()) error {
	s.progress.stop()
	switch s.format {
	case "json":
		return ours(s.out.JSON(document))
	case "toon":
		return ours(s.out.TOON(document))
	default:
		text()
		return nil
	}
}

func ours(err error) error {
	if err != nil {
		return toolError{err}
	}
	return nil
}

// withPathFlag adds the value of a flag that is another way to give PATH.
func withPathFlag(paths []string, value string) []string {
	if value == "" {
		return paths
	}
	return append(paths, value)
}

func (s *session) writer() store.Writer {
	return store.Writer{Waiting: func(name string) {
		s.log.Linef("overlap: waiting for another overlap that is writing %s", name)
		_ = s.log.Flush() // The last Flush reports it.
	}}
}
