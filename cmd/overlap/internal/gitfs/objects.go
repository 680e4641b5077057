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
	"sync"
)

// objects reads one repository's blobs through one "git cat-file --batch", which starts with the first request.
type objects struct {
	repository
	mutex    sync.Mutex
	blobs    map[string][]byte // a cache by object ID; nil if blobs are not cached
	batch    *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

// maxBlobBytes is the most of a file that is ever compared.
const maxBlobBytes = 256 << 20

// read returns the start of a blob, and its whole size.
func (o *objects) read(id string) (data []byte, size int64, err error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if data, isKept := o.blobs[id]; isKept {
		return data, int64(len(data)), nil
	}
	if err := o.start(); err != nil {
		return nil, 0, err
	}
	if _, err := fmt.Fprintln(o.requests, id); err != nil {
		return nil, 0, err
	}
	header, _ := o.answers.ReadString('\n') // After an error the header is incomplete, and Sscanf fails.
	if _, err := fmt.Sscanf(header, id+" blob %d\n", &size); err != nil {
		return nil, 0, errors.New("git does not have object " + id)
	}
	data = make([]byte, min(size, maxBlobBytes))
	if _, err := io.ReadFull(o.answers, data); err != nil {
		return nil, 0, err
	}
	_, err = o.answers.Discard(int(size) - len(data) + 1) // A newline follows.
	if o.blobs != nil && size == int64(len(data)) {
		o.blobs[id] = data
	}
	return data, size, err
}

func (o *objects) start() error {
	if o.batch != nil {
		return nil
	}
	batch := o.command("cat-file", "--batch")
	requests, errIn := batch.StdinPipe()
	answers, errOut := batch.StdoutPipe()
	if err := errors.Join(errIn, errOut, batch.Start()); err != nil {
		return err
	}
	o.batch, o.requests, o.answers = batch, requests, bufio.NewReader(answers)
	return nil
}

func (o *objects) close() {
	if o.batch != nil {
		_, _ = o.requests.Close(), o.batch.Wait() // Any read error has already been reported.
	}
}

// fetch downloads the blobs in ids that a partial clone is missing, in one request. Otherwise git
// would download each blob separately when it is read.
func (o *objects) fetch(commit string, ids map[string]bool) error {
	promisors, _ := o.run("config", "--name-only", "--get-regexp", `^remote\..*\.promisor$`) // It fails if there are none.
	remote, _, _ := strings.Cut(strings.TrimPrefix(promisors, "remote."), ".promisor")
	if remote == "" {
		return nil
	}
	listing, err := o.run("rev-list", "--objects", "--no-walk", "--no-object-names", "--missing=print", commit)
	var missing strings.Builder
	for line := range strings.Lines(listing) {
		if id, isMissing := strings.CutPrefix(strings.TrimSpace(line), "?"); isMissing && ids[id] {
			missing.WriteString(id + "\n")
		}
	}
	if err == nil && missing.Len() > 0 {
		_, err = o.output(strings.NewReader(missing.String()), "-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags",
			"--no-write-fetch-head", "--no-auto-gc", "--recurse-submodules=no", "--filter=blob:none", "--stdin", "--", remote)
	}
	return err
}

// compareFiltered marks the files that git converts on checkout, such as LFS files. If the work
// tree has such a file unchanged, it is read from disk. Otherwise it is read through git's filters.
func (o *objects) compareFiltered(files []*node) error {
	byName, names := map[string]*node{}, ""
	var asked strings.Builder
	for _, file := range files {
		byName[file.within] = file
		asked.WriteString(file.within + "\x00")
	}
	attributes, err := o.list(strings.NewReader(asked.String()), "check-attr", "-z", "--stdin", "filter", "ident", "working-tree-encoding")
	var onDisk []*node
	for triple := range slices.Chunk(attributes, 3) {
		file := byName[triple[0]]
		if triple[2] == "unspecified" || triple[2] == "unset" || file.isFiltered {
			continue
		}
		file.isFiltered = true
		if info, err := os.Lstat(file.path); err == nil && info.Mode().IsRegular() && !strings.ContainsAny(file.within, "\"\n") {
			onDisk, names = append(onDisk, file), names+file.within+"\n"
		}
	}
	if err != nil || onDisk == nil {
		return err
	}
	ids, err := o.output(strings.NewReader(names), "hash-object", "--stdin-paths")
	for i, id := range strings.Fields(string(ids)) {
		onDisk[i].isOnDisk = id == onDisk[i].id
	}
	return err
}
