package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

var reportFormats = []string{"text", "brief", "json", "toon", "github", "sarif", "markdown", "html"}

const anything = "SKILL.md or .feature file"

var gateCommand = command{
	arguments: "[PATH...]",
	summary:   "overlap finds what is written twice in a catalog of agent skills or a Gherkin suite.",
	example:   "overlap --base origin/main skills",
	formats:   reportFormats,
	declare: func(s *session, flags *pflag.FlagSet) runner {
		s.catalogFlags(flags)
		s.installedFlag(flags)
		s.thresholdFlags(flags)
		s.outcomeFlags(flags)
		s.scopeFlag(flags)
		s.labelsFlag(flags)
		top := countFlag(flags, "top", 10, "show notes too, and up to `N` findings of each rule that does not block; 0 is all")
		flags.Lookup("top").DefValue = "" // Hide the default in help: without the flag, text output shows fewer.
		change := changeFlags(flags)
		writeTo := flags.String("write-baseline", "", "record today's findings in `FILE`, and exit 0")
		stored := flags.String("index", "", "judge the candidates against this `FILE`, from overlap index, in place of PATH")
		harness := harnessFlags(flags)
		return func(paths []string) (Status, error) {
			if flags.Changed("index") &&
				(len(change.candidates) == 0 || len(paths) > 0 || exclusive(flags, "index", "base", "demo", "write-baseline") != nil) {
				return 0, errors.New("--index goes with --candidate DIR, and replaces PATH")
			}
			if flags.Changed("index") {
				if err := s.adoptOrigin(*stored); err != nil {
					return 0, err
				}
			}
			clash := exclusive(flags, "write-baseline", "base", "staged", "candidate", "self-test", "mutate")
			if err := errors.Join(s.openWithLabels(paths), clash); err != nil {
				return 0, err
			}
			if flags.Changed("write-baseline") {
				return s.writeBaseline(*writeTo)
			}
			if err := s.narrow(change); err != nil {
				return 0, err
			}
			if harness.isAskedFor(flags) {
				harness.storedIndex = *stored
				return s.selfTest(harness)
			}
			return s.runGate(*stored, *top)
		}
	},
}

func (s *session) runGate(storedIndex string, top int) (Status, error) {
	var report detector.Report
	var runs detector.Runs
	var err error
	if s.flags.Changed("index") {
		report, err = s.lookUp(storedIndex)
	} else if runs, err = s.judgeEach(); err == nil {
		report = runs.Report()
		err = s.addClearedErrors(&report, (*session).judgeAll)
	}
	if err != nil {
		return 0, err
	}
	presented := s.presented(report, top)
	presented.IsFirstScreen = !s.flags.Changed("top")
	if s.format == "html" && runs != nil {
		presented.Plan, presented.Outlines = render.NewPlan(runs.Cleanup(nil)), runs.Outlines()
	}
	result, empty := s.conclude(report, anything)
	return result, errors.Join(s.writeReport(presented), empty)
}

// judgeAll applies every rule, and returns one report.
func (s *session) judgeAll() (detector.Report, error) {
	runs, err := s.judgeEach()
	if err != nil {
		return detector.Report{}, err
	}
	return runs.Report(), nil
}

func (s *session) writeBaseline(name string) (Status, error) {
	if err := s.fillSparseCheckouts(); err != nil {
		return 0, err
	}
	if err := s.checkNoRecordLost(name); err != nil {
		return 0, err
	}
	runs, err := s.judgeEach()
	if err != nil {
		return 0, err
	}
	report := runs.Report()
	s.progress.stop()
	if result, empty := s.conclude(report, anything); result == statusBadInput {
		s.log.Problems(report.Problems, 0)
		return 0, errors.Join(empty, errors.New("the baseline was not written: it would lack what could not be judged"))
	}
	s.log.Problems(s.input.Problems, 0)
	baseline := report.Baseline()
	if err := s.writer().Baseline(name, baseline); err != nil {
		return 0, err
	}
	return statusPassed, s.emit(s.presented(report, 0).Document(), func() {
		s.out.Linef("Recorded %s in %s. Pass --baseline %[2]s to report only new ones.", render.Count(len(baseline.Records), "finding"), name)
	})
}

func (s *session) presented(report detector.Report, top int) render.Report {
	presented := render.Report{Report: report, Top: top, Version: s.Version, Source: s.source, Arguments: s.catalogArguments()}
	if s.demo {
		return presented
	}
	presented.Working = resolved(".")
	presented.Repository = store.FindRepository(resolved(s.common))
	presented.Catalog = resolved(s.common)
	return presented
}

func (s *session) writeReport(r render.Report) error {
	s.progress.stop()
	if s.format == "html" && !s.flags.Changed("top") {
		r.Top = 0 // The page has filters.
	}
	r.Annotates = s.getenv("GITHUB_ACTIONS") == "true" && !s.demo
	return ours(s.Steps.Render(s.out, s.format, r))
}

// catalogArguments returns the arguments that make another command read the same catalog. Reports
// use them in the commands that they suggest.
func (s *session) catalogArguments() (arguments []string) {
	var paths []string
	for _, root := range slices.Concat(s.input.Roots, s.input.Candidates) {
		paths = append(paths, render.AsArgument(pathOf(root)))
	}
	for _, file := range []struct {
		flag, name string
		find       func(folder string) (string, error)
	}{{"config", s.config, store.FindSettings}, {"labels", s.labels, store.FindLabels}} {
		isNamed := s.flags.Changed(file.flag)
		if len(s.input.Candidates) > 0 && file.name != "" && s.kept == nil {
			// The suggested command has the candidates among its PATHs, so it would search for this
			// file from a different folder.
			found, _ := file.find(commonFolder(paths))
			isNamed = isNamed || fromWorkingFolder(found) != file.name
		}
		if isNamed {
			arguments = append(arguments, "--"+file.flag+"="+file.name)
		}
	}
	switch {
	case s.demo:
		return append(arguments, "--demo")
	case s.installed == everyAgent:
		return append(arguments, "--installed")
	case s.sets != nil:
		return append(arguments, "--installed="+s.installed)
	}
	if arguments = append(arguments, paths...); slices.Equal(arguments, []string{"."}) {
		return nil
	}
	return arguments
}

// source reads a file by the path that a report gives it.
func (s *session) source(reported string) (string, error) {
	for _, root := range slices.Concat(s.input.Candidates, s.input.Roots) {
		name, isBelow := reported, true
		if folder := path.Clean(root.Dir); folder != "." {
			name, isBelow = strings.CutPrefix(reported, folder+"/")
		}
		if !isBelow {
			continue
		}
		if text, err := (corpus.File{FS: root.FS, Name: name}).Text(); err == nil {
			return text, nil
		}
	}
	return "", fmt.Errorf("%s: %w", reported, fs.ErrNotExist)
}
