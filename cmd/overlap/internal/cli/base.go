package cli

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// findingsAt runs the gate, with today's settings and labels, on the same folders where the branch left a ref.
func (s *session) findingsAt(ref string) (detector.Baseline, error) {
	if err := exclusive(s.flags, "base", "demo"); err != nil {
		return detector.Baseline{}, err
	}
	then := detector.Input{Labels: s.input.Labels, Progress: s.progress.stage("reading "+ref, "comparing")}
	views := map[string]*gitfs.View{} // by repository
	for _, root := range s.input.Roots {
		top, err := gitfs.Top(s.ctx, filepath.FromSlash(root.Dir))
		if err == nil && views[top] == nil {
			views[top], err = s.viewOfBase(top, ref)
		}
		if err != nil {
			return detector.Baseline{}, err
		}
		roots, err := s.asItWas(root, views[top])
		if err != nil {
			return detector.Baseline{}, err
		}
		then.Roots = append(then.Roots, roots...)
	}
	snapshot, err := s.gate.Snapshot(s.ctx, then)
	return snapshot, cmp.Or(err, closeViews(slices.Collect(maps.Values(views))))
}

func (s *session) viewOfBase(top, ref string) (*gitfs.View, error) {
	commit, err := s.Steps.MergeBase(s.ctx, top, ref)
	if err != nil {
		return nil, err
	}
	return gitfs.At(s.ctx, top, commit)
}

// asItWas returns a root as a view has it. One that did not exist may have been moved there.
func (s *session) asItWas(root corpus.Root, view *gitfs.View) (roots []corpus.Root, err error) {
	folder, then := resolved(root.Dir), root
	then.Ignorer = nil
	then.FS, err = view.Folder(folder)
	if then.FS != nil || err != nil {
		return []corpus.Root{then}, err
	}
	listing, err := corpus.Find(s.ctx, []corpus.Root{root}, s.gate.Policy.Options)
	var names []string
	for _, skill := range listing.Entries {
		names = append(names, skill.Main.Name)
	}
	for _, feature := range listing.Features {
		names = append(names, feature.Name)
	}
	sources := view.MovedTo(folder, names)
	for i := 0; i < len(sources) && err == nil; i++ {
		then.FS, err = view.Folder(sources[i])
		if len(sources) > 1 {
			then.Dir = filepath.ToSlash(fromWorkingFolder(sources[i]))
		}
		roots = append(roots, then)
	}
	return roots, err
}

// fillSparseCheckouts has git stand in for the files that a sparse checkout leaves out. Without them,
// a new copy of one would pass for a rename, or would not be seen at all.
func (s *session) fillSparseCheckouts() error {
	for i, root := range s.input.Roots {
		top := store.FindRepository(resolved(root.Dir))
		if top == "" || s.demo || s.sets != nil {
			continue
		}
		view, err := gitfs.Unsparse(s.ctx, top)
		if view != nil && err == nil {
			s.views = append(s.views, view)
			s.input.Roots[i].FS, err = view.Folder(resolved(root.Dir))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// closeViews reports a failure of git's that has made some file look unreadable.
func closeViews(views []*gitfs.View) (err error) {
	for _, view := range views {
		view.Close()
		err = cmp.Or(err, view.Err())
	}
	return err
}
