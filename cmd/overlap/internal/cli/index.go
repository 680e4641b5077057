package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/detector"
)

var indexCommand = command{
	name:      "index",
	arguments: "[PATH...]",
	summary:   "Save a catalog in one file, to check new skills against it quickly.",
	example:   "overlap index skills --index catalog.db",
	formats:   dataFormats,
	unused:    []string{"allow-empty"},
	declare: func(s *session, flags *pflag.FlagSet) runner {
		s.catalogFlags(flags)
		s.labelsFlag(flags)
		file := flags.String("index", "", "the `FILE` to build, or to bring up to date")
		return func(paths []string) (Status, error) {
			if *file == "" {
				return 0, errors.New("index needs --index FILE")
			}
			if err := s.openWithLabels(paths); err != nil {
				return 0, err
			}
			if err := s.fillSparseCheckouts(); err != nil {
				return 0, err
			}
			s.log.Problems(s.input.Problems, 0)
			s.input.Origin = detector.Origin{Settings: s.keep(s.config, "config"), Labels: s.keep(s.labels, "labels")}
			s.input.Waiting = func() { s.writer().Waiting(*file) }
			s.input.Progress = s.progress.stage("reading skills", "writing the index")
			changes, err := s.Steps.Store(s.gate, s.ctx, *file, s.input)
			if err != nil {
				return 0, err
			}
			return statusPassed, s.emit(struct {
				Schema int `json:"schema"`
				detector.IndexChanges
			}{render.Schema, changes}, func() {
				held := render.Count(changes.Skills, "skill")
				if changes.Others > 0 {
					held += fmt.Sprintf(" and %d of other kinds", changes.Others)
				}
				s.out.Linef("%s holds %s: %d added, %d changed, %d removed.", *file, held, changes.Added, changes.Changed, changes.Removed)
				if changes.Refused > 0 {
					s.out.Linef("Left out: %s that could not be read. Run overlap on the catalog to see why.", render.Count(changes.Refused, "entry"))
				}
			})
		}
	},
}

// keep returns a copy of the settings or labels file called name, for a stored index. flag is the
// flag that can name the file.
func (s *session) keep(name, flag string) detector.Kept {
	text, _ := store.ReadText(name)
	return detector.Kept{Path: name, IsNamed: s.flags.Changed(flag), Text: text}
}

// adoptOrigin makes a look-up use the settings and labels of the catalog that the index was built
// from. If that catalog no longer exists, it uses the files that the index was built with or, if
// those are gone too, the copies stored in the index.
func (s *session) adoptOrigin(file string) error {
	origin, err := detector.OriginOf(file)
	if err != nil {
		return withRebuildAdvice(err, file)
	}
	if origin.Folders != nil {
		s.common = commonFolder(origin.Folders)
	} else {
		s.kept = map[string][]byte{}
	}
	for name, kept := range map[*string]detector.Kept{&s.config: origin.Settings, &s.labels: origin.Labels} {
		original := kept.Path
		if !filepath.IsAbs(original) {
			original = filepath.Join(origin.Working, original)
		}
		switch text, err := store.ReadText(original); {
		case *name != "" || kept.Path == "":
		case s.kept == nil && kept.IsNamed:
			*name = fromWorkingFolder(original)
		case s.kept != nil && err == nil:
			*name, s.kept[kept.Shown] = kept.Shown, text
		case s.kept != nil:
			*name, s.kept[kept.Shown] = kept.Shown, kept.Text
		}
	}
	return nil
}

// readKept parses the text that s.kept has for name. If it has none, readKept reads the file.
func readKept[T any](s *session, name string, read func(string) (T, error), parse func(string, []byte) (T, error)) (T, error) {
	if text, isKept := s.kept[name]; isKept {
		return parse(name, text)
	}
	return read(name)
}

// lookUp judges the candidates against a stored index.
func (s *session) lookUp(file string) (detector.Report, error) {
	report, err := s.Steps.LookUp(s.gate, s.ctx, file, s.input)
	return report, withRebuildAdvice(err, file)
}

func withRebuildAdvice(err error, file string) error {
	if errors.Is(err, detector.ErrUnusableIndex) {
		return fmt.Errorf("%w; rebuild it with: overlap index PATH --index %s", err, file)
	}
	return err
}
