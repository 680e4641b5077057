package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

var labelCommand = command{
	name:         "label",
	arguments:    "A B duplicate|competing|distinct [PATH]",
	summary:      "Record a decision about two skills, for the gate to follow.",
	example:      `overlap label skills/a skills/b distinct --reason "One backs up, one restores."`,
	formats:      dataFormats,
	shared:       []flagGroup{catalogFlags, installedFlag, labelsFlag},
	unused:       []string{"allow-empty"},
	writesLabels: true,
	declare: func(flags *pflag.FlagSet) runner {
		var label detector.Label
		flags.StringVar(&label.Reason, "reason", "", "why, in a sentence of `TEXT`")
		flags.StringVar(&label.By, "by", "", "`WHO` decided; use \"judge\" for a model, whose distinct label cannot clear an error")
		prunes := flags.Bool("prune", false, "remove each duplicate label of which one skill has been deleted")
		from := flags.String("from", "", "record all the labels of a JSON `FILE`, or none: [{left, right, label, reason}]; - is standard input")
		return func(s session, paths []string) (Status, error) {
			if !flags.Changed("from") && !*prunes {
				if len(paths) < 3 || s.demo {
					return 0, errors.New("label needs two skills of your own catalog, each by name or path, and duplicate, competing or distinct")
				}
				label.Left, label.Right, label.Label = paths[0], paths[1], paths[2]
				paths = paths[3:]
			}
			switch w, err := s.open(paths); {
			case err != nil:
				return 0, err
			case flags.Changed("from"):
				return statusPassed, w.labelFrom(*from, label.By)
			case *prunes:
				return statusPassed, w.prune()
			default:
				return statusPassed, w.labelOne(label)
			}
		}
	},
}

// labelOne records one label, whose entries are given by name or path. If both are given as skill
// folders, they are read even if they are not in the catalog.
func (w *workspace) labelOne(given detector.Label) error {
	if roots, err := w.roots([]string{given.Left, given.Right}); err == nil && lists.All(roots, isSkill) && w.sets == nil {
		w.input.Roots = append(w.input.Roots, roots...)
		given.Left, given.Right = w.inRoots(roots[0].Dir), w.inRoots(roots[1].Dir)
	}
	index, err := w.indexWith(given.Left, given.Right)
	if err != nil {
		return err
	}
	label, err := index.NewLabel(given)
	if err == nil {
		err = w.save(label)
	}
	if err != nil {
		return err
	}
	return w.emit(struct {
		File string `json:"file"`
		detector.Label
	}{w.labels.name, label}, func() { w.out.Linef("%s and %s are %s in %s.", label.Left, label.Right, label.Label, w.labels.name) })
}

// labelFrom records all the labels in a JSON file. If any of them is invalid, it records none.
func (w *workspace) labelFrom(file, by string) error {
	labels, err := store.ReadPairs(file, os.Stdin)
	if err != nil {
		return err
	}
	runs, err := w.openEach(detector.Gate.Index)
	if err != nil {
		return err
	}
	resolved, numberOf := []detector.Label{}, map[[2]string]int{}
	for i, given := range labels {
		given.By = cmp.Or(by, given.By)
		label, err := runs.With(given.Left, given.Right).NewLabel(given)
		if err := cmp.Or(err, label.Validate()); err != nil {
			return fmt.Errorf("%s: pair %d: %w; no label was saved", file, i+1, err)
		}
		if first, isRepeated := numberOf[label.Pair()]; !isRepeated {
			numberOf[label.Pair()] = i
			resolved = append(resolved, label)
		} else if !strings.EqualFold(labels[first].Label, label.Label) {
			return fmt.Errorf("%s: pair %d: pair %d gives these two another label; no label was saved", file, i+1, first+1)
		}
	}
	if len(resolved) > 0 {
		if err := w.save(resolved...); err != nil {
			return fmt.Errorf("%w; no label was saved", err)
		}
	}
	return w.emitSaved(resolved)
}

// prune removes each "duplicate" label of which one of the two entries has been deleted. It keeps a
// label if both entries are gone, since they may only have moved.
func (w *workspace) prune() error {
	if home := filepath.Dir(w.labels.name); w.labels.name != "" && fspath.IsWithin(w.common, home) {
		// A skill that was moved out of PATH is not deleted. It may still be somewhere in the folder
		// that holds the labels file, so read that folder too.
		around, err := w.roots([]string{home})
		if err != nil {
			return err
		}
		w.input.Roots = append(w.input.Roots, around...)
	}
	if err := cmp.Or(w.fillSparseCheckouts(), w.applyLabels()); err != nil {
		return err
	}
	index, err := w.gate.Index(w.ctx, w.input)
	if err != nil {
		return err
	}
	done := lists.Map(index.DoneLabels(), func(label detector.Label) detector.Label {
		return w.writtenLabels[slices.IndexFunc(w.input.Labels, func(other detector.Label) bool {
			return other.Left == label.Left && other.Right == label.Right
		})]
	})
	if len(done) > 0 {
		if err := w.writer().Labels(w.labels.name, func(old []byte) ([]byte, error) { return detector.WithoutLabels(w.labels.name, old, done) }); err != nil {
			return err
		}
	}
	return w.emit(struct {
		File   string           `json:"file"`
		Pruned []detector.Label `json:"pruned"`
	}{w.labels.name, done}, func() { w.out.Pruned(done, w.labels.name) })
}

