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

// narrow sets up w.input so that the report covers only a change: the entries named by --candidate,
// or the findings that are new since a baseline file (--baseline) or a git commit (--base,
// --staged).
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

// whereOthersAre returns text to append to the error for a --candidate folder in which no entry was
// found, or "". If the folder has Markdown files, the text says where a command or an agent must be
// kept to be read.
func (w *workspace) whereOthersAre(root corpus.Root) string {
	if pages, _ := fs.Glob(root.FS, "*.md"); len(pages) == 0 {
		return w.kindsHint()
	}
	return cmp.Or(w.kindsHint(), "; a command or an agent is read only below commands/ or agents/ of a plugin, or of a home such as .claude")
}

// A repositoryOfRoots is a git repository, given by its top folder, and the roots (the PATH
// arguments) that lie in it.
type repositoryOfRoots struct {
	top   string
	roots []corpus.Root
	glob  *glob         // the shell pattern, such as skills/*, that matched the roots, or nil
	bases []*gitfs.View // the merge bases of HEAD and the --base ref; usually there is one
}

// findMergeBases finds the git repository of each root (a PATH argument), and the commits at which
// that repository's HEAD diverged from ref. It stores them in w.repositories.
func (w *workspace) findMergeBases(ref string) (err error) {
	tops := map[string]string{} // maps a root's folder to the top folder of its git work tree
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

// addSnapshots runs the gate on the catalog as it was at each merge base, using the settings and
// labels of w. It adds the findings to w.input.Baselines, so that they are not reported as new.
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

// addClearedErrors warns of errors that a change hides by editing the settings or labels file, so
// that a reviewer sees more than "passed". It calls judge, which produces the command's report, with
// those files as they were at the merge base, and adds the resulting errors to report as warnings.
// Without --base, or if neither file was edited, it does nothing.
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
	// The first step uses the old settings with the current labels. The second uses the old version
	// of both files, so it also finds an error that is hidden twice: by the edit to the settings,
	// and by the edit to the labels.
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
			// The settings or labels file was invalid at the merge base. Only warn, so that a change
			// which repairs the file can pass.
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

// under returns a copy of w that uses the given settings and labels files. The copy keeps any
// --baseline file, but drops the findings recorded at the merge base, which depend on the settings
// and labels. Call addSnapshots to compute them again.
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

// fileAtBase returns the settings or labels file that a run would have used at the commit that view
// shows. If the flag ("config" or "labels") was given, that is the old version of current. Otherwise
// it is the nearest file called base, such as .overlap.yaml, from w.common upwards.
func (w *workspace) fileAtBase(view *gitfs.View, flag, base string, current userFile) userFile {
	read := func(name string) (userFile, bool) {
		text, err := view.Content(behindLinks(name))
		if err == nil {
			text, err = store.Decode(text)
		}
		return userFile{fspath.FromWorkingFolder(name), string(text), true}, err == nil
	}
	if w.flags.Changed(flag) {
		old, _ := read(current.name) // If the commit has no such file, treat it as empty.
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
