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

// findingsAt runs the gate, with today's settings and labels, on the same folders at each commit where the branch left a ref.
func (s *session) findingsAt(ref string) (snapshots []detector.Baseline, err error) {
	if err := exclusive(s.flags, "base", "demo"); err != nil {
		return nil, err
	}
	tops, basesOf, most := make([]string, len(s.input.Roots)), map[string][]string{}, 0
	for i, root := range s.input.Roots {
		tops[i], err = gitfs.Top(s.ctx, filepath.FromSlash(root.Dir))
		if err == nil && basesOf[tops[i]] == nil {
			basesOf[tops[i]], err = s.Steps.MergeBases(s.ctx, tops[i], ref)
		}
		if err != nil {
			return nil, err
		}
		most = max(most, len(basesOf[tops[i]]))
	}
	snapshots = make([]detector.Baseline, most)
	for i := 0; i < most && err == nil; i++ {
		snapshots[i], err = s.snapshotAt(ref, tops, func(top string) string { return basesOf[top][i%len(basesOf[top])] })
	}
	return snapshots, err
}

// snapshotAt takes the repository of each root, and the commit of each repository.
func (s *session) snapshotAt(ref string, tops []string, commitOf func(top string) string) (_ detector.Baseline, err error) {
	then := detector.Input{Labels: s.input.Labels, Progress: s.progress.stage("reading "+ref, "comparing")}
	views := map[string]*gitfs.View{}
	for i, top := range tops {
		if views[top] == nil {
			if views[top], err = gitfs.At(s.ctx, top, commitOf(top)); err != nil {
				return detector.Baseline{}, err
			}
		}
		roots, err := s.asItWas(s.input.Roots[i], views[top])
		if err != nil {
			return detector.Baseline{}, err
		}
		then.Roots = append(then.Roots, roots...)
	}
	snapshot, err := s.gate.Snapshot(s.ctx, then)
	return snapshot, cmp.Or(err, closeViews(slices.Collect(maps.Values(views))))
}

// asItWas returns a root as a view has it, with the links of that time. One that did not exist may have been moved there.
func (s *session) asItWas(root corpus.Root, view *gitfs.View) (roots []corpus.Root, err error) {
	folder, then := folderIn(view, root.Dir), root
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
	sources := slices.DeleteFunc(view.MovedTo(folder, names), func(source string) bool { return !s.wasJudged(source, view) })
	for i := 0; i < len(sources) && err == nil; i++ {
		then.FS, err = view.Folder(sources[i])
		if len(sources) > 1 {
			then.Dir = filepath.ToSlash(fromWorkingFolder(sources[i]))
		}
		roots = append(roots, then)
	}
	return roots, err
}

// folderIn returns where a path led in a view, or else where it leads now.
func folderIn(view *gitfs.View, name string) string {
	if then, err := view.Resolve(filepath.Join(resolved("."), name)); err == nil && !filepath.IsAbs(name) {
		return then
	}
	return resolved(name)
}

// wasJudged is false for a folder from which files came into the catalog: an excluded one, or one outside a catalog that was there already.
func (s *session) wasJudged(source string, view *gitfs.View) bool {
	common, err := view.Resolve(resolved(s.common))
	if err == nil && len(s.input.Roots) > 1 && !filepath.IsLocal(relative(common, source)) {
		return false
	}
	return !corpus.Matches(nil, s.gate.Policy.Exclude, pathFrom(resolved(filepath.Dir(s.config)), source))
}

// fillSparseCheckouts has git stand in for the files that a sparse checkout leaves out. Without them,
// a new copy of one would pass for a rename, or would not be seen at all.
func (s *session) fillSparseCheckouts() (err error) {
	views := map[string]*gitfs.View{} // by repository
	for i, root := range s.input.Roots {
		top := store.FindRepository(resolved(root.Dir))
		if top == "" || s.demo || s.sets != nil {
			continue
		}
		if _, isAsked := views[top]; !isAsked {
			views[top], err = s.unsparse(top)
		}
		if views[top] != nil && err == nil {
			s.input.Roots[i].FS, err = views[top].Folder(resolved(root.Dir))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *session) unsparse(top string) (*gitfs.View, error) {
	view, absent, err := gitfs.Unsparse(s.ctx, top)
	if view != nil {
		s.views = append(s.views, view)
	}
	for _, submodule := range absent {
		name := s.inRoots(submodule)
		if slices.ContainsFunc(s.input.Roots, func(root corpus.Root) bool { return root.Reaches(name, s.gate.Policy.Options) }) {
			s.input.Problems = append(s.input.Problems, corpus.Problem{
				Path: name, Line: 1, Level: corpus.Warning, Message: "this submodule is not checked out, so nothing in it is compared; run git submodule update --init",
			})
		}
	}
	return view, err
}

// closeViews reports a failure of git's that has made some file look unreadable.
func closeViews(views []*gitfs.View) (err error) {
	for _, view := range views {
		view.Close()
		err = cmp.Or(err, view.Err())
	}
	return err
}
