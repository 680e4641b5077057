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
// folders, it reads only those two.
func (w *workspace) labelOne(given detector.Label) error {
	if roots, err := w.roots([]string{given.Left, given.Right}); err == nil && lists.All(roots, isSkill) && w.sets == nil {
		w.input.Roots, given.Left, given.Right = roots, roots[0].Dir, roots[1].Dir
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

// labelFrom records every label of a file, or none if one is at fault.
func (w *workspace) labelFrom(file, by string) error {
	labels, err := store.ReadPairs(file, os.Stdin)
	if err != nil {
		return err
	}
	var runs detector.Runs
	for _, c := range w.catalogs() {
		index, err := c.gate.Index(w.ctx, c.input)
		if err != nil {
			return err
		}
		runs = append(runs, detector.Run{Index: index})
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

// prune removes the labels for duplicates of which one entry has been dropped. It keeps a label if
// both entries are gone, since they may only have moved.
func (w *workspace) prune() error {
	if home := filepath.Dir(w.labels.name); w.labels.name != "" && fspath.IsWithin(w.common, home) {
		// A skill that was moved out of PATH may still be below the labels file, so read that
		// folder too.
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

// speltAsIn converts the paths in labels to be relative to the labels file. A pair that is already
// in earlier keeps the paths written there, which may lead through a link.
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
