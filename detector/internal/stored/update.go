package stored

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"go.etcd.io/bbolt"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
)

// Changes is what an update found.
type Changes struct {
	Skills  int `json:"skills"`
	Added   int `json:"added"`
	Changed int `json:"changed"`
	Removed int `json:"removed"`
	Refused int `json:"refused"` // skills that could not be read, and are left out
}

// A Catalog is what to store. The skills are listed with no globs for imports.
type Catalog struct {
	Roots        []corpus.Root
	Skills       []corpus.Entry
	NewExtractor func() *facts.Extractor
	Progress     func(done, total int) // may be nil
}

// An item is one skill of the catalog, and what the file had at its path.
type item struct {
	place
	files corpus.Entry
	old   *oldPlace
}

type oldPlace struct {
	place
	id nearby.ID
}

func (i item) isFresh() bool { return i.old != nil && i.Stamp != 0 && i.old.Stamp == i.Stamp }

// A file is built again once updates have touched this share of it, or this many skills: more would not fit one transaction well.
const rebuildShare, mostInPlace = 0.2, 20_000

// Update builds the file, or reads again only the skills that have changed. An unusable index is replaced; another kind of file is not.
func Update(ctx context.Context, name string, catalog Catalog) (Changes, error) {
	w := &writer{ctx: ctx, Catalog: catalog, items: make([]item, len(catalog.Skills))}
	recent := time.Now().Add(-settleTime)
	parallel.For(len(w.items), func(i int) {
		files := catalog.Skills[i]
		w.items[i] = item{files: files, place: place{
			Root: files.Root, Name: files.Main.Name, Path: files.Main.Path, Plugin: files.Plugin, IsMarked: files.Imported, Stamp: stampOf(files, recent),
		}}
	})
	if db, m, err := open(name, false); err == nil {
		err = guard(name, func() error { return w.update(name, db, m) })
		if err = errors.Join(err, db.Close()); !errors.Is(err, ErrUnusable) {
			return w.changes, err
		}
	} else if isUsersFile(name) {
		return Changes{}, fmt.Errorf("will not replace %s: it is not an index; delete it, or give another name", name)
	}
	for i := range w.items {
		w.items[i].old = nil
	}
	w.changes = Changes{}
	err := w.build(name, nil)
	return w.changes, err
}

// isUsersFile keeps a mistyped name from destroying a catalog's text or settings.
func isUsersFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && (!info.Mode().IsRegular() || slices.Contains([]string{".md", ".feature", ".yaml", ".yml", ".json", ".txt"}, filepath.Ext(name)))
}

// settleTime covers file systems whose clocks are coarse: a file this young could change again and keep its time.
const settleTime = 2 * time.Second

// stampOf is 0 if the files must be read again next time.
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

// verify reads every checksum, since an update is what a damaged index's user is told to run.
func verify(tx *bbolt.Tx, m meta) error {
	for _, name := range [][]byte{recordsBucket, builtBucket, recentBucket} {
		values, cursor := 0, tx.Bucket(name).Cursor()
		for key, value := cursor.First(); key != nil; key, value = cursor.Next() {
			unsealed(value)
			values++
			if bytes.Equal(name, recordsBucket) && tx.Bucket(placesBucket).Get(key) == nil {
				return errors.New("a skill has no place")
			}
		}
		if bytes.Equal(name, recordsBucket) && values != m.Skills {
			return errors.New("skills are missing")
		}
	}
	return tx.Bucket(termsBucket).ForEach(func(_, _ []byte) error { return nil })
}

func (w *writer) update(name string, db *bbolt.DB, m meta) error {
	before := map[string]*oldPlace{}
	err := db.View(func(tx *bbolt.Tx) error {
		if err := verify(tx, m); err != nil {
			return err
		}
		return tx.Bucket(placesBucket).ForEach(func(key, value []byte) error {
			old := &oldPlace{id: binary.BigEndian.Uint32(key)}
			err := decode(value, &old.place)
			before[old.Path] = old
			return err
		})
	})
	if err != nil {
		return unusable(name, err)
	}
	stale := 0
	for i := range w.items {
		w.items[i].old = before[w.items[i].Path]
		delete(before, w.items[i].Path)
		if !w.items[i].isFresh() {
			stale++
		}
	}
	for _, old := range before {
		if old.Digest != 0 {
			w.changes.Removed++
		}
	}
	if touched := stale + len(before); touched > mostInPlace || float64(m.SinceBuild+touched) > rebuildShare*float64(len(w.items)) && m.SinceBuild > 0 {
		return db.View(func(tx *bbolt.Tx) error { return w.build(name, tx.Bucket(recordsBucket)) })
	}
	return db.Update(func(tx *bbolt.Tx) error { return w.inPlace(tx, m, before) })
}
