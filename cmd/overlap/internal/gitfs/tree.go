package gitfs

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// A Tree is an fs.FS whose files are fetched from git as they are read.
type Tree struct {
	nodes map[string]*node
	blobs *blobs
	below string // the folder that it shows
}

// A node is a file, a link or a folder, and its own fs.FileInfo.
type node struct {
	name     string
	mode     fs.FileMode
	size     int64
	object   string
	children []fs.DirEntry
}

func (n *node) Name() string       { return n.name }
func (n *node) Size() int64        { return n.size }
func (n *node) Mode() fs.FileMode  { return n.mode }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) IsDir() bool        { return n.mode.IsDir() }
func (n *node) Sys() any           { return nil }

func newTree() *Tree { return &Tree{nodes: map[string]*node{".": {name: ".", mode: fs.ModeDir}}} }

func (t *Tree) add(name string, n *node) {
	if t.nodes[path.Dir(name)] == nil {
		t.add(path.Dir(name), &node{mode: fs.ModeDir})
	}
	parent := t.nodes[path.Dir(name)]
	n.name, t.nodes[name] = path.Base(name), n
	parent.children = append(parent.children, fs.FileInfoToDirEntry(n))
}

// find follows no link: corpus resolves them, through Lstat and ReadLink.
func (t *Tree) find(name string) (*node, error) {
	if n := t.nodes[path.Join(t.below, name)]; n != nil {
		return n, nil
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

// Open implements fs.FS. Folders are read with ReadDir.
func (t *Tree) Open(name string) (fs.File, error) {
	n, err := t.find(name)
	if err != nil {
		return nil, err
	}
	return &file{node: n, blobs: t.blobs}, nil
}

// ReadDir implements fs.ReadDirFS.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	n, err := t.find(name)
	if err != nil {
		return nil, err
	}
	return slices.SortedFunc(slices.Values(n.children), func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }), nil
}

// Lstat implements fs.ReadLinkFS.
func (t *Tree) Lstat(name string) (fs.FileInfo, error) {
	n, err := t.find(name)
	if err != nil {
		return nil, err
	}
	return n, nil
}

// ReadLink implements fs.ReadLinkFS.
func (t *Tree) ReadLink(name string) (string, error) {
	n, err := t.find(name)
	if err != nil || n.mode != fs.ModeSymlink {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	target, err := t.blobs.read(n)
	return string(target), err
}

// A file is fetched on its first Read, so one that is refused for its size never is.
type file struct {
	node  *node
	blobs *blobs
	data  *bytes.Reader
}

func (f *file) Stat() (fs.FileInfo, error) { return f.node, nil }
func (f *file) Close() error               { return nil }

func (f *file) Read(into []byte) (int, error) {
	if f.data == nil {
		data, err := f.blobs.read(f.node)
		if err != nil {
			return 0, err
		}
		f.data = bytes.NewReader(data)
	}
	return f.data.Read(into)
}
