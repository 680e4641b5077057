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

var reportFormats = []string{"text", "json", "toon", "github", "sarif", "markdown", "html"}

const anything = "SKILL.md or .feature file"

var gateCommand = command{
	arguments: "[PATH...]",
	summary:   "overlap finds what is written twice in a catalog of agent skills or a Gherkin suite.",
	example:   "overlap --advisory --base origin/main skills",
	formats:   reportFormats,
	declare: func(s *session, flags *pflag.FlagSet) runner {
		s.catalogFlags(flags)
		s.thresholdFlags(flags)
		s.outcomeFlags(flags)
		s.scopeFlag(flags)
		s.labelsFlag(flags)
		top := countFlag(flags, "top", 10, "findings to show of each rule that does not block; 0 is all")
		change := changeFlags(flags)
		writeTo := flags.String("write-baseline", "", "record today's findings in `FILE`, and exit 0")
		stored := flags.String("index", "", "judge the candidates against this `FILE`, from overlap index, in place of PATH")
		harness := harnessFlags(flags)
		return func(paths []string) (Status, error) {
			if flags.Changed("index") && (len(change.candidates) == 0 || len(paths) > 0 || exclusive(flags, "index", "base", "demo", "write-baseline") != nil) {
				return 0, errors.New("--index goes with --candidate DIR, and stands in for PATH")
			}
			if flags.Changed("index") {
				if err := s.adoptOrigin(*stored); err != nil {
					return 0, err
				}
			}
			if err := errors.Join(s.openWithLabels(paths), exclusive(flags, "write-baseline", "base", "candidate", "self-test", "mutate")); err != nil {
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
	var index *detector.Index
	var err error
	if s.flags.Changed("index") {
		report, err = s.lookUp(storedIndex)
	} else {
		index, err = s.Steps.Open(s.gate, s.ctx, s.input)
	}
	if err != nil {
		return 0, err
	}
	if index != nil {
		report = index.Report()
	}
	presented := s.presented(report, top)
	if index != nil && s.format == "html" {
		presented.Plan = render.NewPlan(index.Cleanup(report, s.firstCommits()))
	}
	result, empty := s.conclude(report, anything)
	return result, errors.Join(s.writeReport(presented), empty)
}

func (s *session) writeBaseline(name string) (Status, error) {
	report, err := s.gate.Run(s.ctx, s.input)
	if err != nil {
		return 0, err
	}
	s.progress.stop()
	if result, empty := s.conclude(report, anything); result == statusBadInput {
		s.log.Problems(report.Problems, 0)
		return 0, errors.Join(empty, errors.New("the baseline was not written: it would lack what could not be judged"))
	}
	if err := s.writer().Baseline(name, report.Baseline()); err != nil {
		return 0, err
	}
	return statusPassed, s.emit(s.presented(report, 0).Document(), func() {
		s.out.Linef("Recorded %s in %s. Pass --baseline %[2]s to report only new ones.", render.Count(len(report.Findings), "finding"), name)
	})
}

func (s *session) presented(report detector.Report, top int) render.Report {
	presented := render.Report{Report: report, Top: top, Version: s.Version, Source: s.source}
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
