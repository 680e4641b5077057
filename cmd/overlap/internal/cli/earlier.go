package cli

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/overlap-lint/overlap/calibrate"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// rootsAt returns roots (the PATH arguments) as they were at the earlier commit that view shows. If
// g is not nil, it is the shell pattern, such as skills/*, that the roots came from, and rootsAt
// returns what that pattern matched at the commit.
func (w *workspace) rootsAt(view *gitfs.View, roots []corpus.Root, g *glob) (earlier []corpus.Root, err error) {
	if g != nil {
		above, err := view.Folder(folderIn(view, g.folder))
		if err != nil {
			return nil, err
		} else if above != nil {
			return w.placed(view, g.matchesIn(above))
		}
	}
	for i := 0; i < len(roots) && err == nil; i++ {
		var then []corpus.Root
		if then, err = w.placed(view, roots[i:i+1]); then == nil && err == nil {
			then, err = w.sourcesOf(roots[i], view)
		}
		earlier = append(earlier, then...)
	}
	return earlier, err
}

// folderIn returns the absolute path of the folder name, with symbolic links resolved as they were
// at the commit that view shows. If name is absolute or did not exist then, the links are resolved
// as they are now.
func folderIn(view *gitfs.View, name string) string {
	if then, err := view.Resolve(filepath.Join(fspath.Resolved("."), name)); err == nil && !filepath.IsAbs(name) {
		return then
	}
	return fspath.Resolved(name)
}

// rootIn returns a root that reads folder, an absolute path, at the commit that view shows. Reports
// show its files under at.Dir, which differs from folder if the folder has since moved.
func (w *workspace) rootIn(view *gitfs.View, folder string, at corpus.Root) (root corpus.Root, err error) {
	root = corpus.Root{Dir: at.Dir, Name: at.Name, Only: at.Only, Anchor: anchorOf(filepath.Dir(w.settings.name), at.Dir)}
	root.FS, err = view.Folder(folder)
	return root, err
}

// sourcesOf handles a root (a PATH argument) that did not exist at the commit that view shows. It
// returns the folders of that commit from which the root's files were moved, so that moving a folder
// does not make its old findings look new.
func (w *workspace) sourcesOf(root corpus.Root, view *gitfs.View) (roots []corpus.Root, err error) {
	listing, err := corpus.Find(w.ctx, []corpus.Root{root}, w.gate.Policy.Options)
	names := lists.Map(listing.Files(), func(f *corpus.File) string { return f.Name })
	sources, isDeeper := view.MovedTo(fspath.Resolved(root.Dir), names), false
	for len(sources) == 0 && len(names) > 0 {
		names, isDeeper = withoutTopFolder(names), true
		sources = view.MovedTo(fspath.Resolved(root.Dir), names)
	}
	sources = lists.Filter(sources, func(source string) bool { return w.wasJudged(source, view) })
	for i := 0; i < len(sources) && err == nil; i++ {
		// If the whole folder was simply renamed, keep root.Dir, so that each old file is reported
		// under its current path. Otherwise use the path of the old folder.
		if len(sources) > 1 || isDeeper {
			root.Dir = filepath.ToSlash(fspath.FromWorkingFolder(sources[i]))
		}
		var then corpus.Root
		then, err = w.rootIn(view, sources[i], root)
		roots = append(roots, then)
	}
	return roots, err
}

// wasJudged reports whether the folder source was part of the catalog at the commit that view shows.
// It is false for an excluded folder and, with several PATHs, for one outside their common folder.
// Files moved from such a folder count as new.
func (w *workspace) wasJudged(source string, view *gitfs.View) bool {
	common, err := view.Resolve(fspath.Resolved(w.common))
	if err == nil && len(w.input.Roots) > 1 && !fspath.IsWithin(source, common) {
		return false
	}
	return !corpus.Matches(nil, w.gate.Policy.Exclude, pathFrom(fspath.Resolved(filepath.Dir(w.settings.name)), source))
}

// withoutTopFolder removes the first element of each path. It drops paths that would have no folder
// left, because a bare SKILL.md could belong to any skill.
func withoutTopFolder(names []string) (shorter []string) {
	for _, name := range names {
		if _, below, _ := strings.Cut(name, "/"); strings.Contains(below, "/") {
			shorter = append(shorter, below)
		}
	}
	return shorter
}

// placed returns, for each of paths, a root that reads the same path at the commit that view shows.
// It omits the paths that did not exist at that commit.
func (w *workspace) placed(view *gitfs.View, paths []corpus.Root) (roots []corpus.Root, err error) {
	for _, at := range paths {
		root, err := w.rootIn(view, folderIn(view, at.Dir), at)
		if err != nil {
			return nil, err
		} else if root.FS != nil {
			roots = append(roots, root)
		}
	}
	return roots, nil
}

// A glob is the shell pattern, such as skills/*, that several PATHs appear to have come from. At an
// earlier commit the same pattern may have matched other folders.
type glob struct {
	folder, pattern string
	endings         map[string]bool // the extensions, such as ".md", of the PATHs that are files; only such files match
}

// globOf guesses the shell pattern that was expanded to roots, the PATH arguments: for skills/a and
// skills/b it is skills/*. It returns nil unless the pattern now matches exactly those paths.
func globOf(roots []corpus.Root) *glob {
	g := &glob{endings: map[string]bool{}}
	var parts []string
	for _, root := range roots {
		own := strings.Split(pathOf(root), "/")
		if parts == nil {
			parts = own
		} else if len(own) != len(parts) {
			return nil
		}
		for i := range own {
			if own[i] != parts[i] {
				parts[i] = "*"
			}
		}
		g.endings[path.Ext(root.Only)] = root.Only != ""
	}
	first := slices.Index(parts, "*")
	if first < 0 {
		return nil
	}
	g.folder, g.pattern = path.Join(".", path.Join(parts[:first]...)), path.Join(parts[first:]...)
	if !slices.Equal(sortedPaths(g.matchesIn(os.DirFS(g.folder))), sortedPaths(roots)) {
		return nil
	}
	return g
}

// matchesIn returns the files and folders in folder that match g.pattern, as roots with only their
// path fields (Dir and Only) set. Like a shell, it skips hidden files.
func (g glob) matchesIn(folder fs.FS) (matches []corpus.Root) {
	names, _ := doublestar.Glob(folder, g.pattern, doublestar.WithNoHidden())
	for _, name := range names {
		info, err := fs.Stat(folder, name)
		name = path.Join(g.folder, name)
		if err == nil && info.IsDir() {
			matches = append(matches, corpus.Root{Dir: name})
		} else if err == nil && g.endings[path.Ext(name)] {
			matches = append(matches, corpus.Root{Dir: path.Dir(name), Only: path.Base(name)})
		}
	}
	return matches
}

func pathOf(root corpus.Root) string { return path.Join(root.Dir, root.Only) }

func sortedPaths(roots []corpus.Root) []string { return lists.Set(lists.Map(roots, pathOf)) }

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

// mayBeOfCatalog reports whether a change to the file name could affect the catalog, so that
// --history can skip commits that change only unrelated code. listed holds the path of each
// SKILL.md, among others, and any file in a skill's folder counts. So does a name without an
// extension, which may be a symbolic link or a submodule.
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
