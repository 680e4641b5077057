package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/detector"
)

var indexCommand = command{
	name:      "index",
	arguments: "[PATH...]",
	summary:   "Store a catalog's skills, so that a candidate is judged without reading them.",
	example:   "overlap index skills --index catalog.db",
	formats:   dataFormats,
	declare: func(s *session, flags *pflag.FlagSet) runner {
		s.catalogFlags(flags)
		file := flags.String("index", "", "the `FILE` to build, or to bring up to date")
		return func(paths []string) (status, error) {
			if *file == "" {
				return 0, errors.New("index needs --index FILE")
			}
			if err := s.open(paths); err != nil {
				return 0, err
			}
			s.input.Progress = s.progress.stage("reading skills", "writing the index")
			changes, err := s.gate.Store(s.ctx, *file, s.input)
			if err != nil {
				return 0, err
			}
			return statusPassed, s.emit(struct {
				Schema int `json:"schema"`
				detector.IndexChanges
			}{render.Schema, changes}, func() {
				s.out.Linef("%s holds %s: %d added, %d changed, %d removed.", *file, render.Count(changes.Skills, "skill"), changes.Added, changes.Changed, changes.Removed)
				if changes.Refused > 0 {
					s.out.Linef("Left out: %s that could not be read. Run overlap on the catalog to see why.", render.Count(changes.Refused, "skill"))
				}
			})
		}
	},
}

// lookUp judges the candidates against a stored index.
func (s *session) lookUp(file string) (detector.Report, error) {
	report, err := s.gate.LookUp(s.ctx, file, s.input)
	if errors.Is(err, detector.ErrUnusableIndex) {
		err = fmt.Errorf("%w; rebuild it with: overlap index PATH --index %s", err, file)
	}
	return report, err
}
