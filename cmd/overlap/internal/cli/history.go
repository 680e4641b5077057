package cli

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/calibrate"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// replay judges the last n commits that touch the catalog, each against its parent, as --base would have.
func (w *workspace) replay(n int) (calibrate.History, error) {
	replayed := calibrate.History{Blocked: []calibrate.Block{}}
	g, folders := globOf(w.input.Roots), lists.Map(w.input.Roots, func(root corpus.Root) string { return root.Dir })
	if g != nil {
		folders = append(folders, g.folder)
	}
	top, err := w.git.Top(w.common)
	if err != nil {
		return replayed, err
	}
	memo, progress := &detector.Memo{}, w.progress.stage("replaying commits", "")
	catalogAt := func(commit string) (*detector.Index, error) {
		view, err := w.git.At(top, commit)
		if err != nil {
			return nil, err
		}
		roots, err := w.rootsAt(view, w.input.Roots, g)
		if err != nil {
			return nil, err
		}
		index, err := w.Steps.Open(w.gate, w.ctx, detector.Input{Roots: roots, Labels: w.input.Labels, Memo: memo})
		return index, cmp.Or(err, w.git.Err())
	}
	commits, errHistory := w.git.History(top, lists.Map(folders, fspath.Resolved))
	after, err := catalogAt("HEAD")
	if err := cmp.Or(errHistory, err); err != nil {
		return replayed, err
	}
	today := after.Listed()
	for _, commit := range commits {
		if replayed.Commits == n {
			break
		}
		listed := after.Listed()
		if !slices.ContainsFunc(commit.Changed, func(name string) bool { return w.mayBeOfCatalog(name, listed) }) {
			continue
		}
		before, err := catalogAt(commit.Parent)
		if err != nil {
			return replayed, err
		}
		if blocking, differs := after.Since(before); differs {
			replayed.Add(commit.ID, commit.Subject, blocking, listed, today)
		}
		after = before
		progress(replayed.Commits, min(n, len(commits)))
	}
	if replayed.Commits < n && w.git.IsShallow(top) {
		w.log.Linef("overlap: this clone is shallow, so older commits could not be replayed; run git fetch --unshallow")
	}
	return replayed, nil
}

// mayBeOfCatalog reports whether a changed file could affect the catalog. It lets the replay skip
// commits that change only unrelated code. A name without an extension may be a link or a
// submodule, so it counts.
func (w *workspace) mayBeOfCatalog(name string, listed map[string]bool) bool {
	if slices.Contains([]string{".md", ".feature", ".json", ""}, strings.ToLower(filepath.Ext(name))) {
		return true
	}
	for folder := w.inRoots(name); folder != path.Dir(folder); {
		folder = path.Dir(folder)
		if listed[path.Join(folder, skillFile)] {
			return true
		}
	}
	return false
}
