package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/corpus"
)

var cleanupCommand = command{
	name:      "cleanup",
	arguments: "[PATH...]",
	summary:   "Say which skills can go, which to keep, and what would be lost. It edits nothing.",
	example:   "overlap cleanup --demo",
	formats:   append(slices.Clone(dataFormats), "brief"),
	declare: func(s *session, flags *pflag.FlagSet) runner {
		s.catalogFlags(flags)
		s.installedFlag(flags)
		s.thresholdFlags(flags)
		s.labelsFlag(flags)
		top := countFlag(flags, "top", 20, "groups to show as text; 0 is all")
		keep := flags.StringArray("keep", nil, "never drop what matches `GLOB`, and keep it first; may be repeated")
		return func(paths []string) (Status, error) {
			if at := slices.IndexFunc(*keep, func(glob string) bool { return !doublestar.ValidatePattern(glob) }); at >= 0 {
				return 0, fmt.Errorf("--keep: %q is not a valid glob", (*keep)[at])
			}
			if err := s.openWithLabels(paths); err != nil {
				return 0, err
			}
			runs, err := s.judgeEach()
			if err != nil {
				return 0, err
			}
			advice := runs.Cleanup(func(main string) bool { return corpus.Matches(s.input.Roots, *keep, main) })
			advice.FindReferences(s.input.Roots)
			plan := render.NewPlan(advice).WithCommands(s.catalogArguments())
			plan.IsInstalled = s.sets != nil
			result, empty := s.concludeUnblocked(runs.Report())
			if s.format == "brief" {
				s.progress.stop()
				s.out.BriefPlan(plan)
				return result, empty
			}
			return result, errors.Join(empty, s.emit(plan, func() { s.out.Plan(plan, *top) }))
		}
	},
}
