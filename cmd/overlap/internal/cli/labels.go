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

// findLabels leaves s.labels empty if there is no such file.
func (s *session) findLabels() error {
	if s.flags.Lookup("labels") == nil || s.flags.Changed("labels") || s.demo || s.kept != nil || s.labels != "" {
		return nil
	}
	found, err := s.Steps.FindLabels(s.common)
	s.labels = fromWorkingFolder(found)
	return err
}

// readLabels returns the labels as their file spells them, and with the folders that a report would give.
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

// asReported spells a folder of the labels file as the root that holds it does.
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

// inRoots spells a path as a report would. A folder that is reached both by a link and by its own path is reported by that.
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

// applyLabels has the gate use the labels, if there are any.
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
