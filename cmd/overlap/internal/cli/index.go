package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/detector"
)

var indexCommand = command{
	name:      "index",
	arguments: "[PATH...]",
	summary:   "Save a catalog in one file, to check new skills against it quickly.",
	example:   "overlap index skills --index catalog.db",
	formats:   dataFormats,
	shared:    []flagGroup{catalogFlags, labelsFlag},
	unused:    []string{"allow-empty"},
	declare: func(flags *pflag.FlagSet) runner {
		file := flags.String("index", "", "the `FILE` to build, or to bring up to date")
		return func(s session, paths []string) (Status, error) {
			if *file == "" {
				return 0, errors.New("index needs --index FILE")
			}
			w, err := s.open(paths)
			if err != nil {
				return 0, err
			}
			return statusPassed, w.store(*file)
		}
	},
}

// store builds the index file, or brings it up to date.
func (w *workspace) store(file string) error {
	if err := w.fillSparseCheckouts(); err != nil {
		return err
	}
	w.log.Problems(w.input.Problems, 0)
	input := w.input
	input.Origin = detector.Origin{Settings: w.keep(w.settingsFile, "config"), Labels: w.keep(w.labelsFile, "labels")}
	input.Waiting = func() { w.writer().Waiting(file) }
	input.Progress = w.progress.stage("reading skills", "writing the index")
	changes, err := w.Steps.Store(w.gate, w.ctx, file, input)
	if err != nil {
		return err
	}
	return w.emit(changes, func() {
		held := render.Count(changes.Skills, "skill")
		if changes.Others > 0 {
			held += fmt.Sprintf(" and %d of other kinds", changes.Others)
		}
		w.out.Linef("%s holds %s: %d added, %d changed, %d removed.", file, held, changes.Added, changes.Changed, changes.Removed)
		if changes.Refused > 0 {
			w.out.Linef("Left out: %s that could not be read. Run overlap on the catalog to see why.", render.Count(changes.Refused, "entry"))
		}
	})
}

// keep returns a copy of the settings or labels file called name, for a stored index. flag is the
// flag that can name the file.
func (w *workspace) keep(name, flag string) detector.Kept {
	text, _ := store.ReadText(name)
	return detector.Kept{Path: name, IsNamed: w.flags.Changed(flag), Text: text}
}

// adoptOrigin makes a look-up use the settings and labels of the catalog that the index was built
// from. If that catalog no longer exists, it uses the files that the index was built with or, if
// those are gone too, the copies stored in the index.
func (w *workspace) adoptOrigin() error {
	if w.storedIndex == "" {
		return nil
	}
	origin, err := detector.OriginOf(w.storedIndex)
	if err != nil {
		return w.withRebuildAdvice(err)
	}
	if origin.Folders != nil {
		w.common = commonFolder(origin.Folders)
	} else {
		w.kept = map[string][]byte{}
	}
	for name, kept := range map[*string]detector.Kept{&w.settingsFile: origin.Settings, &w.labelsFile: origin.Labels} {
		original := kept.Path
		if !filepath.IsAbs(original) {
			original = filepath.Join(origin.Working, original)
		}
		switch text, err := store.ReadText(original); {
		case *name != "" || kept.Path == "":
		case w.kept == nil && kept.IsNamed:
			*name = fspath.FromWorkingFolder(original)
		case w.kept != nil && err == nil:
			*name, w.kept[kept.Shown] = kept.Shown, text
		case w.kept != nil:
			*name, w.kept[kept.Shown] = kept.Shown, kept.Text
		}
	}
	return nil
}

// readKept parses the text that w.kept has for name. If it has none, readKept reads the file.
func readKept[T any](w *workspace, name string, read func(string) (T, error), parse func(string, []byte) (T, error)) (T, error) {
	if text, isKept := w.kept[name]; isKept {
		return parse(name, text)
	}
	return read(name)
}

func (w *workspace) withRebuildAdvice(err error) error {
	if errors.Is(err, detector.ErrUnusableIndex) {
		return fmt.Errorf("%w; rebuild it with: overlap index PATH --index %s", err, w.storedIndex)
	}
	return err
}
