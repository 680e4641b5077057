// Package proof holds the mutants of the command line: deliberate bugs that the self-test must
// catch. Each mutant wraps one of the functions in cli.Steps.
package proof

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/cli"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/mutants"
	"github.com/overlap-lint/overlap/mutants/selftest"
)

// Mutants returns the deliberate bugs that can be put into the command line. Their IDs, such as
// M161, share one sequence with those of package mutants, so a number must not be used in both.
func Mutants() []mutants.Mutant {
	return []mutants.Mutant{
		mutant(161, "flag-lost", "--advisory and --strict are not parsed", dropSwitches, "outcome-flags"),
		mutant(162, "settings-in-path-only", "settings are looked for in PATH alone", settingsInPathOnly, "settings-above"),
		mutant(163, "labels-unfound", "the labels file is never found", loseLabels, "labels-above cleared"),
		mutant(164, "defaults-win", "a flag's default overrules the settings", defaultsWin, "flag-defaults"),
		mutant(165, "last-path-only", "only the last PATH is read", lastPathOnly, "two-paths"),
		mutant(166, "ignores-off", "git is not asked what it ignores", readIgnored, "git-ignores"),
		mutant(167, "bad-baseline-is-empty", "a baseline that cannot be read counts as empty", swallowBaselineError, "baseline-file"),
		mutant(168, "base-is-head", "--base reads HEAD", baseIsHead, "base"),
		mutant(170, "candidates-as-catalog", "candidates are read as more of the catalog", candidatesAsRoots, "candidate"),
		mutant(171, "update-skipped", "an index that exists is not updated", skipUpdate, "index-file"),
		mutant(173, "look-up-passes", "a look-up never blocks", lookUpPasses, "index-file index-postings index-settings"),
		mutant(174, "json-drops-errors", "JSON leaves the errors out", jsonDropsErrors, "formats"),
		mutant(175, "blocked-exits-0", "a blocked run exits 0", blockedPasses, "exit-status scenarios-check follow-links staged"),
		mutant(176, "incomplete-exits-0", "a run that could not judge a file exits 0", incompletePasses, "exit-status unreadable-file"),
		mutant(177, "failure-blames-input", "overlap's own failure exits 2", failureBlamesInput, "exit-failure"),
		mutant(192, "plugins-unread", "an agent's plugins are not read", skipPlugins, "installed-claude"),
		mutant(193, "agents-pooled", "every agent is taken to load what any does", poolAgents, "installed-others built-in-names"),
		mutant(202, "leads-unshown", "no report shows a lead", hideLeads, "shown-leads"),
	}
}

// A fault replaces one of the functions in steps with a wrapper that has a deliberate bug. The
// wrapper must call reached, which records that the self-test really ran the faulty code.
type fault func(steps *cli.Steps, reached func())

func mutant(number int, slug, doc string, damage fault, killers string) mutants.Mutant {
	return mutants.Mutant{
		ID: fmt.Sprint("M", number), Slug: slug, Doc: doc, Killers: strings.Fields(killers),
		BreakCommand: func(command selftest.Command, reached func()) selftest.Command {
			program := command.(cli.Program)
			damage(&program.Steps, reached)
			// The bug is only in this process's Steps. Clear the path of the executable, so that the
			// self-test does not run that instead.
			program.File = ""
			return program
		},
	}
}

func dropSwitches(s *cli.Steps, reached func()) {
	next := s.Parse
	s.Parse = func(flags *pflag.FlagSet, arguments []string) error {
		reached()
		return next(flags, slices.DeleteFunc(slices.Clone(arguments), func(word string) bool { return word == "--strict" || word == "--advisory" }))
	}
}

func settingsInPathOnly(s *cli.Steps, reached func()) {
	next := s.FindSettings
	s.FindSettings = func(folder string) (string, error) {
		reached()
		found, err := next(folder)
		if absolute, _ := filepath.Abs(folder); filepath.Dir(found) != absolute {
			found = ""
		}
		return found, err
	}
}

func loseLabels(s *cli.Steps, reached func()) {
	next := s.FindLabels
	s.FindLabels = func(folder string) (string, error) {
		reached()
		_, err := next(folder)
		return "", err
	}
}

func defaultsWin(s *cli.Steps, reached func()) {
	next := s.Overlay
	s.Overlay = func(settings, flags detector.Policy, _ func(string) bool) detector.Policy {
		reached()
		return next(settings, flags, func(string) bool { return true })
	}
}

