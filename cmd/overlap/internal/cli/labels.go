package cli

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/detector"
)

func (s *session) labelsFlag(flags *pflag.FlagSet) {
	flags.StringVar(&s.labels, "labels", "", "labels `FILE` (default: the nearest "+store.LabelsName+" from PATH up)")
}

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
		if below := relative(resolved(root.Dir), behind); filepath.IsLocal(below) {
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
