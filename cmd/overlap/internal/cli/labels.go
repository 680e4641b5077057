package cli

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// asReported converts a path in the labels file to the path that reports use for it.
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

// inRoots converts a file system path to the path that reports use for it. A folder that can be
// reached both through a link and directly is reported by its direct path.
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

// realFolder returns a root's absolute path with links resolved. It caches the result, because it is
// needed for every path of every label.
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
		errRead := w.labels.read(store.MaxLabelsBytes)
		w.writtenLabels, err = detector.ParseLabels(w.labels.name, []byte(w.labels.text))
		if err := cmp.Or(errRead, err); err != nil {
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

// Labels about installed entries belong to the user, and not to a project. They are kept in the user's configuration folder,
// and hold names such as "money:bill-chaser" in place of paths, which change with each project and each update of a plugin.

// userLabelsFile is empty unless the run is about installed entries, and --labels names no other file.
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
	own, err := store.ReadLabels(file)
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

// entriesCalled returns the IDs of the installed entries that name refers to. An absolute path
// refers to a candidate.
func (w *workspace) entriesCalled(name string) (ids []string) {
	for _, root := range w.input.Roots {
		if id := corpus.IDOf(root.Installed.Main); root.Installed.AnswersTo(name) && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	if ids == nil && filepath.IsAbs(name) && len(w.input.Candidates) > 0 {
		return []string{w.inRoots(name)}
	}
	return ids
}

// byName replaces the paths in a label with the names that the user's labels file uses.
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
