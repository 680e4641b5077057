package cli

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// findingsAt runs the gate, with today's settings and labels, on the same folders at each commit where the branch left a ref.
func (s *session) findingsAt(ref string) (snapshots []detector.Baseline, err error) {
	if err := exclusive(s.flags, "base", "demo"); err != nil {
		return nil, err
	}
	var repositories []*repositoryOfRoots
	most := 0
	for _, root := range s.input.Roots {
		top, err := gitfs.Top(s.ctx, filepath.FromSlash(root.Dir))
		at := slices.IndexFunc(repositories, func(r *repositoryOfRoots) bool { return r.top == top })
		if err == nil && at < 0 {
			at, repositories = len(repositories), append(repositories, &repositoryOfRoots{top: top, ref: ref})
			repositories[at].bases, err = s.Steps.MergeBases(s.ctx, top, ref)
		}
		if err != nil {
			return nil, err
		}
		repositories[at].roots, most = append(repositories[at].roots, root), max(most, len(repositories[at].bases))
	}
	s.base = repositories[0]
	snapshots = make([]detector.Baseline, most)
	for i := 0; i < most && err == nil; i++ {
		snapshots[i], err = s.snapshotAt(ref, repositories, i)
	}
	return snapshots, err
}

type repositoryOfRoots struct {
	top   string
	ref   string // as the user gave it
	roots []corpus.Root
	bases []string // commits
}

// snapshotAt reads each repository at one of its bases.
func (s *session) snapshotAt(ref string, repositories []*repositoryOfRoots, base int) (detector.Baseline, error) {
	then := detector.Input{Labels: s.input.Labels, Progress: s.progress.stage("reading "+ref, "comparing")}
	var views []*gitfs.View
	for _, r := range repositories {
		view, err := gitfs.At(s.ctx, r.top, r.bases[base%len(r.bases)])
		if err != nil {
			return detector.Baseline{}, err
		}
		roots, err := s.rootsIn(view, r.roots)
		if err != nil {
			return detector.Baseline{}, err
		}
		views, then.Roots = append(views, view), append(then.Roots, roots...)
	}
	snapshot, err := s.gate.Snapshot(s.ctx, then)
	return snapshot, cmp.Or(err, closeViews(views))
}

// closeViews reports a failure of git's that has made some file look unreadable.
func closeViews(views []*gitfs.View) (err error) {
	for _, view := range views {
		view.Close()
		err = cmp.Or(err, view.Err())
	}
	return err
}
