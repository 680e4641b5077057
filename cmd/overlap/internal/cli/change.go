package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// narrow sets up the input so that the report covers only a change: the entries named by --candidate,
// or the findings that are new since a baseline file or a git commit.
func (w *workspace) narrow() error {
	ref, hasBase := w.base, w.flags.Changed("base")
	if w.isStaged {
		if _, err := w.git.Top(w.common); err != nil {
			return fmt.Errorf("--staged: %w", err)
		}
		for i, root := range w.input.Roots {
			w.input.Roots[i].Ignored = w.git.Untracked(filepath.FromSlash(root.Dir))
		}
		// Before the first commit, everything is new.
		ref, hasBase = "HEAD", w.git.HasCommit(w.common)
	}
	for _, root := range w.input.Candidates {
		listing, err := corpus.Find(w.ctx, []corpus.Root{root}, w.gate.Policy.Options)
		if err != nil || len(listing.Entries)+len(listing.Features) == 0 {
			return errors.Join(err, fmt.Errorf("--candidate: no %s could be found in %s%s", anything, root.Dir, w.whereOthersAre(root)))
		}
	}
	// Ignore --baseline when a baseline is being written, so that the new file records every finding.
	hasBaseline := w.flags.Changed("baseline") && !w.flags.Changed("write-baseline")
	if hasBaseline || hasBase || w.candidates != nil && w.storedIndex == "" {
		if err := w.fillSparseCheckouts(); err != nil {
			return err
		}
	}
	if hasBaseline {
		baseline, err := w.Steps.ReadBaseline(w.baseline)
		if err != nil {
			return err
		}
		w.input.Baselines = append(w.input.Baselines, baseline)
	}
	if !hasBase {
		return nil
	}
	err := w.findMergeBases(ref)
	if err == nil {
		err = w.addSnapshots()
	}
	if err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	return nil
}

// whereOthersAre returns a hint for a candidate folder in which no entry was found, or "".
func (w *workspace) whereOthersAre(root corpus.Root) string {
	if pages, _ := fs.Glob(root.FS, "*.md"); len(pages) == 0 {
		return w.kindsHint()
	}
	return cmp.Or(w.kindsHint(), "; a command or an agent is read only below commands/ or agents/ of a plugin, or of a home such as .claude")
}

// A repositoryOfRoots is a git repository, and the roots that lie in it.
type repositoryOfRoots struct {
	top   string
	roots []corpus.Root
	glob  *glob         // the pattern that the roots came from, or nil
	bases []*gitfs.View // the commits at which HEAD left the ref of --base; usually there is one
}

// findMergeBases finds the git repository of each root, and the commits at which its HEAD diverged
// from ref. It stores them in w.repositories.
func (w *workspace) findMergeBases(ref string) (err error) {
	tops := map[string]string{} // by the folder of each root
	for _, root := range w.input.Roots {
		if tops[root.Dir], err = w.git.Top(filepath.FromSlash(root.Dir)); err != nil {
			return err
		}
	}
	for _, roots := range lists.GroupBy(w.input.Roots, func(root corpus.Root) string { return tops[root.Dir] }) {
		r := &repositoryOfRoots{top: tops[roots[0].Dir], roots: roots, glob: globOf(roots)}
		commits, err := w.Steps.MergeBases(w.git, r.top, ref)
		r.bases = make([]*gitfs.View, len(commits))
		for i := 0; i < len(commits) && err == nil; i++ {
			r.bases[i], err = w.git.At(r.top, commits[i])
		}
		if err != nil {
			return err
		}
		w.repositories = append(w.repositories, r)
	}
	return nil
}

// addSnapshots runs the gate on the catalog as it was at each merge base, under the workspace's
// settings and labels, and adds the findings to the baselines.
func (w *workspace) addSnapshots() error {
	for base := range slices.Max(lists.Map(w.repositories, func(r *repositoryOfRoots) int { return len(r.bases) })) {
		then := detector.Input{Labels: w.input.Labels, Progress: w.progress.stage("reading the base", "comparing")}
		for _, r := range w.repositories {
			roots, err := w.rootsAt(r.bases[base%len(r.bases)], r.roots, r.glob)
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
	// The first step restores only the base's settings. The second restores its labels too, so it also
	// finds an error that either edit alone would have cleared.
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
			// The base's file is invalid. Only warn, so that a change which repairs the file can pass.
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

// fileAtBase returns the file that a run would have used at the base: the one that a flag names,
// or else the nearest with the base name.
func (w *workspace) fileAtBase(view *gitfs.View, flag, base string, current userFile) userFile {
	read := func(name string) (userFile, bool) {
		text, err := view.Content(behindLinks(name))
		if err == nil {
			text, err = store.Decode(text)
		}
		return userFile{fspath.FromWorkingFolder(name), string(text), true}, err == nil
	}
	if w.flags.Changed(flag) {
		old, _ := read(current.name) // A file that the base lacks is empty.
		old.name = current.name
		return old
	}
	for _, folder := range fspath.Upwards(w.common) {
		if !fspath.IsWithin(fspath.Resolved(folder), w.repositories[0].top) {
			break
		}
		if old, exists := read(filepath.Join(folder, base)); exists {
			return old
		}
	}
	return userFile{}
}
