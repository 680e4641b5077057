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
	"github.com/overlap-lint/overlap/detector"
)

// findLabels sets s.labels to the nearest labels file, unless a flag has named one. s.labels stays
// empty if there is none.
func (s *session) findLabels() error {
	if s.flags.Lookup("labels") == nil || s.flags.Changed("labels") || s.demo || s.kept != nil || s.labels != "" {
		return nil
	}
	found, err := s.Steps.FindLabels(s.common)
	s.labels = fromWorkingFolder(found)
	return err
}

// readLabels reads the labels file, and returns its labels twice: with their paths as written, and
// with their paths as they appear in reports.
func (s *session) readLabels() (spelt, resolved []detector.Label, err error) {
	if s.labels == "" && !s.flags.Changed("labels") || s.mayLackLabels && !store.Exists(s.labels) {
		return nil, nil, nil
	}
	spelt, err = readKept(s, s.labels, store.ReadLabels, detector.ParseLabels)
	for _, label := range spelt {
		label.Left, label.Right = s.asReported(label.Left), s.asReported(label.Right)
		resolved = append(resolved, label)
	}
	return spelt, resolved, err
}

// asReported converts a path in the labels file to the path that reports use for it.
func (s *session) asReported(folder string) string {
	folder = strings.TrimSuffix(path.Clean(strings.ReplaceAll(folder, `\`, "/")), "/"+skillFile)
	if s.demo {
		return folder
	}
	if folder = filepath.FromSlash(folder); !filepath.IsAbs(folder) {
		folder = filepath.Join(filepath.Dir(s.labels), folder)
	}
	return s.inRoots(folder)
}

// inRoots converts a file system path to the path that reports use for it. A folder that can be
// reached both through a link and directly is reported by its direct path.
func (s *session) inRoots(folder string) string {
	roots, behind := slices.Concat(s.input.Candidates, s.input.Roots), behindLinks(folder)
	for _, root := range roots {
		if below := relative(s.realFolder(root), behind); filepath.IsLocal(below) {
			return path.Join(root.Dir, filepath.ToSlash(below))
		}
	}
	for _, root := range roots {
		if below := pathFrom(root.Dir, folder); filepath.IsLocal(below) {
			return path.Join(root.Dir, below)
		}
	}
	return filepath.ToSlash(fromWorkingFolder(folder))
}

// realFolder returns a root's absolute path with links resolved. It caches the result, because it is
// needed for every path of every label.
func (s *session) realFolder(root corpus.Root) string {
	if _, isCached := s.realFolders[root.Dir]; !isCached {
		s.realFolders[root.Dir] = resolved(root.Dir)
	}
	return s.realFolders[root.Dir]
}

// applyLabels loads the project's and the user's labels into the session's input.
func (s *session) applyLabels() (err error) {
	if _, s.input.Labels, err = s.readLabels(); err == nil {
		s.input.Labels, err = s.withUserLabels(s.input.Labels)
	}
	return err
}

func (s *session) openWithLabels(paths []string) error {
	if err := s.open(paths); err != nil {
		return err
	}
	return s.applyLabels()
}

// Labels about installed entries belong to the user, and not to a project. They are kept in the user's configuration folder,
// and hold names such as "money:bill-chaser" in place of paths, which change with each project and each update of a plugin.

// userLabelsFile is empty unless the run is about installed entries, and --labels names no other file.
func (s *session) userLabelsFile() string {
	if s.sets == nil || s.flags.Changed("labels") {
		return ""
	}
	folder := cmp.Or(s.getenv("XDG_CONFIG_HOME"), s.getenv("APPDATA"), filepath.Join(s.getenv("HOME"), ".config"))
	return filepath.Join(folder, "overlap", "labels.yaml")
}

// withUserLabels merges the user's own labels into a project's. If both label the same pair, the
// user's label wins, unless a model gave it.
func (s *session) withUserLabels(labels []detector.Label) ([]detector.Label, error) {
	file := s.userLabelsFile()
	if file == "" || !store.Exists(file) {
		return labels, nil
	}
	own, err := store.ReadLabels(file)
	for _, label := range own {
		for _, left := range s.entriesCalled(label.Left) {
			for _, right := range s.entriesCalled(label.Right) {
				resolved := label
				resolved.Left, resolved.Right = left, right
				switch at := slices.IndexFunc(labels, resolved.IsAboutSamePair); {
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
func (s *session) entriesCalled(name string) (ids []string) {
	for _, root := range s.input.Roots {
		if id := corpus.IDOf(root.Installed.Main); root.Installed.AnswersTo(name) && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	if ids == nil && filepath.IsAbs(name) && len(s.input.Candidates) > 0 {
		return []string{s.inRoots(name)}
	}
	return ids
}

// byName replaces the paths in a label with the names that the user's labels file uses.
func (s *session) byName(label detector.Label) detector.Label {
	nameOf := func(id string) string {
		for _, root := range s.input.Roots {
			switch installed := root.Installed; {
			case corpus.IDOf(installed.Main) != id:
			case len(s.entriesCalled(installed.Called)) > 1:
				return installed.Place
			default:
				return installed.Called
			}
		}
		return filepath.ToSlash(resolved(id))
	}
	label.Left, label.Right = nameOf(label.Left), nameOf(label.Right)
	return label
}

// saveUserLabels writes labels about installed entries to the user's labels file.
func (s *session) saveUserLabels(file string, labels []detector.Label) error {
	named := make([]detector.Label, len(labels))
	for i, label := range labels {
		named[i] = s.byName(label)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	s.labels = file
	return s.writer().Labels(file, func(old []byte) ([]byte, error) { return detector.WithLabels(file, old, named...) })
}
