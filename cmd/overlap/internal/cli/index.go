package cli

import (
	"cmp"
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
	input.Origin = detector.Origin{
		Settings: detector.Kept{Path: w.settings.name, IsNamed: w.flags.Changed("config"), Text: []byte(w.settings.text)},
		Labels:   detector.Kept{Path: w.labels.name, IsNamed: w.flags.Changed("labels"), Text: []byte(w.labels.text)},
	}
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

// adoptOrigin makes a run with --index use the settings and labels of the catalog that the index
// file was built from. If that catalog no longer exists, it uses the settings and labels files that
// the index was built with or, if those are gone too, the copies stored in the index.
func (w *workspace) adoptOrigin() error {
	if w.storedIndex == "" {
		return nil
	}
	origin, err := detector.OriginOf(w.storedIndex)
	if err != nil {
		return w.withRebuildAdvice(err)
	}
	w.indexedFolders, w.isDetached = origin.Folders, origin.Folders == nil
	if !w.isDetached {
		w.common = commonFolder(origin.Folders)
	} else if !fspath.IsWithin(".", origin.Working) {
		// The stored paths are then reported as they are, so they start from where the index was built.
		w.input.Working = origin.Working
	}
	// A file given with --config or --labels takes precedence over the one that the index records.
	w.settings = cmp.Or(w.settings, w.fileOfIndex(origin.Settings, origin.Working))
	w.labels = cmp.Or(w.labels, w.fileOfIndex(origin.Labels, origin.Working))
	return nil
}

// fileOfIndex returns the settings or labels file that an index was built with. kept is the index's
// record of that file, and a relative path in it starts from the folder working. The result is empty
// if there was no such file, or if searching upwards from the catalog will find it.
func (w *workspace) fileOfIndex(kept detector.Kept, working string) userFile {
	original := kept.Path
	if !filepath.IsAbs(original) {
		original = filepath.Join(working, original)
	}
	switch {
	case kept.Path == "" || !w.isDetached && !kept.IsNamed:
		return userFile{}
	case !w.isDetached:
		return userFile{name: fspath.FromWorkingFolder(original)}
	}
	text, err := store.Read(original, store.MaxLabelsBytes)
	if err != nil {
		text = kept.Text
	}
	return userFile{kept.Shown, string(text), true}
}

func (w *workspace) withRebuildAdvice(err error) error {
	if errors.Is(err, detector.ErrUnusableIndex) {
		return fmt.Errorf("%w; rebuild it with: overlap index PATH --index %s", err, w.storedIndex)
	}
	return err
}
