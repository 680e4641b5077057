package cli

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// findingsAt runs the gate on the catalog as it was at the merge base of HEAD and ref, using the
// current settings and labels. It returns one snapshot for each merge base; usually there is one.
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
	bases []string // the merge-base commits
}

// snapshotAt reads every repository at its merge base with the given number, and returns the
// findings.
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

// closeViews closes views, and returns the first error that git gave while they were read. Such an
// error makes a file look unreadable, so results from that view cannot be trusted.
func closeViews(views []*gitfs.View) (err error) {
	for _, view := range views {
		view.Close()
		err = cmp.Or(err, view.Err())
	}
	return err
}
