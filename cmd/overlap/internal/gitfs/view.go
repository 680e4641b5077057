package gitfs

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// A View is the machine's files, with some of them as git has them. Close it after use.
type View struct {
	ctx     context.Context
	nodes   map[string]*node // by absolute path, which has no links
	sources []*source
	history *History // that it is one commit of, if any
	failure atomic.Pointer[error]
}

// A source is one commit of one repository.
type source struct {
	*objects
	top    string // where its files are put
	commit string
	files  []*node
}

// A node is a file, a link or a folder, and its own fs.FileInfo.
type node struct {
	path     string
	mode     fs.FileMode
	children []fs.DirEntry
	// isWhole is true of a folder below which nothing on the disk counts, unless a node says so.
	isWhole  bool
	isOnDisk bool
	missing  error // of a submodule that cannot be read

	// These are of a file or a link.
	from       *objects
	id         string
	within     string // its path in its repository
	isFiltered bool
	size       int64 // known once it is open
}

func (n *node) Name() string       { return filepath.Base(n.path) }
func (n *node) Size() int64        { return n.size }
func (n *node) Mode() fs.FileMode  { return n.mode }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) IsDir() bool        { return n.mode.IsDir() }
func (n *node) Sys() any           { return nil }

// At returns a view in which a repository, with its submodules, is as it was at a commit.
func At(ctx context.Context, top, commit string) (*View, error) {
	return at(ctx, top, commit, nil)
}

func at(ctx context.Context, top, commit string, history *History) (*View, error) {
	v := &View{ctx: ctx, history: history, nodes: map[string]*node{top: {path: top, mode: fs.ModeDir, isWhole: true}}}
	return v, v.mount(repository{ctx: ctx, folder: top}, top, commit)
}

// mount puts a repository's files at a commit below a folder.
func (v *View) mount(r repository, top, commit string) error {
	s := &source{objects: &objects{repository: r}, top: top, commit: commit}
	if v.history != nil {
		s.objects = v.history.shared(s.objects)
	}
	records, err := s.list(nil, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return err
	}
	v.sources = append(v.sources, s)
	for _, record := range records {
		about, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about)
		if n := v.add(s, fields[0], fields[2], name); n.IsDir() {
			v.mountSubmodule(s, n)
		}
	}
	if r.folder != top {
		return nil
	}
	// No commit can have changed what git ignores, so a link that leads there finds it as it is.
	ignored, _ := s.ignored() // Without the list, such a link led nowhere.
	for _, name := range ignored {
		if name = filepath.Join(top, name); v.nodes[name] == nil {
			v.nodes[name] = &node{path: name, isOnDisk: true}
		}
	}
	return nil
}

// mountSubmodule finds one that has since been moved or absorbed where git keeps its objects, by its name.
// One that was never checked out is empty now, so it needs no past.
func (v *View) mountSubmodule(s *source, n *node) {
	if exists(filepath.Join(n.path, ".git")) {
		if v.mount(repository{ctx: v.ctx, folder: n.path}, n.path, n.id) != nil {
			n.missing = fmt.Errorf("the submodule %s lacks commit %s; run git -C %[1]s fetch origin %[2]s", n.path, n.id)
		}
		return
	}
	paths, _ := s.list(nil, "config", "-z", "--blob", s.commit+":.gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for _, record := range paths {
		if name, isIt := strings.CutSuffix(strings.TrimPrefix(record, "submodule."), ".path\n"+n.within); isIt {
			kept, _ := s.run("rev-parse", "--path-format=absolute", "--git-path", "modules/"+name+"/objects")
			if exists(kept) {
				_ = v.mount(repository{v.ctx, s.folder, kept}, n.path, n.id) // Without the commit, what it held is new.
			}
		}
	}
}

const submoduleMode = "160000"

// add takes a file, a link or a submodule, by git's number for its mode.
func (v *View) add(s *source, mode, id, name string) *node {
	n := &node{path: filepath.Join(s.top, name), from: s.objects, id: id, within: name}
	n.mode = map[string]fs.FileMode{"120000": fs.ModeSymlink, submoduleMode: fs.ModeDir}[mode]
	if !n.IsDir() {
		s.files = append(s.files, n)
	}
	v.put(n)
	return n
}

