package cli

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/detector"
)

var cleanupCommand = command{
	name:      "cleanup",
	arguments: "[PATH...]",
	summary:   "Say which skills can go, which to keep, and what would be lost. It edits nothing.",
	example:   "overlap cleanup --demo",
	formats:   dataFormats,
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
			advice := runs.Cleanup(s.preferences(*keep))
			advice.FindReferences(s.input.Roots)
			plan := render.NewPlan(advice).WithCommands(s.catalogArguments())
			result, empty := s.concludeUnblocked(runs.Report())
			return result, errors.Join(empty, s.emit(plan, func() { s.out.Plan(plan, *top) }))
		}
	},
}

func (s *session) preferences(keep []string) detector.Preferences {
	return detector.Preferences{
		IsKept:      func(main string) bool { return corpus.Matches(s.input.Roots, keep, main) },
		IsInstalled: agent.IsInstalledVersion,
		Added:       s.firstCommits(),
	}
}

// firstCommits asks git only when a choice depends on it.
func (s *session) firstCommits() func(path string) int64 {
	times := sync.OnceValue(func() map[string]int64 {
		times := map[string]int64{}
		for _, root := range s.input.Roots {
			if !s.demo && root.Installed == nil {
				for name, time := range gitfs.FirstCommits(s.ctx, filepath.FromSlash(root.Dir)) {
					times[path.Join(root.Dir, name)] = time
				}
			}
		}
		return times
	})
	return func(path string) int64 { return times()[path] }
}