func isSkill(root corpus.Root) bool {
	return root.Only == "" && fspath.Exists(filepath.Join(root.Dir, skillFile))
}

// save writes labels to the labels file, either all of them or none. Their paths must be as they
// appear in reports.
func (w *workspace) save(labels ...detector.Label) error {
	if file := w.userLabelsFile(); file != "" {
		return w.saveUserLabels(file, labels)
	}
	if w.labels.name == "" {
		w.labels.name = fspath.FromWorkingFolder(filepath.Join(w.homeOfLabels(), store.LabelsName))
	}
	return w.writer().Labels(w.labels.name, func(old []byte) ([]byte, error) {
		earlier, _ := detector.ParseLabels(w.labels.name, old) // WithLabels reports any error in the file.
		return detector.WithLabels(w.labels.name, old, w.speltAsIn(earlier, labels)...)
	})
}

// speltAsIn returns labels with their paths made relative to the folder of the labels file. earlier
// holds the labels already in that file. A pair that is among them keeps the paths as written there,
// which may go through a symbolic link.
func (w *workspace) speltAsIn(earlier, labels []detector.Label) (spelt []detector.Label) {
	spellings := map[[2]string][2]string{}
	for _, old := range earlier {
		left, right := w.asReported(old.Left), w.asReported(old.Right)
		spellings[[2]string{left, right}] = [2]string{old.Left, old.Right}
		spellings[[2]string{right, left}] = [2]string{old.Right, old.Left}
	}
	for _, label := range labels {
		pair, exists := spellings[[2]string{w.inRoots(label.Left), w.inRoots(label.Right)}]
		if !exists {
			pair = [2]string{pathFrom(filepath.Dir(w.labels.name), label.Left), pathFrom(filepath.Dir(w.labels.name), label.Right)}
		}
		label.Left, label.Right = pair[0], pair[1]
		spelt = append(spelt, label)
	}
	return spelt
}

func (w *workspace) emitSaved(labels []detector.Label) error {
	return w.emit(struct {
		File   string           `json:"file"`
		Labels []detector.Label `json:"labels"`
	}{w.labels.name, labels}, func() { w.out.Saved(len(labels), w.labels.name) })
}

// homeOfLabels returns the folder in which to create a labels file, so that later runs on the same
// PATH find it.
func (w *workspace) homeOfLabels() string {
	folder := w.common
	switch repository := fspath.Repository(folder); {
	case w.settings.name != "" && !w.flags.Changed("config"):
		return filepath.Dir(w.settings.name)
	case repository != "":
		return repository
	case fspath.IsWithin(folder, "."):
		return "."
	default:
		return folder
	}
}

