package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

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
