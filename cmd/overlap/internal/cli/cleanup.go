package cli

import (
	"errors"
	"path"
	"path/filepath"
	"sync"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
)

var cleanupCommand = command{
	name:      "cleanup",
	arguments: "[PATH...]",
	summary:   "Group the skills that do one job, and say which to keep. It edits nothing.",
	example:   "overlap cleanup --demo",
	formats:   dataFormats,
	declare: func(s *session, flags *pflag.FlagSet) runner {
		s.catalogFlags(flags)
		s.thresholdFlags(flags)
		s.labelsFlag(flags)
		top := countFlag(flags, "top", 20, "groups to show as text; 0 is all")
		return func(paths []string) (Status, error) {
			if err := s.openWithLabels(paths); err != nil {
				return 0, err
			}
			index, err := s.Steps.Open(s.gate, s.ctx, s.input)
			if err != nil {
				return 0, err
			}
			report := index.Report()
			plan := render.NewPlan(index.Cleanup(report, s.firstCommits()))
			result, empty := s.concludeUnblocked(report)
			return result, errors.Join(empty, s.emit(plan, func() { s.out.Plan(plan, *top) }))
		}
	},
}

// firstCommits asks git only when a choice depends on it.
func (s *session) firstCommits() func(path string) int64 {
	times := sync.OnceValue(func() map[string]int64 {
		times := map[string]int64{}
		for _, root := range s.input.Roots {
			if !s.demo {
				for name, time := range gitfs.FirstCommits(s.ctx, filepath.FromSlash(root.Dir)) {
					times[path.Join(root.Dir, name)] = time
				}
			}
		}
		return times
	})
	return func(path string) int64 { return times()[path] }
}
