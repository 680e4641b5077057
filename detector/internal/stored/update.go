package stored

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/save"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
)

// Changes is what an update found. Features are stored too, and are not counted.
type Changes struct {
	Skills  int `json:"skills"`
	Others  int `json:"others"` // entries of other kinds
	Added   int `json:"added"`
	Changed int `json:"changed"`
	Removed int `json:"removed"`
	Refused int `json:"refused"` // entries that could not be read, and are left out
}

// A Job is what to store, and how.
type Job struct {
	Roots []corpus.Root
	// Listing must be made without the imported globs, so that those can change without a rebuild.
	Listing   corpus.Listing
	Origin    Origin
	NewReader func() *nearby.Reader
	// Whole is the most skills that a look-up loads whole, and so needs no postings for.
	Whole    int
	Progress func(done, total int) // may be nil
	Waiting  func()                // may be nil
}

// Update builds the file, or reads again only what has changed. An unusable index is replaced; another kind of file is not.
func Update(ctx context.Context, name string, job Job) (changes Changes, err error) {
	for _, reusesOld := range []bool{true, false} {
		err = save.File(name, indexKind, job.Waiting, func(out io.Writer) error {
			w := newWriter(ctx, job, out)
			if reusesOld {
				w.old, _ = open(name) // If the old index is unusable, every entry is read again.
			}
			err := w.write()
			changes = w.changes
			if w.old != nil {
				return cmp.Or(w.old.close(), err)
			}
			return err
		})
		if !errors.Is(err, ErrUnusable) {
			break
		}
	}
	return changes, err
}

// settleTime allows for file systems with coarse clocks. A file that is younger could change again
// without its modification time changing.
const settleTime = 2 * time.Second

// stampOf returns a hash of the names, sizes and times of an entry's files. It returns 0 if they
// cannot be trusted to reveal a change.
func stampOf(files corpus.Entry, recent time.Time) uint64 {
	text := fmt.Append(nil, files.Name)
	for _, file := range slices.Concat([]corpus.File{files.Main}, files.Bundle, files.Others) {
		info, err := fs.Stat(file.FS, file.Name)
		if err != nil || info.ModTime().IsZero() || info.ModTime().After(recent) {
			return 0
		}
		text = fmt.Append(text, file.Name, info.Size(), info.ModTime().UnixNano(), changeTime(info))
	}
	return xxhash.Sum64(text)
}
