package stored

import (
	"context"
	"encoding/binary"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"go.etcd.io/bbolt"

	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
)

type writer struct {
	Catalog
	ctx     context.Context
	items   []item
	changes Changes
}

// batchSize is how many records are held at once.
const batchSize = 4096

// records reads some items, and counts what has become of each. It reads from old, if that is given and the item is fresh.
func (w *writer) records(items []item, old *bbolt.Bucket) []nearby.Record {
	records := make([]nearby.Record, len(items))
	for i, item := range items {
		if old != nil && item.isFresh() {
			records[i].Facts = unsealed(old.Get(idKey(item.old.id)))
		}
	}
	parallel.Workers(len(items), func() func(int) {
		extractor := w.NewExtractor()
		return func(i int) {
			var f *facts.Facts
			if records[i].Facts != nil {
				f, _ = nearby.Decode(records[i].Facts) // If it fails, the files are read.
			}
			if f == nil && w.ctx.Err() == nil {
				f, _ = extractor.Skill(items[i].files)
			}
			records[i], items[i].Digest = nearby.Record{}, 0
			if f != nil {
				records[i], items[i].Digest = nearby.RecordOf(f), f.Digest
			}
		}
	})
	for _, item := range items {
		w.count(item)
	}
	return records
}

func (w *writer) count(item item) {
	wasThere := item.old != nil && item.old.Digest != 0
	switch {
	case item.Digest == 0:
		w.changes.Refused++
		if wasThere {
			w.changes.Removed++
		}
		return
	case !wasThere:
		w.changes.Added++
	case item.old.Digest != item.Digest:
		w.changes.Changed++
	}
	w.changes.Skills++
}

func (w *writer) meta(m meta) meta {
	m.Working, _ = os.Getwd() // Without it, paths are shown as they were stored.
	m.Version, m.Skills, m.Roots = version, w.changes.Skills, nil
	for _, r := range w.Roots {
		m.Roots = append(m.Roots, root{r.Dir, r.Anchor})
	}
	return m
}

func bucket(tx *bbolt.Tx, name []byte) *bbolt.Bucket {
	b := tx.Bucket(name)
	b.FillPercent = 1 // Keys come in order.
	return b
}

func put(tx *bbolt.Tx, id nearby.ID, p place, record nearby.Record, tally *nearby.Tally) error {
	if record.Facts != nil {
		tally.Add(id, record)
		if err := bucket(tx, recordsBucket).Put(idKey(id), sealed(record.Facts)); err != nil {
			return err
		}
	}
	return bucket(tx, placesBucket).Put(idKey(id), encode(p))
}

func putShard(b *bbolt.Bucket, shard int, postings []nearby.Posting) error {
	for data := unsealed(b.Get(shardKey(shard))); len(data) > 0; data = data[postingBytes:] {
		postings = append(postings, nearby.Posting(binary.LittleEndian.Uint64(data)))
	}
	slices.Sort(postings)
	data := make([]byte, 0, postingBytes*len(postings)+4)
	for _, posting := range postings {
		data = binary.LittleEndian.AppendUint64(data, uint64(posting))
	}
	return b.Put(shardKey(shard), sealed(data))
}

