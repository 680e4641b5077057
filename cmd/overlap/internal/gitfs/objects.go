package gitfs

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus/lists"
)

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

// maxBlobBytes is the most of a file that is ever compared.
const maxBlobBytes = 256 << 20

// read returns the start of a blob, and its whole size.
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
