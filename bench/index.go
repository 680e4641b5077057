package bench

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

// measureIndex times a stored index: building it, judging one candidate, and an update in which one skill in a hundred goes or comes back.
func (b *runner) measureIndex(size int, listing corpus.Listing, roots []corpus.Root) error {
	if len(listing.Entries) == 0 {
		return nil
	}
	folder, err := os.MkdirTemp("", "overlap-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	file := filepath.Join(folder, "index")
	var errs []error
	store := func(skills []corpus.Entry) {
		gate := b.gate
		gate.Stages.Find = func(ctx context.Context, roots []corpus.Root, options corpus.Options) (corpus.Listing, error) {
			_, err := corpus.Find(ctx, roots, options) // Listing the files is much of an update.
			return corpus.Listing{Entries: skills}, err
		}
		_, err := gate.Store(b.ctx, file, detector.Input{Roots: roots})
		errs = append(errs, err)
	}
	measure := func(name string, job func()) { b.rows = append(b.rows, Row{Name: name, Size: size, Fast: b.time(job)}) }

	measure("index-build", func() {
		errs = append(errs, os.RemoveAll(file))
		store(listing.Entries)
	})
	source, _ := corpus.ReadEntry(listing.Entries[len(listing.Entries)/2])
	candidate := detector.Input{Candidates: []corpus.Root{plant.Copy(source, "candidate").Root()}}
	measure("look-up", func() {
		_, err := b.gate.LookUp(b.ctx, file, candidate)
		errs = append(errs, err)
	})
	const mostChanged = 100
	states, turn := [2][]corpus.Entry{listing.Entries[min(1+size/100, mostChanged):], listing.Entries}, 0
	measure("index-update", func() {
		store(states[turn%2])
		turn++
	})
	return cmp.Or(errs...)
}

// age sets the times of the files in folder back by an hour. An index update always reads very
// recent files again, which would distort the timing.
func age(folder string) error {
	then := time.Now().Add(-time.Hour)
	return filepath.WalkDir(folder, func(name string, _ fs.DirEntry, err error) error { return cmp.Or(err, os.Chtimes(name, then, then)) })
}
