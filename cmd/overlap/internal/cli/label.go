package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

var labelCommand = command{
	name:      "label",
	arguments: "A B duplicate|competing|distinct [PATH]",
	summary:   "Record a decision about two skills, for the gate to follow.",
	example:   `overlap label skills/a skills/b distinct --reason "One backs up, one restores."`,
	formats:   dataFormats,
	unused:    []string{"allow-empty"},
	declare: func(s *session, flags *pflag.FlagSet) runner {
		s.catalogFlags(flags)
		s.installedFlag(flags)
		s.labelsFlag(flags)
		reason := flags.String("reason", "", "why, in a sentence of `TEXT`")
		by := flags.String("by", "", "`WHO` decided; use \"judge\" for a model, whose distinct label cannot clear an error")
		prunes := flags.Bool("prune", false, "remove each duplicate label of which one skill has been deleted")
		from := flags.String("from", "", "record all the labels of a JSON `FILE`, or none: [{left, right, label, reason}]; - is standard input")
		return func(arguments []string) (Status, error) {
			if flags.Changed("from") {
				return s.labelFrom(*from, *by, arguments)
			}
			if *prunes {
				return s.prune(arguments)
			}
			if len(arguments) < 3 || s.demo {
				return 0, errors.New("label needs two skills of your own catalog, each by name or path, and duplicate, competing or distinct")
			}
			label, err := s.pairToLabel(arguments[0], arguments[1], arguments[3:])
			if err != nil {
				return 0, err
			}
			label.Label, label.Reason, label.By = strings.ToLower(arguments[2]), *reason, *by
			if err := s.save(label); err != nil {
				return 0, err
			}
			return statusPassed, s.emit(struct {
				Schema int    `json:"schema"`
				File   string `json:"file"`
				detector.Label
			}{render.Schema, s.labels, label}, func() { s.out.Linef("%s and %s are %s in %s.", label.Left, label.Right, label.Label, s.labels) })
		}
	},
}

// pairToLabel returns a label for two entries, with everything but the decision filled in. If both
// are given as skill folders, it reads only those two.
func (s *session) pairToLabel(left, right string, paths []string) (label detector.Label, err error) {
	if err := s.open(paths); err != nil {
		return label, err
	}
	if roots, err := s.roots([]string{left, right}); err == nil && isSkill(roots[0]) && isSkill(roots[1]) && s.sets == nil {
		s.input.Roots, left, right = roots, roots[0].Dir, roots[1].Dir
	}
	index, err := s.indexWith(left, right)
	if err != nil {
		return label, err
	}
	return index.NewLabel(left, right)
}

func isSkill(root corpus.Root) bool {
	return root.Only == "" && store.Exists(filepath.Join(root.Dir, skillFile))
}

// save writes labels to the labels file, either all of them or none. Their paths must be as they
// appear in reports.
func (s *session) save(labels ...detector.Label) error {
	if file := s.userLabelsFile(); file != "" {
		return s.saveUserLabels(file, labels)
	}
	if s.labels == "" {
		s.labels = fromWorkingFolder(filepath.Join(s.homeOfLabels(), store.LabelsName))
	}
	return s.writer().Labels(s.labels, func(old []byte) ([]byte, error) {
		earlier, _ := detector.ParseLabels(s.labels, old) // WithLabels reports any error in the file.
		return detector.WithLabels(s.labels, old, s.speltAsIn(earlier, labels)...)
	})
}

// speltAsIn converts the paths in labels to be relative to the labels file. A pair that is already
// in earlier keeps the paths written there, which may lead through a link.
func (s *session) speltAsIn(earlier, labels []detector.Label) (spelt []detector.Label) {
	spellings := map[[2]string][2]string{}
	for _, old := range earlier {
		left, right := s.asReported(old.Left), s.asReported(old.Right)
		spellings[[2]string{left, right}] = [2]string{old.Left, old.Right}
		spellings[[2]string{right, left}] = [2]string{old.Right, old.Left}
	}
	for _, label := range labels {
		pair, exists := spellings[[2]string{s.inRoots(label.Left), s.inRoots(label.Right)}]
		if !exists {
			pair = [2]string{pathFrom(filepath.Dir(s.labels), label.Left), pathFrom(filepath.Dir(s.labels), label.Right)}
		}
		label.Left, label.Right = pair[0], pair[1]
		spelt = append(spelt, label)
	}
	return spelt
}