// asReported converts a path as written in the labels file, which is relative to that file's folder
// unless absolute, to the path that reports use for the same entry.
func (w *workspace) asReported(folder string) string {
	folder = strings.TrimSuffix(path.Clean(strings.ReplaceAll(folder, `\`, "/")), "/"+skillFile)
	if w.demo {
		return folder
	}
	folder = filepath.FromSlash(folder)
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(filepath.Dir(w.labels.name), folder)
	}
	return w.inRoots(folder)
}

// inRoots converts the file system path folder to the path that reports use for it, which starts
// with the PATH or --candidate argument that contains it, if any. A folder that can be reached both
// through a symbolic link and directly is reported by its direct path.
func (w *workspace) inRoots(folder string) string {
	roots, behind := slices.Concat(w.input.Candidates, w.input.Roots), behindLinks(folder)
	for _, root := range roots {
		if below := fspath.Relative(w.realFolder(root), behind); filepath.IsLocal(below) {
			return path.Join(root.Dir, filepath.ToSlash(below))
		}
	}
	for _, root := range roots {
		if below := pathFrom(root.Dir, folder); filepath.IsLocal(below) {
			return path.Join(root.Dir, below)
		}
	}
	return filepath.ToSlash(fspath.FromWorkingFolder(folder))
}

// realFolder returns the absolute path of root.Dir with symbolic links resolved. It caches the
// result, because it is needed for every path of every label.
func (w *workspace) realFolder(root corpus.Root) string {
	if _, isCached := w.realFolders[root.Dir]; !isCached {
		w.realFolders[root.Dir] = fspath.Resolved(root.Dir)
	}
	return w.realFolders[root.Dir]
}

// applyLabels loads the project's and the user's labels into the input.
func (w *workspace) applyLabels() (err error) {
	if w.flags.Lookup("labels") == nil {
		return nil
	}
	isYetToBeWritten := w.command.writesLabels && !w.flags.Changed("prune") && !fspath.Exists(w.labels.name)
	if (w.labels.name != "" || w.flags.Changed("labels")) && !isYetToBeWritten {
		if w.writtenLabels, err = parse(&w.labels, store.MaxLabelsBytes, detector.ParseLabels); err != nil {
			return err
		}
	}
	w.input.Labels, err = w.withUserLabels(lists.Map(w.writtenLabels, func(label detector.Label) detector.Label {
		label.Left, label.Right = w.asReported(label.Left), w.asReported(label.Right)
		return label
	}))
	return err
}

// index reads the entries of the catalog, and prints the files that could not be judged to stderr.
// If there are any, the status is statusBadInput. It is for commands whose own output does not list
// problems.
func (w *workspace) index() (*detector.Index, Status, error) {
	index, err := w.gate.Index(w.ctx, w.input)
	if err != nil {
		return nil, 0, err
	}
	return index, w.warnOfUnjudged(index.Problems(), 0), nil
}

// userLabelsFile returns the file that holds the user's own labels about installed entries. It returns
// "" without --installed, or if --labels names another file. Such labels belong to the user and not to
// a project, so the file is in the user's configuration folder. It identifies entries by names such as
// "money:bill-chaser", because their paths change with each project and each update of a plugin.
func (w *workspace) userLabelsFile() string {
	if w.sets == nil || w.flags.Changed("labels") {
		return ""
	}
	folder := cmp.Or(w.getenv("XDG_CONFIG_HOME"), w.getenv("APPDATA"), filepath.Join(w.getenv("HOME"), ".config"))
	return filepath.Join(folder, "overlap", "labels.yaml")
}

// withUserLabels merges the user's own labels into a project's. If both label the same pair, the
// user's label wins, unless a model gave it.
func (w *workspace) withUserLabels(labels []detector.Label) ([]detector.Label, error) {
	file := w.userLabelsFile()
	if file == "" || !fspath.Exists(file) {
		return labels, nil
	}
	own, err := parse(&userFile{name: file}, store.MaxLabelsBytes, detector.ParseLabels)
	for _, label := range own {
		for _, left := range w.entriesCalled(label.Left) {
			for _, right := range w.entriesCalled(label.Right) {
				resolved := label
				resolved.Left, resolved.Right = left, right
				switch at := slices.IndexFunc(labels, func(other detector.Label) bool { return other.Pair() == resolved.Pair() }); {
				case at < 0:
					labels = append(labels, resolved)
				case label.By != detector.ByJudge:
					labels[at] = resolved
				}
			}
		}
	}
	return labels, err
}

// entriesCalled returns the IDs of the installed entries that name, as written in the user's labels
// file, refers to. An absolute path that matches none of them is taken to be a folder given with
// --candidate, if that flag was used.
func (w *workspace) entriesCalled(name string) (ids []string) {
	named := lists.Filter(w.input.Roots, func(root corpus.Root) bool { return root.Installed.AnswersTo(name) })
	ids = lists.Unique(lists.Map(named, func(root corpus.Root) string { return corpus.IDOf(root.Installed.Main) }))
	if ids == nil && filepath.IsAbs(name) && len(w.input.Candidates) > 0 {
		return []string{w.inRoots(name)}
	}
	return ids
}

// byName replaces the two paths in label with the names that the user's own labels file uses for
// installed entries, such as "money:bill-chaser". If several entries have that name, it uses the
// place where the entry is installed. An entry that is not installed gets its absolute path.
func (w *workspace) byName(label detector.Label) detector.Label {
	nameOf := func(id string) string {
		for _, root := range w.input.Roots {
			switch installed := root.Installed; {
			case corpus.IDOf(installed.Main) != id:
			case len(w.entriesCalled(installed.Called)) > 1:
				return installed.Place
			default:
				return installed.Called
			}
		}
		return filepath.ToSlash(fspath.Resolved(id))
	}
	label.Left, label.Right = nameOf(label.Left), nameOf(label.Right)
	return label
}

// saveUserLabels writes labels about installed entries to the user's labels file.
func (w *workspace) saveUserLabels(file string, labels []detector.Label) error {
	named := lists.Map(labels, w.byName)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	w.labels.name = file
	return w.writer().Labels(file, func(old []byte) ([]byte, error) { return detector.WithLabels(file, old, named...) })
}