func afterRoots(damage func([]corpus.Root) []corpus.Root) fault {
	return func(s *cli.Steps, reached func()) {
		next := s.Roots
		s.Roots = func(git *gitfs.Git, names []string, settingsFolder string, readsIgnored bool) ([]corpus.Root, error) {
			reached()
			roots, err := next(git, names, settingsFolder, readsIgnored)
			return damage(roots), err
		}
	}
}

var (
	lastPathOnly = afterRoots(func(roots []corpus.Root) []corpus.Root { return roots[max(0, len(roots)-1):] })
	readIgnored  = afterRoots(func(roots []corpus.Root) []corpus.Root {
		for i := range roots {
			roots[i].Ignored = nil
		}
		return roots
	})
)

func swallowBaselineError(s *cli.Steps, reached func()) {
	next := s.ReadBaseline
	s.ReadBaseline = func(name string) (detector.Baseline, error) {
		reached()
		baseline, _ := next(name)
		return baseline, nil
	}
}

func baseIsHead(s *cli.Steps, reached func()) {
	next := s.MergeBases
	s.MergeBases = func(git *gitfs.Git, top, _ string) ([]string, error) {
		reached()
		return next(git, top, "HEAD")
	}
}

func candidatesAsRoots(s *cli.Steps, reached func()) {
	next := s.Open
	s.Open = func(gate detector.Gate, ctx context.Context, input detector.Input) (*detector.Index, error) {
		reached()
		input.Roots, input.Candidates = slices.Concat(input.Roots, input.Candidates), nil
		return next(gate, ctx, input)
	}
}

func skipUpdate(s *cli.Steps, reached func()) {
	next := s.Store
	s.Store = func(gate detector.Gate, ctx context.Context, file string, input detector.Input) (detector.IndexChanges, error) {
		reached()
		if fspath.Exists(file) {
			file += ".elsewhere"
		}
		return next(gate, ctx, file, input)
	}
}

func lookUpPasses(s *cli.Steps, reached func()) {
	next := s.LookUp
	s.LookUp = func(gate detector.Gate, ctx context.Context, file string, input detector.Input) (detector.Report, error) {
		reached()
		report, err := next(gate, ctx, file, input)
		report.Outcome = detector.Passed
		return report, err
	}
}

// hiding returns a deliberate bug that removes from a report, just before it is printed, each finding
// for which isHidden returns true. format is the output format, such as "json".
func hiding(isHidden func(format string, f detector.Finding) bool) fault {
	return func(s *cli.Steps, reached func()) {
		next := s.Render
		s.Render = func(out render.Printer, format string, report render.Report) error {
			reached()
			report.Findings = slices.DeleteFunc(report.Findings, func(f detector.Finding) bool { return isHidden(format, f) })
			return next(out, format, report)
		}
	}
}

var (
	jsonDropsErrors = hiding(func(format string, f detector.Finding) bool { return format == "json" && f.Level == corpus.Error })
	hideLeads       = hiding(func(_ string, f detector.Finding) bool { return f.IsLead })
)

func passing(outcome detector.Outcome) fault {
	return func(s *cli.Steps, reached func()) {
		next := s.Status
		s.Status = func(given detector.Outcome) cli.Status {
			reached()
			if given == outcome {
				given = detector.Passed
			}
			return next(given)
		}
	}
}

var blockedPasses, incompletePasses = passing(detector.Blocked), passing(detector.Incomplete)

func failureBlamesInput(s *cli.Steps, reached func()) {
	next := s.Exit
	s.Exit = func(result cli.Status, err error) cli.Status {
		reached()
		return min(next(result, err), 2)
	}
}

func skipPlugins(s *cli.Steps, reached func()) {
	next := s.Load
	s.Load = func(machine agent.Machine, a agent.Agent) agent.Set {
		reached()
		set := next(machine, a)
		set.Roots = slices.DeleteFunc(set.Roots, func(root corpus.Root) bool { return root.Installed.Plugin != "" })
		return set
	}
}

func poolAgents(s *cli.Steps, reached func()) {
	next := s.Load
	s.Load = func(machine agent.Machine, a agent.Agent) agent.Set {
		reached()
		set := next(machine, a)
		for _, other := range agent.All() {
			set.Roots = append(set.Roots, next(machine, other).Roots...)
		}
		return set
	}
}
