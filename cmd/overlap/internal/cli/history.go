package cli

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/calibrate"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/detector"
)

// replay judges the last n commits that touch the catalog, each against its parent, as --base would have.
func (s *session) replay(n int) (calibrate.History, error) {
	replayed := calibrate.History{Blocked: []calibrate.Block{}}
	history, err := s.openHistory()
	if err != nil {
		return replayed, err
	}
	defer history.Close()
	memo, progress := &detector.Memo{}, s.progress.stage("replaying commits", "")
	after, err := s.catalogAt(history, "HEAD", memo)
	if err != nil {
		return replayed, err
	}
	today := after.Listed()
	for _, commit := range history.Commits {
		if replayed.Commits == n {
			break
		}
		listed := after.Listed()
		if !slices.ContainsFunc(commit.Changed, func(name string) bool { return s.mayBeOfCatalog(name, listed) }) {
			continue
		}
		before, err := s.catalogAt(history, commit.Parent, memo)
		if err != nil {
			return replayed, err
		}
		if blocking, differs := after.Since(before); differs {
			replayed.Add(commit.ID, commit.Subject, blocking, listed, today)
		}
		if after = before; progress != nil {
			progress(replayed.Commits, min(n, len(history.Commits)))
		}
	}
	if replayed.Commits < n && history.IsShallow() {
		s.log.Linef("overlap: this clone is shallow, so older commits could not be replayed; run git fetch --unshallow")
	}
	return replayed, nil
}

func (s *session) openHistory() (*gitfs.History, error) {
	top, err := gitfs.Top(s.ctx, s.common)
	if err != nil {
		return nil, err
	}
	var folders []string
	for _, root := range s.input.Roots {
		folders = append(folders, resolved(root.Dir))
	}
	if g, isGlob := globOf(s.input.Roots); isGlob {
		folders = append(folders, resolved(g.folder))
	}
	return gitfs.OpenHistory(s.ctx, top, folders)
}

func (s *session) catalogAt(history *gitfs.History, commit string, memo *detector.Memo) (*detector.Index, error) {
	view, err := history.At(commit)
	input := detector.Input{Labels: s.input.Labels, Memo: memo}
	if err == nil {
		input.Roots, err = s.rootsIn(view, s.input.Roots)
	}
	if err != nil {
		return nil, err
	}
	index, err := s.Steps.Open(s.gate, s.ctx, input)
	return index, cmp.Or(err, view.Err())
}

// mayBeOfCatalog reports whether a changed file could affect the catalog. It lets the replay skip
// commits that change only unrelated code. A name without an extension may be a link or a
// submodule, so it counts.
func (s *session) mayBeOfCatalog(name string, listed map[string]bool) bool {
	if slices.Contains([]string{".md", ".feature", ".json", ""}, strings.ToLower(filepath.Ext(name))) {
		return true
	}
	for folder := s.inRoots(name); folder != path.Dir(folder); {
		if folder = path.Dir(folder); listed[path.Join(folder, skillFile)] {
			return true
		}
	}
	return false
}