// labelFrom records every label of a file, or none if one is at fault.
func (s *session) labelFrom(file, by string, paths []string) (Status, error) {
	if err := exclusive(s.flags, "from", "demo", "prune", "reason"); err != nil {
		return 0, err
	}
	labels, err := store.ReadPairs(file, os.Stdin)
	if err := cmp.Or(err, s.open(paths)); err != nil {
		return 0, err
	}
	var runs detector.Runs
	for _, c := range s.catalogs() {
		index, err := c.gate.Index(s.ctx, c.input)
		if err != nil {
			return 0, err
		}
		runs = append(runs, detector.Run{Index: index})
	}
	resolved, numberOf := []detector.Label{}, map[[2]string]int{}
	for i, given := range labels {
		label, err := runs.With(given.Left, given.Right).NewLabel(given.Left, given.Right)
		label.Label, label.Reason, label.By = strings.ToLower(given.Label), given.Reason, cmp.Or(by, given.By)
		if err := cmp.Or(err, label.Validate()); err != nil {
			return 0, fmt.Errorf("%s: pair %d: %w; no label was saved", file, i+1, err)
		}
		pair := [2]string{min(label.Left, label.Right), max(label.Left, label.Right)}
		if first, isRepeated := numberOf[pair]; !isRepeated {
			numberOf[pair] = i
			resolved = append(resolved, label)
		} else if !strings.EqualFold(labels[first].Label, label.Label) {
			return 0, fmt.Errorf("%s: pair %d: pair %d gives these two another label; no label was saved", file, i+1, first+1)
		}
	}
	if len(resolved) > 0 {
		if err := s.save(resolved...); err != nil {
			return 0, fmt.Errorf("%w; no label was saved", err)
		}
	}
	return statusPassed, s.emitSaved(resolved)
}

func (s *session) emitSaved(labels []detector.Label) error {
	return s.emit(struct {
		Schema int              `json:"schema"`
		File   string           `json:"file"`
		Labels []detector.Label `json:"labels"`
	}{render.Schema, s.labels, labels}, func() { s.out.Saved(len(labels), s.labels) })
}

// homeOfLabels returns the folder in which to create a labels file, so that later runs on the same
// PATH find it.
func (s *session) homeOfLabels() string {
	folder := s.common
	switch repository := store.FindRepository(folder); {
	case s.config != "" && !s.flags.Changed("config"):
		return filepath.Dir(s.config)
	case repository != "":
		return repository
	case filepath.IsLocal(relative(".", folder)):
		return "."
	default:
		return folder
	}
}

// prune removes the labels for duplicates of which one entry has been dropped. It keeps a label if
// both entries are gone, since they may only have moved.
func (s *session) prune(paths []string) (Status, error) {
	if err := cmp.Or(exclusive(s.flags, "prune", "demo", "installed", "reason", "by"), s.open(paths)); err != nil {
		return 0, err
	}
	if home := filepath.Dir(s.labels); s.labels != "" && filepath.IsLocal(relative(home, s.common)) {
		// A skill that was moved out of PATH may still be below the labels file, so read that
		// folder too.
		around, err := s.roots([]string{home})
		if err != nil {
			return 0, err
		}
		s.input.Roots = append(s.input.Roots, around...)
	}
	if err := s.fillSparseCheckouts(); err != nil {
		return 0, err
	}
	spelt, resolved, err := s.readLabels()
	if err != nil {
		return 0, err
	}
	s.input.Labels = resolved
	index, err := s.gate.Index(s.ctx, s.input)
	if err != nil {
		return 0, err
	}
	done := []detector.Label{}
	for _, label := range index.DoneLabels() {
		done = append(done, spelt[slices.IndexFunc(resolved, func(other detector.Label) bool {
			return other.Left == label.Left && other.Right == label.Right
		})])
	}
	if len(done) > 0 {
		if err := s.writer().Labels(s.labels, func(old []byte) ([]byte, error) { return detector.WithoutLabels(s.labels, old, done) }); err != nil {
			return 0, err
		}
	}
	return statusPassed, s.emit(struct {
		Schema int              `json:"schema"`
		File   string           `json:"file"`
		Pruned []detector.Label `json:"pruned"`
	}{render.Schema, s.labels, done}, func() { s.out.Pruned(done, s.labels) })
}
