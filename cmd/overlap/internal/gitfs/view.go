package gitfs

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// A View is the machine's file system, with some files replaced by their versions in git.
type View struct {
	git   *Git
	nodes map[string]*node // keyed by absolute path, with symlinks resolved
	files []*node          // the nodes that are files or links
}

// A source is one commit of one repository.
type source struct {
	repository
	top    string // the folder in which its files appear
	commit string
}

// A node is a file, link or folder in a view. It implements fs.FileInfo.
type node struct {
	path     string
	mode     fs.FileMode
	children []fs.DirEntry
	// isWhole is true for a folder whose content comes only from git. Files on disk below it are
	// hidden, unless they have a node with isOnDisk set, which means "read this from the disk".
	isWhole  bool
	isOnDisk bool
	missing  error // set if this is a submodule that cannot be read

	// These fields are set only for a file or a link.
	from       *source
	id         string
	within     string // its path in its repository
	isFiltered bool
	size       int64 // set when the file is opened
}

func (n *node) Name() string       { return filepath.Base(n.path) }
func (n *node) Size() int64        { return n.size }
func (n *node) Mode() fs.FileMode  { return n.mode }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) IsDir() bool        { return n.mode.IsDir() }
func (n *node) Sys() any           { return nil }

// At returns a view in which the repository in the folder top, with its submodules, is as it was at
// commit.
func (g *Git) At(top, commit string) (*View, error) {
	v := &View{git: g, nodes: map[string]*node{top: {path: top, mode: fs.ModeDir, isWhole: true}}}
	return v, v.mount(g.in(top), top, commit)
}

// mount adds the files that r has at commit to the view, below the folder top.
func (v *View) mount(r repository, top, commit string) error {
	s := &source{r, top, commit}
	records, err := s.list(nil, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return err
	}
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
	// Files that git ignores are in no commit. Serve them from disk, so that a committed symbolic
	// link to such a file still resolves.
	ignored, _ := s.ignored() // On error, such symbolic links are left broken.
	for _, name := range ignored {
		name = filepath.Join(top, name)
		if v.nodes[name] == nil {
			v.nodes[name] = &node{path: name, isOnDisk: true}
		}
	}
	return nil
}

// mountSubmodule adds a submodule's files at the commit that n records. If the submodule has since
// been moved or removed, its objects are found by name under .git/modules. A submodule that was
// never checked out stays empty, as it is in the work tree.
func (v *View) mountSubmodule(s *source, n *node) {
	if fspath.Exists(filepath.Join(n.path, ".git")) {
		if v.mount(v.git.in(n.path), n.path, n.id) != nil {
			n.missing = fmt.Errorf("the submodule %s lacks commit %s; run git -C %[1]s fetch origin %[2]s", n.path, n.id)
		}
		return
	}
	records, _ := s.list(nil, "config", "-z", "--blob", s.commit+":.gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for _, record := range records {
		if name, isIt := strings.CutSuffix(strings.TrimPrefix(record, "submodule."), ".path\n"+n.within); isIt {
			kept, _ := s.run("rev-parse", "--path-format=absolute", "--git-path", "modules/"+name+"/objects")
			if fspath.Exists(kept) {
				// git still has the objects of a removed submodule, and reads them as an "alternate".
				// If those objects lack the commit, the submodule stays empty in the view, so its
				// files count as added since then.
				_ = v.mount(repository{v.git, s.folder, "GIT_ALTERNATE_OBJECT_DIRECTORIES=" + kept}, n.path, n.id)
			}
		}
	}
}

const linkMode, submoduleMode = "120000", "160000"

// fileModes maps git's octal modes to file types. A mode that is not listed gives 0, a regular file.
var fileModes = map[string]fs.FileMode{linkMode: fs.ModeSymlink, submoduleMode: fs.ModeDir}