func addCounts(terms *bbolt.Bucket, counts map[string]int) (err error) {
	for _, term := range slices.Sorted(maps.Keys(counts)) {
		if count := countOf(terms, term) + counts[term]; count <= 0 {
			err = terms.Delete(termKey(term))
		} else if counts[term] != 0 {
			err = terms.Put(termKey(term), binary.AppendUvarint(nil, uint64(count)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// inPlace gives a changed skill a new ID, so that none of its old postings need be found.
func (w *writer) inPlace(tx *bbolt.Tx, m meta, gone map[string]*oldPlace) error {
	tally := nearby.NewTally()
	var errs []error
	drop := func(old *oldPlace) {
		if f, err := nearby.Decode(unsealed(tx.Bucket(recordsBucket).Get(idKey(old.id)))); err == nil {
			for _, term := range nearby.TermsOf(f) {
				tally.Terms[term]--
			}
		}
		m.Dead, m.SinceBuild = append(m.Dead, old.id), m.SinceBuild+1
		errs = append(errs, tx.Bucket(recordsBucket).Delete(idKey(old.id)), tx.Bucket(placesBucket).Delete(idKey(old.id)))
	}
	for _, old := range gone {
		drop(old)
	}
	var stale []item
	for _, item := range w.items {
		if !item.isFresh() {
			stale = append(stale, item)
			continue
		}
		item.Digest = item.old.Digest
		w.count(item)
		if item.place != item.old.place {
			errs = append(errs, put(tx, item.old.id, item.place, nearby.Record{}, tally))
		}
	}
	for i, record := range w.records(stale, nil) {
		item := stale[i]
		if item.old != nil && item.old.Digest == item.Digest {
			errs = append(errs, put(tx, item.old.id, item.place, nearby.Record{}, tally))
			continue
		}
		if item.old != nil {
			drop(item.old)
		}
		errs = append(errs, put(tx, m.NextID, item.place, record, tally))
		m.NextID, m.SinceBuild = m.NextID+1, m.SinceBuild+1
	}
	for _, shard := range slices.Sorted(maps.Keys(tally.Postings)) {
		errs = append(errs, putShard(tx.Bucket(recentBucket), shard, tally.Postings[shard]))
	}
	return errors.Join(errors.Join(errs...), addCounts(tx.Bucket(termsBucket), tally.Terms), tx.Bucket(metaBucket).Put(metaBucket, encode(w.meta(m))), w.ctx.Err())
}

// build writes a new file beside the old, and renames it.
func (w *writer) build(name string, old *bbolt.Bucket) error {
	draft, err := os.CreateTemp(filepath.Dir(name), "."+filepath.Base(name)+"-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(draft.Chmod(0o644), draft.Close()); err != nil {
		return err
	}
	db, err := bbolt.Open(draft.Name(), 0o644, &bbolt.Options{NoSync: true, NoGrowSync: true})
	if err != nil {
		return err
	}
	db.AllocSize = 1 << 20
	if err := errors.Join(w.fill(db, old), db.Sync(), db.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), name)
}

func (w *writer) fill(db *bbolt.DB, old *bbolt.Bucket) error {
	tally := nearby.NewTally()
	err := db.Update(func(tx *bbolt.Tx) (err error) {
		for _, name := range [][]byte{metaBucket, placesBucket, recordsBucket, builtBucket, recentBucket, termsBucket} {
			_, created := tx.CreateBucket(name)
			err = errors.Join(err, created)
		}
		return err
	})
	for first := 0; first < len(w.items) && err == nil; first += batchSize {
		items := w.items[first:min(len(w.items), first+batchSize)]
		records := w.records(items, old)
		err = db.Update(func(tx *bbolt.Tx) (err error) {
			for i := 0; i < len(items) && err == nil; i++ {
				err = put(tx, nearby.ID(first+i), items[i].place, records[i], tally)
			}
			return errors.Join(err, w.ctx.Err())
		})
		if w.Progress != nil {
			w.Progress(first+len(items), len(w.items))
		}
	}
	tally.Sort()
	for shards := range slices.Chunk(slices.Sorted(maps.Keys(tally.Postings)), batchSize) {
		err = errors.Join(err, db.Update(func(tx *bbolt.Tx) (failed error) {
			for i := 0; i < len(shards) && failed == nil && err == nil; i++ {
				failed = putShard(bucket(tx, builtBucket), shards[i], tally.Postings[shards[i]])
				delete(tally.Postings, shards[i])
			}
			return failed
		}))
	}
	if err != nil {
		return err
	}
	return db.Update(func(tx *bbolt.Tx) error {
		return errors.Join(addCounts(bucket(tx, termsBucket), tally.Terms), tx.Bucket(metaBucket).Put(metaBucket, encode(w.meta(meta{NextID: nearby.ID(len(w.items))}))))
	})
}
