package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// A repositoryOfRoots is a git repository, and the roots that lie in it.
type repositoryOfRoots struct {
	top   string
	roots []corpus.Root
	bases []*gitfs.View // the commits at which HEAD left the ref of --base; usually there is one
}

// findMergeBases sets w.repositories.
func (w *workspace) findMergeBases(ref string) error {
	for _, root := range w.input.Roots {
		top, err := w.git.Top(filepath.FromSlash(root.Dir))
		if err != nil {
			return err
		}
		at := slices.IndexFunc(w.repositories, func(r *repositoryOfRoots) bool { return r.top == top })
		if at >= 0 {
			w.repositories[at].roots = append(w.repositories[at].roots, root)
			continue
		}
		commits, err := w.Steps.MergeBases(w.git, top, ref)
		bases := make([]*gitfs.View, len(commits))
		for i := 0; i < len(commits) && err == nil; i++ {
			bases[i], err = w.git.At(top, commits[i])
		}
		if err != nil {
			return err
		}
		w.repositories = append(w.repositories, &repositoryOfRoots{top, []corpus.Root{root}, bases})
	}
	return nil
}

// addSnapshots runs the gate on the catalog as it was at each merge base, under the workspace's
// settings and labels, and adds the findings to the baselines.
func (w *workspace) addSnapshots() error {
	for base := range slices.Max(lists.Map(w.repositories, func(r *repositoryOfRoots) int { return len(r.bases) })) {
		then := detector.Input{Labels: w.input.Labels, Progress: w.progress.stage("reading the base", "comparing")}
		for _, r := range w.repositories {
			roots, err := w.rootsAt(r.bases[base%len(r.bases)], r.roots, globOf(r.roots))
			if err != nil {
				return err
			}
			then.Roots = append(then.Roots, roots...)
		}
		snapshot, err := w.gate.Snapshot(w.ctx, then)
		if err := cmp.Or(err, w.git.Err()); err != nil {
			return err
		}
		w.input.Baselines = append(w.input.Baselines, snapshot)
	}
	return nil
}

// addClearedErrors adds to report, as warnings, the errors that the change would have under the
// settings and labels of its base, so that a reviewer sees more than "passed". judge is the command's
// own way to get a report. Without --base, or if neither file is edited, it does nothing.
func (w *workspace) addClearedErrors(report *detector.Report, judge func(*workspace) (detector.Report, error)) error {
	if w.repositories == nil {
		return nil
	}
	view := w.repositories[0].bases[0]
	settings, labels := w.settings, w.labels
	oldSettings, oldLabels := w.fileAtBase(view, "config", store.SettingsName, settings), labels
	if w.flags.Lookup("labels") != nil {
		oldLabels = w.fileAtBase(view, "labels", store.LabelsName, labels)
	}
	// The last step undoes both edits, so it also finds an error that either one would clear.
	steps := []struct {
		clearedBy string
		isEdited  bool
		labels    userFile
	}{{"settings", oldSettings != settings, labels}, {"labels", oldLabels != labels, oldLabels}}
	for _, step := range steps {
		if !step.isEdited {
			continue
		}
		earlier, err := w.under(oldSettings, step.labels)
		if err != nil {
			// A change that mends a damaged file must be able to pass.
			w.log.Linef("overlap: cannot tell which errors this change clears, since its base had: %v", err)
			continue
		}
		if err := earlier.addSnapshots(); err != nil {
			return fmt.Errorf("--base: %w", err)
		}
		uncleared, err := judge(earlier)
		if err != nil {
			return err
		}
		report.AddCleared(uncleared.Findings, step.clearedBy)
	}
	return w.git.Err()
}

// under returns a copy of the workspace that uses the given settings and labels, and has no snapshot
// of the base yet.
func (w *workspace) under(settings, labels userFile) (*workspace, error) {
	other := *w
	other.settings, other.labels = settings, labels
	other.input.Baselines = lists.Filter(w.input.Baselines, func(b detector.Baseline) bool { return b.Earlier == nil })
	other.input.Roots = lists.Map(w.input.Roots, func(root corpus.Root) corpus.Root {
		root.Anchor = anchorOf(filepath.Dir(settings.name), root.Dir)
		return root
	})
	other.writtenLabels = nil
	return &other, other.applyUserFiles()
}
