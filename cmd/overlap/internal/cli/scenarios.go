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
	declare: func(s *session, flags *pflag.FlagSet) runner {
		s.catalogFlags(flags)
		s.scopeFlag(flags)
		s.levelFlag(flags)
		check := flags.Bool("check", false, "exit 1 if there is an error, such as an exact duplicate")
		top := countFlag(flags, "top", 10, "advisory findings to show, in formats other than toon and json; 0 is all")
		root := flags.String("spec-dir", "", "another way to give `PATH`")
		change, harness := changeFlags(flags), harnessFlags(flags)
		return func(paths []string) (Status, error) {
			if err := s.open(withPathFlag(paths, *root)); err != nil {
				return 0, err
			}
			if err := s.narrow(change); err != nil {
				return 0, err
			}
			if harness.isAskedFor(flags) {
				if !flags.Changed("format") && !flags.Changed("json") {
					s.format = "text"
				}
				return s.selfTest(harness)
			}
			report, err := s.gate.Scenarios(s.ctx, s.input)
			if err == nil {
				err = s.addClearedErrors(&report.Report, (*session).judgeScenarios)
			}
			if err != nil {
				return 0, err
			}
			result, empty := s.conclude(report.Report, ".feature file")
			if result == statusBlocked && !*check {
				result = statusPassed
			}
			switch s.progress.stop(); s.format {
			case "toon":
				err = ours(s.out.TOON(render.NewScenarioTables(report.Pairs)))
			case "json":
				err = ours(s.out.JSON(report.Pairs))
			default:
				return result, errors.Join(empty, s.writeReport(s.presented(report.Report, *top)))
			}
			// TOON and JSON output have no fields for these, so print them to stderr.
			s.log.Problems(report.Problems, 0)
			s.log.Cleared(report.Findings)
			return result, errors.Join(empty, err)
		}
	},
}

func (s *session) judgeScenarios() (detector.Report, error) {
	report, err := s.gate.Scenarios(s.ctx, s.input)
	return report.Report, err
}
