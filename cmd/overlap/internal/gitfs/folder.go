package gitfs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// A folder is an fs.FS for the folder root of a View. Symbolic links in it are followed even if they
// lead out of root.
type folder struct {
	*View
	root string
}

// find returns git's version of the file or folder at the absolute path name, whose parent folders
// must have no unresolved symbolic links. It returns nil if the caller should read the disk instead.
func (v *View) find(name string) (*node, error) {
	switch n := v.above(name); {
	case n == nil || n.isOnDisk:
		return nil, nil
	case n.path == name:
		return n, nil
	case n.isWhole:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	default:
		return nil, nil
	}
}

func (v *View) lstat(name string) (fs.FileInfo, error) {
	n, err := v.find(name)
	switch {
	case err != nil:
		return nil, err
	case n == nil:
		return os.Lstat(name)
	default:
		return n, nil
	}
}

func (v *View) readLink(name string) (string, error) {
	n, err := v.find(name)
	switch {
	case err != nil:
		return "", err
	case n == nil:
		return os.Readlink(name)
	case n.mode != fs.ModeSymlink:
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	target, _, err := v.read(n)
	return string(target), err
}

// maxLinks is Linux's own limit on a chain of links.
const maxLinks = 40

// resolve returns the absolute path name with all symbolic links resolved. links is the number of
// links that have been followed so far.
func (v *View) resolve(name string, links int) (string, error) {
	if n := v.nodes[name]; n != nil && n.mode != fs.ModeSymlink && !n.isOnDisk || filepath.Dir(name) == name {
		return name, nil
	}
	name, err := v.resolveAbove(name, links)
	if err != nil {
		return "", err
	}
	info, err := v.lstat(name)
	if err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return name, err
	}
	target, err := v.readLink(name)
	if err != nil || links == maxLinks {
		return "", cmp.Or(err, errors.New("too many links"))
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(name), target)
	}
	return v.resolve(filepath.Clean(target), links+1)
}

func (v *View) resolveAbove(name string, links int) (string, error) {
	above, err := v.resolve(filepath.Dir(name), links)
	return filepath.Join(above, filepath.Base(name)), err
}

// read returns a file's content as a checkout would write it, with git's filters applied.
func (v *View) read(n *node) (data []byte, size int64, err error) {
	if n.isFiltered {
		data, err = n.from.output(nil, "cat-file", "--filters", "--path="+n.within, n.id)
		size = int64(len(data))
	} else {
		data, size, err = n.from.read(n.id)
	}
	if err != nil {
		v.git.fail(fmt.Errorf("cannot read %s from git: %w", n.within, err))
	}
	return data, size, err
}

// RealPath implements corpus.Resolver.
func (f folder) RealPath(name string) (string, error) {
	name, err := f.resolve(filepath.Join(f.root, name), 0)
	return filepath.ToSlash(name), err
}

// Version implements facts.Versioned. It returns the git object ID of the file called name, or "" if
// the file is not read from git.
func (f folder) Version(name string) string {
	if _, n, _ := f.target(name); n != nil {
		return n.id
	}
	return ""
}

// target resolves the symbolic links in name. It returns the absolute path and git's node for it.
// The node is nil if the file should be read from the disk.
func (f folder) target(name string) (string, *node, error) {
	name, err := f.resolve(filepath.Join(f.root, name), 0)
	if err != nil {
		return "", nil, err
	}
	n, err := f.find(name)
	return name, n, err
}

// Open implements fs.FS. Folders are read with ReadDir.
func (f folder) Open(name string) (fs.File, error) {
	name, n, err := f.target(name)
	switch {
	case err != nil:
		return nil, err
	case n == nil:
		return os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // O_NONBLOCK: do not hang on a named pipe.
	case n.IsDir():
		return &file{bytes.NewReader(nil), *n}, nil
	}
	data, size, err := f.read(n)
	opened := &file{bytes.NewReader(data), *n}
	opened.info.size = size
	return opened, err
}

// ReadDir implements fs.ReadDirFS.
func (f folder) ReadDir(name string) (entries []fs.DirEntry, err error) {
	name, n, err := f.target(name)
	if err != nil || n == nil {
		entries, errDisk := os.ReadDir(name)
		return entries, cmp.Or(err, errDisk)
	}
	if !n.isWhole {
		entries, _ = os.ReadDir(name) // Ignore the error: the folder may exist only in git, not on disk.
	}
	entries = append(entries, n.children...)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}

// Stat implements fs.StatFS.
func (f folder) Stat(name string) (fs.FileInfo, error) {
	name, _, err := f.target(name)
	if err != nil {
		return nil, err
	}
	return f.lstat(name)
}

// Lstat implements fs.ReadLinkFS.
func (f folder) Lstat(name string) (fs.FileInfo, error) {
	name, err := f.resolveAbove(filepath.Join(f.root, name), 0)
	if err != nil {
		return nil, err
	}
	return f.lstat(name)
}

// ReadLink implements fs.ReadLinkFS.
func (f folder) ReadLink(name string) (string, error) {
	name, err := f.resolveAbove(filepath.Join(f.root, name), 0)
	if err != nil {
		return "", err
	}
	return f.readLink(name)
}

type file struct {
	*bytes.Reader
	info node
}

func (f *file) Stat() (fs.FileInfo, error) { return &f.info, nil }
func (f *file) Close() error               { return nil }
