package gitfs

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus/fspath"
)

// Unsparse returns a view that adds the files which a sparse checkout and its submodules leave out,
// or nil if none are left out. absent lists the submodules that are not checked out, whose files
// git cannot supply.
func (g *Git) Unsparse(top string) (view *View, absent []string, err error) {
	view = &View{git: g, nodes: map[string]*node{top: {path: top, mode: fs.ModeDir}}}
	if absent, err = view.fill(top); len(view.nodes) == 1 {
		view = nil
	}
	return view, absent, err
}

func (v *View) fill(top string) (absent []string, err error) {
	s := &source{v.git.in(top), top, "HEAD"}
	isSparse := s.isTrue("config", "--bool", "core.sparseCheckout")
	if !isSparse && !fspath.Exists(filepath.Join(top, ".gitmodules")) {
		return nil, nil
	}
	records, err := s.list(nil, "ls-files", "-z", "-t", "--stage")
	if !isSparse {
		err = nil // If git is not installed or refuses the folder, just use the files on disk.
	}
	for i := 0; i < len(records) && err == nil; i++ {
		about, name, _ := strings.Cut(records[i], "\t")
		switch fields, at := strings.Fields(about), filepath.Join(top, name); {
		case fields[1] == submoduleMode && fspath.Exists(filepath.Join(at, ".git")):
			var inner []string
			inner, err = v.fill(at)
			absent = append(absent, inner...)
		case fields[1] == submoduleMode:
			absent = append(absent, at)
		case fields[0] == "S" && !fspath.Exists(at):
			v.add(s, fields[1], fields[2], name)
		}
	}
	return absent, err
}

// FirstLeftOut returns the first of names that git tracks but the sparse checkout leaves out, or
// "".
func (g *Git) FirstLeftOut(top string, names []string) string {
	// Without a sparse-checkout file the checkout is not sparse, so avoid starting git. In a linked
	// work tree .git is a file, so Lstat fails with an error other than ErrNotExist, and git is still
	// asked.
	if _, err := os.Lstat(filepath.Join(top, ".git", "info", "sparse-checkout")); errors.Is(err, fs.ErrNotExist) || names == nil {
		return ""
	}
	records, _ := g.in(top).list(nil, append([]string{"--literal-pathspecs", "ls-files", "-z", "-t", "--"}, names...)...)
	for _, record := range records {
		if name, isSkipped := strings.CutPrefix(record, "S "); isSkipped && !fspath.Exists(filepath.Join(top, name)) {
			return name
		}
	}
	return ""
}

// Ignored returns a function, for corpus.Root.Ignored, that lists the files that git ignores in a
// folder given relative to root. Nothing is ignored outside a work tree, without git, or in a folder
// that is itself ignored.
func (g *Git) Ignored(root string) func(folder string) ([]string, error) {
	return func(folder string) ([]string, error) {
		inner := g.in(filepath.Join(root, folder))
		if !hasRepositoryAbove(inner.folder) {
			return nil, nil
		}
		if folder != "." && inner.isWorkTreeOf(g.in(root)) {
			return fs.Glob(os.DirFS(inner.folder), "*")
		}
		names, err := inner.ignored()
		if err != nil && strings.Contains(err.Error(), "safe.directory") {
			return nil, errors.New("git refuses this folder, which another user owns, so ignore rules are off; add it to git's safe.directory")
		}
		if slices.Contains(names, "./") {
			return nil, nil
		}
		return names, nil
	}
}

// Untracked returns a function, for corpus.Root.Ignored, that lists the files that the next commit
// will not have, in a folder given relative to root. root must be in a work tree.
func (g *Git) Untracked(root string) func(folder string) ([]string, error) {
	return func(folder string) ([]string, error) {
		inner := g.in(filepath.Join(root, folder))
		if own, _ := inner.run("rev-parse", "--absolute-git-dir"); g.hookIndex != "" && fspath.Resolved(own) == filepath.Dir(g.hookIndex) {
			inner.variable = "GIT_INDEX_FILE=" + g.hookIndex
		}
		names, err := inner.list(nil, "ls-files", "-z", "--others", "--directory")
		if slices.Contains(names, "./") {
			return fs.Glob(os.DirFS(inner.folder), "*")
		}
		// "git add -N" puts a file's name in the index, but not in the commit.
		announced, errDiff := inner.list(nil, "diff-files", "-z", "--name-only", "--relative", "--ita-invisible-in-index", "--diff-filter=A")
		return append(names, announced...), cmp.Or(err, errDiff)
	}
}

// isWorkTreeOf reports whether r is a linked work tree of outer. Such a folder is a second checkout
// of the same files, so it is not part of the catalog.
func (r repository) isWorkTreeOf(outer repository) bool {
	if info, err := os.Lstat(filepath.Join(r.folder, ".git")); err != nil || info.IsDir() {
		return false
	}
	own, err := r.run("rev-parse", "--path-format=absolute", "--git-common-dir")
	theirs, _ := outer.run("rev-parse", "--path-format=absolute", "--git-common-dir")
	return err == nil && own == theirs && outer.isTrue("rev-parse", "--is-inside-work-tree")
}

func (r repository) ignored() ([]string, error) {
	return r.list(nil, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
}

// hasRepositoryAbove reports whether folder may be in a work tree. It spares starting git where there is none.
func hasRepositoryAbove(folder string) bool {
	return slices.ContainsFunc(fspath.Upwards(fspath.Resolved(folder)), func(above string) bool {
		// In a submodule or a linked work tree, .git is a file.
		info, err := os.Stat(filepath.Join(above, ".git"))
		return err == nil && (!info.IsDir() || fspath.Exists(filepath.Join(above, ".git", "HEAD")))
	})
}
