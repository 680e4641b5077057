package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/overlap-lint/overlap/corpus/fspath"
)

// A Root is one folder to search.
type Root struct {
	FS fs.FS
	// Dir is the prefix of every reported path. Empty means ".".
	Dir string
	// Anchor is the root's path relative to the folder of the settings file. It makes the globs in
	// the settings independent of the working folder. It may be empty.
	Anchor string
	// Only, if set, names the one entry of the folder to read.
	Only string
	// Installed, if set, makes the root one entry that an agent loads. Nothing else in the folder is listed.
	Installed *Installation
	// Ignored, if set, lists the files and folders to skip, relative to folder. It is asked once
	// about the root, and once about each repository below it. If it returns an error, nothing is
	// skipped and the run reports a warning.
	Ignored func(folder string) ([]string, error)
}

// OnDisk returns the root for a folder, an entry's main file or a .feature file. Its
// paths are reported relative to the working folder.
func OnDisk(name string) (Root, error) {
	info, err := os.Stat(name)
	if err != nil {
		return Root{}, fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
	}
	var root Root
	if !info.IsDir() {
		switch base := filepath.Base(name); {
		case IDOf(filepath.ToSlash(name)) != filepath.ToSlash(name):
		case isFeature(base), strings.HasSuffix(base, ".md"):
			root.Only = base
		default:
			return Root{}, fmt.Errorf("%s is not a folder, an entry's Markdown file or a .feature file", name)
		}
		name = filepath.Dir(name)
	}
	root.FS, root.Dir = disk(fspath.Resolved(name)), reported(name)
	return root, nil
}

// disk is a real folder. Unlike os.DirFS it can say where a link really leads,
// opens names that are not UTF-8, and never waits on a pipe.
type disk string

func (d disk) join(name string) string { return string(d) + string(filepath.Separator) + name }

func (d disk) Open(name string) (fs.File, error) {
	if name == ".." || strings.HasPrefix(name, "../") || strings.Contains(name, "/../") {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	file, err := os.OpenFile(d.join(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (d disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(d.join(name)) }

func (d disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(d.join(name)) }

func (d disk) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(d.join(name)) }

func (d disk) ReadLink(name string) (string, error) { return os.Readlink(d.join(name)) }

// maxLinkHops is Linux's own limit on a chain of links.
const maxLinkHops = 40

var errLeavesRoot = errors.New("leaves the folder")

// A Resolver is a file system that is part of a larger one, such as a folder on disk. It follows
// links itself, even those that lead out of its folder.
type Resolver interface {
	// RealPath returns the absolute path of name in the larger file system, with forward slashes
	// and all links resolved.
	RealPath(name string) (string, error)
}

func (d disk) RealPath(name string) (string, error) {
	resolved, err := filepath.EvalSymlinks(d.join(name))
	return filepath.ToSlash(resolved), err
}

// realPath resolves every link in name. The result is absolute for a Resolver,
// and relative to the root for any other file system.
func realPath(fsys fs.FS, name string) (string, error) {
	if resolver, ok := fsys.(Resolver); ok {
		return resolver.RealPath(name)
	}
	resolved, rest := ".", strings.Split(name, "/")
	for hops := 0; len(rest) > 0; {
		next := path.Join(resolved, rest[0])
		rest = rest[1:]
		if !fs.ValidPath(next) {
			return "", errLeavesRoot
		}
		target, err := fs.ReadLink(fsys, next)
		switch {
		case err != nil:
			resolved = next
		case path.IsAbs(target):
			return "", errLeavesRoot
		case hops == maxLinkHops:
			return "", errors.New("too many links")
		default:
			rest = append(strings.Split(target, "/"), rest...)
			hops++
		}
	}
	return resolved, nil
}

// Reaches reports whether a path, as it would be reported, is below the root and not excluded.
func (r Root) Reaches(reported string, options Options) bool {
	name, err := filepath.Rel(path.Join(".", r.Dir), reported)
	name = filepath.ToSlash(name)
	return err == nil && filepath.IsLocal(name) && (r.Only == "" || r.Only == name) && !r.covers(options.Exclude, name)
}

// FileOnDisk returns a file that is reported relative to the working folder. It need not exist.
func FileOnDisk(name string) File {
	return File{FS: disk(filepath.Dir(name)), Name: filepath.Base(name), Path: reported(name)}
}

// reported returns the path that reports use for a file on disk. A relative name is kept as the user
// spelt it.
func reported(name string) string {
	if filepath.IsAbs(name) {
		name = fspath.FromWorkingFolder(name)
	}
	return filepath.ToSlash(filepath.Clean(name))
}