func (v *View) put(n *node) {
	above := filepath.Dir(n.path)
	if v.nodes[above] == nil {
		v.put(&node{path: above, mode: fs.ModeDir})
	}
	n.isWhole = v.nodes[above].isWhole
	v.nodes[n.path] = n
	v.nodes[above].children = append(v.nodes[above].children, fs.FileInfoToDirEntry(n))
}

// Folder returns one by its absolute path, ready to be read, or nil if the view has no such folder.
func (v *View) Folder(name string) (fs.FS, error) {
	if n := v.nodes[name]; n == nil && v.isHidden(name) || n != nil && n.isOnDisk {
		return nil, v.Err()
	}
	for _, s := range v.sources {
		ids := map[string]bool{}
		files := slices.DeleteFunc(slices.Clone(s.files), func(n *node) bool { return !isBelow(n.path, name) || !v.mayBeRead(n) })
		for _, file := range files {
			ids[file.id] = true
		}
		if len(files) > 0 {
			if err := cmp.Or(s.fetch(s.commit, ids), s.compareFiltered(files)); err != nil {
				return nil, err
			}
		}
	}
	return folder{v, name}, nil
}

// isHidden reports whether a path lies in a folder that git stands in for, be it ignored there.
func (v *View) isHidden(name string) bool {
	n := v.above(name)
	return n != nil && (n.isWhole || n.isOnDisk)
}

// mayBeRead leaves out the rest of a large repository. A file that it misses is only fetched more slowly.
func (v *View) mayBeRead(n *node) bool {
	if n.mode == fs.ModeSymlink || slices.Contains([]string{".md", ".feature", ".json"}, filepath.Ext(n.path)) {
		return true
	}
	for above := filepath.Dir(n.path); v.nodes[above] != nil; above = filepath.Dir(above) {
		if v.nodes[filepath.Join(above, "SKILL.md")] != nil {
			return true
		}
	}
	return false
}

// above returns the nearest node at or above a path, or nil.
func (v *View) above(name string) *node {
	for v.nodes[name] == nil && filepath.Dir(name) != name {
		name = filepath.Dir(name)
	}
	n := v.nodes[name]
	if n != nil && n.missing != nil {
		v.fail(n.missing)
	}
	return n
}

// Content returns the bytes of a file, by its absolute path.
func (v *View) Content(name string) ([]byte, error) {
	return fs.ReadFile(folder{v, filepath.Dir(name)}, filepath.Base(name))
}

// Resolve returns where an absolute path led, with no links in it, or else an error.
func (v *View) Resolve(name string) (string, error) { return v.resolve(name, 0) }

// MovedTo returns the folders from which a new folder's files have gone: for each file, the one that has lost most of them.
// It goes by the paths within the folders, so a move need not be staged, and may come with edits.
func (v *View) MovedTo(folder string, files []string) (sources []string) {
	sourcesOf, votes := map[string][]string{}, map[string]int{}
	for _, name := range files {
		sourcesOf[filepath.FromSlash(name)] = nil
	}
	for name, n := range v.nodes {
		for source := filepath.Dir(name); !n.IsDir() && source != folder && v.nodes[source] != nil; source = filepath.Dir(source) {
			within := name[len(source)+1:]
			if others, isWanted := sourcesOf[within]; isWanted && !exists(name) {
				sourcesOf[within] = append(others, source)
				votes[source]++
			}
		}
	}
	for _, possible := range sourcesOf {
		for _, source := range possible {
			if !slices.ContainsFunc(possible, func(other string) bool { return votes[other] > votes[source] }) {
				sources = append(sources, source)
			}
		}
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}

func (v *View) fail(err error) { v.failure.CompareAndSwap(nil, &err) }

// Err is the first failure of git's to give a file. What was read from the view is then not to be trusted.
func (v *View) Err() error {
	if err := v.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// Close ends the git processes.
func (v *View) Close() {
	for _, s := range v.sources {
		s.close()
	}
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func isBelow(name, folder string) bool {
	return strings.HasPrefix(name, folder+string(filepath.Separator))
}