// add creates the node for a file, link or submodule. mode is git's octal mode, and id the object
// ID.
func (v *View) add(s *source, mode, id, name string) *node {
	n := &node{path: filepath.Join(s.top, name), mode: fileModes[mode], from: s, id: id, within: name}
	if !n.IsDir() {
		v.files = append(v.files, n)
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

// Folder returns a file system for the folder with the given absolute path, or nil if the view has
// no such folder. It first fetches any blobs that a partial clone lacks.
func (v *View) Folder(name string) (fs.FS, error) {
	if n := v.nodes[name]; n == nil && v.isHidden(name) || n != nil && n.isOnDisk {
		return nil, v.git.Err()
	}
	wanted := lists.Filter(v.files, func(n *node) bool {
		return strings.HasPrefix(n.path, name+string(filepath.Separator)) && v.mayBeRead(n)
	})
	for _, files := range lists.GroupBy(wanted, func(n *node) *source { return n.from }) {
		if err := cmp.Or(files[0].from.fetch(files), files[0].from.compareFiltered(files)); err != nil {
			return nil, err
		}
	}
	return folder{v, name}, nil
}

// isHidden reports whether name, a path for which the view has no node, should be treated as missing
// even if it is on disk. That is so inside a folder whose content comes only from git, and inside a
// folder that git ignores.
func (v *View) isHidden(name string) bool {
	n := v.above(name)
	return n != nil && (n.isWhole || n.isOnDisk)
}

// mayBeRead reports whether overlap is likely to read the file n. A partial clone downloads only
// such files in advance, and not the rest of a large repository. If the guess is wrong, git still
// downloads the file when it is read, only more slowly.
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

// above returns the node for the path name or, if there is none, for its nearest parent folder that
// has one. It returns nil if no parent has a node.
func (v *View) above(name string) *node {
	for v.nodes[name] == nil && filepath.Dir(name) != name {
		name = filepath.Dir(name)
	}
	n := v.nodes[name]
	if n != nil && n.missing != nil {
		v.git.fail(n.missing)
	}
	return n
}

// Content returns the bytes of a file, by its absolute path.
func (v *View) Content(name string) ([]byte, error) {
	return fs.ReadFile(folder{v, filepath.Dir(name)}, filepath.Base(name))
}

// Resolve returns the absolute path that name leads to in the view, with links resolved.
func (v *View) Resolve(name string) (string, error) { return v.resolve(name, 0) }

// MovedTo returns the folders of the view from which files were moved into folder, which the view
// does not have. files are paths relative to folder. For each, such as a/SKILL.md, it looks for a
// file such as old/a/SKILL.md that is in the view but no longer on disk. If several folders have
// one, it prefers the folder that has lost the most of files. Because only paths are compared, the
// move need not be staged, and the files may have been edited.
func (v *View) MovedTo(folder string, files []string) (sources []string) {
	sourcesOf, votes := map[string][]string{}, map[string]int{}
	for _, name := range files {
		sourcesOf[filepath.FromSlash(name)] = nil
	}
	for name, n := range v.nodes {
		for source := filepath.Dir(name); !n.IsDir() && source != folder && v.nodes[source] != nil; source = filepath.Dir(source) {
			within := name[len(source)+1:]
			if others, isWanted := sourcesOf[within]; isWanted && !isStillThere(name) {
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
	return lists.Set(sources)
}

// isStillThere reports whether the file name is on disk, and not only through a symbolic link that has
// replaced a folder above it.
func isStillThere(name string) bool {
	return fspath.Exists(name) && fspath.Resolved(filepath.Dir(name)) == filepath.Dir(name)
}

// A blobReader is the "git cat-file --batch" process of one repository.
type blobReader struct {
	process  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

// reader returns the repository's blobReader, and starts it if this is the first request.
func (r repository) reader() (*blobReader, error) {
	if r.readers[r] == nil {
		process := r.command("cat-file", "--batch")
		requests, errIn := process.StdinPipe()
		answers, errOut := process.StdoutPipe()
		if err := errors.Join(errIn, errOut, process.Start()); err != nil {
			return nil, err
		}
		r.readers[r] = &blobReader{process, requests, bufio.NewReader(answers)}
	}
	return r.readers[r], nil
}

// maxBlobBytes limits how much of a blob is kept when it is read from "git cat-file --batch". No
// part of the gate looks further into a file than this.
const maxBlobBytes = 256 << 20

// read returns the content of the blob id, cut off at maxBlobBytes, and the blob's full size.
func (r repository) read(id string) (data []byte, size int64, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	reader, err := r.reader()
	if err != nil {
		return nil, 0, err
	}
	fmt.Fprintln(reader.requests, id)
	header, _ := reader.answers.ReadString('\n') // After an error the header is incomplete, and Sscanf fails.
	if _, err := fmt.Sscanf(header, id+" blob %d\n", &size); err != nil {
		return nil, 0, errors.New("git does not have object " + id)
	}
	data = make([]byte, min(size, maxBlobBytes))
	if _, err := io.ReadFull(reader.answers, data); err != nil {
		return nil, 0, err
	}
	_, err = reader.answers.Discard(int(size) - len(data) + 1) // A newline follows.
	return data, size, err
}

// fetch downloads the blobs of files that a partial clone is missing, in one request. Otherwise git
// would download each blob separately when it is read.
func (s *source) fetch(files []*node) error {
	promisors, _ := s.run("config", "--name-only", "--get-regexp", `^remote\..*\.promisor$`) // It fails if there are none.
	remote, _, _ := strings.Cut(strings.TrimPrefix(promisors, "remote."), ".promisor")
	if remote == "" {
		return nil
	}
	listing, err := s.run("rev-list", "--objects", "--no-walk", "--no-object-names", "--missing=print", s.commit)
	listed := lists.Set(strings.Fields(listing))
	missing := lists.Filter(files, func(n *node) bool { return lists.Has(listed, "?"+n.id) })
	if err == nil && missing != nil {
		_, err = s.output(linesOf(missing, func(n *node) string { return n.id + "\n" }), "-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags",
			"--no-write-fetch-head", "--no-auto-gc", "--recurse-submodules=no", "--filter=blob:none", "--stdin", "--", remote)
	}
	return err
}

// compareFiltered marks the files that git converts on checkout, such as LFS files. If the work
// tree has such a file unchanged, it is read from disk. Otherwise it is read through git's filters.
func (s *source) compareFiltered(files []*node) error {
	byName := map[string]*node{}
	for _, file := range files {
		byName[file.within] = file
	}
	attributes, err := s.list(linesOf(files, func(n *node) string { return n.within + "\x00" }), "check-attr", "-z", "--stdin", "filter", "ident", "working-tree-encoding")
	var onDisk []*node
	for triple := range slices.Chunk(attributes, 3) {
		file := byName[triple[0]]
		if triple[2] == "unspecified" || triple[2] == "unset" || file.isFiltered {
			continue
		}
		file.isFiltered = true
		if info, err := os.Lstat(file.path); err == nil && info.Mode().IsRegular() && !strings.ContainsAny(file.within, "\"\n") {
			onDisk = append(onDisk, file)
		}
	}
	if err != nil || onDisk == nil {
		return err
	}
	ids, err := s.output(linesOf(onDisk, func(n *node) string { return n.within + "\n" }), "hash-object", "--stdin-paths")
	for i, id := range strings.Fields(string(ids)) {
		onDisk[i].isOnDisk = id == onDisk[i].id
	}
	return err
}

// linesOf returns input for git that has one line for each of files.
func linesOf(files []*node, line func(*node) string) io.Reader {
	return strings.NewReader(strings.Join(lists.Map(files, line), ""))
}
