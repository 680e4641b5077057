package gitfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Commit is a repository as it was. Close it after use.
type Commit struct {
	// Top is the root of the work tree.
	Top   string
	repo  repository
	id    string
	whole *Tree
}

// OpenBase returns the merge base of a ref and HEAD in a folder's repository, or the ref itself if they have none.
func OpenBase(ctx context.Context, folder, ref string) (*Commit, error) {
	repo := repository{ctx, folder}
	top, err := repo.run("rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fmt.Errorf("--base needs git, and %s in a repository: %w", folder, err)
	}
	c := &Commit{Top: top, repo: repository{ctx, top}, whole: newTree()}
	c.id, err = repo.run("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{object}")
	if err != nil {
		return nil, repo.missing(ref)
	}
	if base, err := repo.run("merge-base", c.id, "HEAD"); err == nil {
		c.id = base
	}
	listing, err := c.repo.run("ls-tree", "-r", "-z", "--long", c.id)
	if err != nil {
		return nil, err
	}
	for record := range strings.SplitSeq(listing, "\x00") {
		about, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(about); len(fields) == 4 && fields[1] == "blob" {
			file := &node{object: fields[2]}
			file.size, _ = strconv.ParseInt(fields[3], 10, 64)
			if fields[0] == "120000" {
				file.mode = fs.ModeSymlink
			}
			c.whole.add(name, file)
		}
	}
	c.whole.blobs, err = c.repo.openBlobs()
	return c, err
}

// Folder returns one by its path from Top, or nil if it did not exist.
func (c *Commit) Folder(name string) fs.FS {
	if n := c.whole.nodes[name]; n == nil || !n.IsDir() {
		return nil
	}
	return &Tree{nodes: c.whole.nodes, blobs: c.whole.blobs, below: name}
}

// MovedTo returns the folder, or on a tie the folders, from which most of a new folder's files have gone. It goes by
// the paths within the two, so a move need not be staged, and may come with edits.
func (c *Commit) MovedTo(folder string, files []string) []string {
	isWanted, votes := map[string]bool{}, map[string]int{}
	for _, name := range files {
		isWanted[name] = true
	}
	for name, n := range c.whole.nodes {
		if n.IsDir() {
			continue
		}
		for source := path.Dir(name); source != folder; source = path.Dir(source) {
			if isWanted[strings.TrimPrefix(name, source+"/")] && !exists(filepath.Join(c.Top, name)) {
				votes[source]++
			}
			if source == "." {
				break
			}
		}
	}
	most := slices.Max(append(slices.Collect(maps.Values(votes)), 0))
	maps.DeleteFunc(votes, func(_ string, n int) bool { return n < most })
	return slices.Sorted(maps.Keys(votes))
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// Close ends the git process.
func (c *Commit) Close() error {
	return errors.Join(c.whole.blobs.requests.Close(), c.whole.blobs.command.Wait())
}
