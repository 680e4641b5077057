package gitfs

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An Ignorer asks git what it ignores below a folder.
type Ignorer struct{ repo repository }

// NewIgnorer returns an Ignorer for folder, which need not be in a work tree.
func NewIgnorer(ctx context.Context, folder string) *Ignorer {
	return &Ignorer{repository{ctx: ctx, folder: folder}}
}

// Ignored implements corpus.Ignorer. Nothing is ignored outside a work tree, without git, or in a folder that is itself ignored.
func (i *Ignorer) Ignored(below string) ([]string, error) {
	inner := repository{ctx: i.repo.ctx, folder: filepath.Join(i.repo.folder, below)}
	if !hasRepositoryAbove(inner.folder) {
		return nil, nil
	}
	if below != "." && inner.isWorkTreeOf(i.repo) {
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
	folder, _ = filepath.Abs(folder)
	folder, err := filepath.EvalSymlinks(folder)
	for ; err == nil; folder = filepath.Dir(folder) {
		// In a submodule or a linked work tree, .git is a file.
		if info, err := os.Stat(filepath.Join(folder, ".git")); err == nil && (!info.IsDir() || exists(filepath.Join(folder, ".git", "HEAD"))) {
			return true
		}
		if folder == filepath.Dir(folder) {
			break
		}
	}
	return false
}

// Untracked is an Ignorer of every file that is neither committed nor staged.
type Untracked struct{ repo repository }

// NewUntracked returns an Untracked for folder, which must be in a work tree.
func NewUntracked(ctx context.Context, folder string) *Untracked {
	return &Untracked{repository{ctx: ctx, folder: folder}}
}

// Ignored implements corpus.Ignorer.
func (u *Untracked) Ignored(below string) ([]string, error) {
	inner := repository{ctx: u.repo.ctx, folder: filepath.Join(u.repo.folder, below)}
	names, err := inner.list(nil, "ls-files", "-z", "--others", "--directory")
	if slices.Contains(names, "./") {
		return fs.Glob(os.DirFS(inner.folder), "*")
	}
	return names, err
}

// HasCommit reports whether the repository around a folder has a commit checked out. A new one has none.
func HasCommit(ctx context.Context, folder string) bool {
	_, err := repository{ctx: ctx, folder: folder}.run("rev-parse", "--verify", "--quiet", "HEAD")
	return err == nil
}
