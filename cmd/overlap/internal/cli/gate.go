package cli

import (
	"cmp"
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
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

var reportFormats = []string{"text", "brief", "json", "toon", "github", "sarif", "markdown", "html"}

const anything = "SKILL.md or .feature file"

var gateCommand = command{
	arguments: "[PATH...]",
	summary:   "overlap finds what is written twice in a catalog of agent skills or a Gherkin suite.",
	example:   "overlap --base origin/main skills",
	formats:   reportFormats,
	shared:    []flagGroup{catalogFlags, installedFlag, thresholdFlags, outcomeFlags, scopeFlag, labelsFlag, changeFlags, lookUpFlag, harnessFlags},
	declare: func(flags *pflag.FlagSet) runner {
		top := countFlag(flags, "top", 10, "show notes too, and up to `N` findings of each rule that does not block; 0 is all")
		flags.Lookup("top").DefValue = "" // Help must not show 10 as the default: without the flag, text output shows fewer.
		writeTo := flags.String("write-baseline", "", "record today's findings in `FILE`, and exit 0")
		return func(s session, paths []string) (Status, error) {
			if flags.Changed("index") && (s.storedIndex == "" || s.candidates == nil || len(paths) > 0) {
				return 0, errors.New("--index goes with --candidate DIR, and replaces PATH")
			}
			switch w, err := s.open(paths); {
			case err != nil:
				return 0, err
			case flags.Changed("write-baseline"):
				return statusPassed, w.writeBaseline(*writeTo)
			case s.testsTheGate():
				return w.runSelfTest()
			default:
				return w.runGate(*top)
			}
		}
	},
}

func (w *workspace) runGate(top int) (Status, error) {
	var report detector.Report
	var runs detector.Runs
	var err error
	if w.storedIndex != "" {
		report, err = w.Steps.LookUp(w.gate, w.ctx, w.storedIndex, w.input)
	} else if runs, err = w.judgeEach(); err == nil {
		report = runs.Report()
		err = w.addClearedErrors(&report, (*workspace).judgeAll)
	}
	if err != nil {
		return 0, w.withRebuildAdvice(err)
	}
	presented := w.presented(report, top)
	presented.IsFirstScreen = !w.flags.Changed("top")
	if w.format == "html" && runs != nil {
		presented.Plan, presented.Outlines = render.NewPlan(runs.Cleanup(nil)), runs.Outlines()
	}
	result, empty := w.conclude(report, anything)
	return result, errors.Join(w.writeReport(presented), empty)
}

// judgeAll applies every rule, and returns one report.
func (w *workspace) judgeAll() (detector.Report, error) {
	runs, err := w.judgeEach()
	if err != nil {
		return detector.Report{}, err
	}
	return runs.Report(), nil
}

func (w *workspace) writeBaseline(name string) error {
	if err := cmp.Or(w.fillSparseCheckouts(), w.checkNoRecordLost(name)); err != nil {
		return err
	}
	report, err := w.judgeAll()
	if err := cmp.Or(err, w.git.Err()); err != nil {
		return err
	}
	if result, empty := w.conclude(report, anything); result == statusBadInput {
		w.log.Problems(report.Problems, 0)
		return errors.Join(empty, errors.New("the baseline was not written: it would lack what could not be judged"))
	}
	w.log.Problems(w.input.Problems, 0)
	baseline := report.Baseline()
	if err := w.writer().Baseline(name, baseline); err != nil {
		return err
	}
	return w.emit(w.presented(report, 0).Document(), func() {
		w.out.Linef("Recorded %s in %s. Pass --baseline %[2]s to report only new ones.", render.Count(len(baseline.Records), "finding"), name)
	})
}

func (w *workspace) presented(report detector.Report, top int) render.Report {
	presented := render.Report{Report: report, Top: top, Version: w.Version, Source: w.source, Arguments: w.catalogArguments()}
	if w.demo {
		return presented
	}
	presented.Working = fspath.Resolved(".")
	presented.Catalog, presented.CatalogAsGiven = fspath.Resolved(w.common), w.common
	presented.Repository = fspath.Repository(presented.Catalog)
	return presented
}

func (w *workspace) writeReport(r render.Report) error {
	if w.format == "html" && !w.flags.Changed("top") {
		r.Top = 0 // Include every finding: the HTML page lets the reader filter them.
	}
	r.Annotates = w.getenv("GITHUB_ACTIONS") == "true" && !w.demo
	return ours(w.Steps.Render(w.out, w.format, r))
}

// catalogArguments returns the arguments that make another command read the same catalog. Reports
// use them in the commands that they suggest.
func (w *workspace) catalogArguments() (arguments []string) {
	catalog := lists.Map(w.input.Roots, pathOf)
	if w.indexedFolders != nil {
		catalog = w.indexedFolders
	}
	paths := lists.Map(slices.Concat(catalog, lists.Map(w.input.Candidates, pathOf)), render.AsArgument)
	for _, flag := range lists.Filter([]string{"follow-links", "no-ignore"}, w.flags.Changed) {
		arguments = append(arguments, "--"+flag)
	}
	for _, glob := range w.asked.Exclude {
		arguments = append(arguments, "--exclude="+glob)
	}
	for _, file := range []struct {
		flag, name string
		find       func(folder string) (string, error)
	}{{"config", w.settings.name, store.FindSettings}, {"labels", w.labels.name, store.FindLabels}} {
		isNamed := w.flags.Changed(file.flag)
		if len(w.input.Candidates) > 0 && file.name != "" && !w.isDetached {
			// The suggested command gets the --candidate folders as extra PATHs, so its search for
			// the settings or labels file starts from a different folder. Name the file with a flag
			// if that search would not find the same one.
			found, _ := file.find(commonFolder(paths))
			isNamed = isNamed || fspath.FromWorkingFolder(found) != file.name
		}
		if isNamed {
			arguments = append(arguments, "--"+file.flag+"="+file.name)
		}
	}
	switch {
	case w.demo:
		return append(arguments, "--demo")
	case w.installed == everyAgent:
		return append(arguments, "--installed")
	case w.sets != nil:
		return append(arguments, "--installed="+w.installed)
	}
	arguments = append(arguments, paths...)
	if slices.Equal(arguments, []string{"."}) {
		return nil
	}
	return arguments
}

// source returns the text of a file. reported is its path as a report prints it.
func (w *workspace) source(reported string) (string, error) {
	for _, root := range slices.Concat(w.input.Candidates, w.input.Roots) {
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

var scenariosCommand = command{
	name:      "scenarios",
	arguments: "[PATH]",
	summary:   "List Gherkin scenarios that are specified in two folders.",
	example:   "overlap scenarios --check features",
	formats:   []string{"toon", "json", "text", "brief", "github", "sarif", "markdown", "html"},
	shared:    []flagGroup{catalogFlags, scopeFlag, levelFlag, changeFlags, harnessFlags},
	declare: func(flags *pflag.FlagSet) runner {
		check := flags.Bool("check", false, "exit 1 if there is an error, such as an exact duplicate")
		top := countFlag(flags, "top", 10, "advisory findings to show, in formats other than toon and json; 0 is all")
		root := flags.String("spec-dir", "", "another way to give `PATH`")
		return func(s session, paths []string) (Status, error) {
			if s.testsTheGate() && !flags.Changed("format") && !flags.Changed("json") {
				s.format = "text"
			}
			switch w, err := s.open(withPathFlag(paths, *root)); {
			case err != nil:
				return 0, err
			case s.testsTheGate():
				return w.runSelfTest()
			default:
				return w.runScenarios(*check, *top)
			}
		}
	},
}

// withPathFlag appends value to paths, unless it is empty. value comes from a flag that is another
// way to give PATH, such as --spec-dir.
func withPathFlag(paths []string, value string) []string {
	if value == "" {
		return paths
	}
	return append(paths, value)
}

// runScenarios applies the scenario rules and prints the report. A finding of level error makes the
// command exit with 1 only if canBlock is true, as it is with --check.
func (w *workspace) runScenarios(canBlock bool, top int) (Status, error) {
	report, err := w.gate.Scenarios(w.ctx, w.input)
	if err == nil {
		err = w.addClearedErrors(&report.Report, func(earlier *workspace) (detector.Report, error) {
			uncleared, err := earlier.gate.Scenarios(w.ctx, earlier.input)
			return uncleared.Report, err
		})
	}
	if err != nil {
		return 0, err
	}
	result, empty := w.conclude(report.Report, ".feature file")
	if result == statusBlocked && !canBlock {
		result = statusPassed
	}
	switch w.format {
	case "toon":
		err = ours(w.out.TOON(render.NewScenarioTables(report.Pairs)))
	case "json":
		err = ours(w.out.JSON(report.Pairs))
	default:
		return result, errors.Join(empty, w.writeReport(w.presented(report.Report, top)))
	}
	// The TOON and JSON output list only pairs of scenarios. So print to stderr the problems with
	// files, and the errors that an edit to the settings or labels has hidden.
	w.log.Problems(report.Problems, 0)
	w.log.Cleared(report.Findings)
	return result, errors.Join(empty, err)
}
