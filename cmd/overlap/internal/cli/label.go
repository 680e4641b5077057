package cli

import (
	"cmp"
	"errors"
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
	declare: func(s *session, flags *pflag.FlagSet) runner {
		s.catalogFlags(flags)
		s.installedFlag(flags)
		s.labelsFlag(flags)
		reason := flags.String("reason", "", "why, in a sentence of `TEXT`")
		by := flags.String("by", "", "`WHO` decided; the distinct of a \"judge\" clears no error")
		prunes := flags.Bool("prune", false, "remove the labels that are done: one of two duplicates has been dropped")
		return func(arguments []string) (Status, error) {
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

// pairToLabel reads only the two skills if both are given by path.
func (s *session) pairToLabel(left, right string, paths []string) (label detector.Label, err error) {
	if err := s.open(paths); err != nil {
		return label, err
	}
	if roots, err := s.roots([]string{left, right}); err == nil && isSkill(roots[0]) && isSkill(roots[1]) {
		s.input.Roots, s.sets, left, right = roots, nil, roots[0].Dir, roots[1].Dir
	}
	index, err := s.indexWith(left, right)
	if err != nil {
		return label, err
	}
	return index.Saw(left, right)
}

func isSkill(root corpus.Root) bool {
	return root.Only == "" && store.Exists(filepath.Join(root.Dir, skillFile))
}

// save writes a label whose skills are spelt as in a report.
func (s *session) save(label detector.Label) error {
	if s.labels == "" {
		s.labels = fromWorkingFolder(filepath.Join(s.homeOfLabels(), store.LabelsName))
	}
	return s.writer().Labels(s.labels, func(old []byte) ([]byte, error) {
		earlier, _ := detector.ParseLabels(s.labels, old) // WithLabel says what is wrong.
		return detector.WithLabel(s.labels, old, s.speltAsIn(earlier, label))
	})
}

// speltAsIn spells a label's entries from the labels file, as an earlier label of the pair does: that may lead through a link.
func (s *session) speltAsIn(earlier []detector.Label, label detector.Label) detector.Label {
	pair := [2]string{s.inRoots(label.Left), s.inRoots(label.Right)}
	label.Left, label.Right = pathFrom(filepath.Dir(s.labels), label.Left), pathFrom(filepath.Dir(s.labels), label.Right)
	for _, old := range earlier {
		switch left, right := s.asReported(old.Left), s.asReported(old.Right); pair {
		case [2]string{left, right}:
			label.Left, label.Right = old.Left, old.Right
		case [2]string{right, left}:
			label.Left, label.Right = old.Right, old.Left
		}
	}
	return label
}

// homeOfLabels is a folder in which the next run on PATH finds a new labels file.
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

// prune leaves a label whose skills are both gone, since they may only have moved.
func (s *session) prune(paths []string) (Status, error) {
	if err := cmp.Or(exclusive(s.flags, "prune", "demo", "installed", "reason", "by"), s.open(paths)); err != nil {
		return 0, err
	}
	if home := filepath.Dir(s.labels); s.labels != "" && filepath.IsLocal(relative(home, s.common)) {
		// A skill that has left PATH may still be in the labels' folder.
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
