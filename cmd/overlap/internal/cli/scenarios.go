package cli

import (
	"errors"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/detector"
)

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

// withPathFlag adds the value of a flag that is another way to give PATH.
func withPathFlag(paths []string, value string) []string {
	if value == "" {
		return paths
	}
	return append(paths, value)
}

// runScenarios applies the scenario rules. An error blocks only if canBlock is true.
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
	// TOON and JSON output have no fields for these, so print them to stderr.
	w.log.Problems(report.Problems, 0)
	w.log.Cleared(report.Findings)
	return result, errors.Join(empty, err)
}
