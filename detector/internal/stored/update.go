package stored

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/djherbis/times"
	"github.com/klauspost/compress/zstd"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/corpus/save"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
)

// Changes counts the entries in an index after an update, and how many were added, changed or removed.
// Feature files are stored too, but are not counted.
type Changes struct {
	Skills  int `json:"skills"`
	Others  int `json:"others"` // entries of other kinds
	Added   int `json:"added"`
	Changed int `json:"changed"`
	Removed int `json:"removed"`
	Refused int `json:"refused"` // entries that could not be read, and are left out
}

// A Job holds the arguments of Update: the catalog to store, and how to read it.
type Job struct {
	Roots []corpus.Root
	// Listing must be made without the "imported" setting. That is applied when the index is read, so
	// that it can change without a rebuild.
	Listing   corpus.Listing
	Origin    Origin
	NewReader func() *nearby.Reader
	// Whole is the largest number of skills for which a look-up loads the entire catalog. The index
	// of such a catalog is written without look-up keys.
	Whole    int
	Progress func(done, total int) // if not nil, called with the number of entries and feature files stored so far
	Waiting  func()                // if not nil, called before waiting for another process to unlock the index
}

// Update writes the catalog in job to the index file called name. If that index exists, only the
// entries that have changed are read again. A damaged or outdated index is rebuilt, but a file that
// is not an index is never overwritten.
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

// settleTime is how old a file must be before its modification time is trusted. Some file systems
// have coarse clocks, so a younger file could change again and keep the same time.
const settleTime = 2 * time.Second

// stampOf returns a hash of the names, sizes and times of an entry's files, which reveals a change
// without reading them. It returns 0, meaning unknown, if a file has no modification time or was
// modified after the time recent.
func stampOf(files corpus.Entry, recent time.Time) uint64 {
	text := fmt.Append(nil, files.Name)
	for _, file := range slices.Concat([]corpus.File{files.Main}, files.Bundle, files.Others) {
		info, err := fs.Stat(file.FS, file.Name)
		if err != nil || info.ModTime().IsZero() || info.ModTime().After(recent) {
			return 0
		}
		text = fmt.Append(text, file.Name, info.Size(), info.ModTime().UnixNano())
		// The status change time (ctime) reveals an edit that kept the size and restored the
		// modification time, as unpacking an archive can. Only a file on disk has one.
		if info.Sys() != nil && times.Get(info).HasChangeTime() {
			text = fmt.Append(text, " ", times.Get(info).ChangeTime().UnixNano())
		}
	}
	return xxhash.Sum64(text)
}

// A writer writes a new index file, copying unchanged items from the previous one.
type writer struct {
	Job
	meta
	ctx      context.Context
	blobFile *blobWriter
	items    []item
	changes  Changes
	// tally has the keys of the skills that were read in this update, and the change in each term's
	// count: those skills add to it, and the old versions of changed or removed skills subtract.
	tally *nearby.Tally

	old      *file // the previous index, or nil
	oldItems []itemInfo
	// newIDs is indexed by an item's ID in the previous index. It holds the item's new ID plus one,
	// or 0 if the item is not copied from there.
	newIDs []nearby.ID
}

// An item is one entry (a skill, command or agent) or one Gherkin feature file of the catalog.
type item struct {
	itemInfo
	files corpus.Entry // the entry with its file system and bundled files, which itemInfo.Entry lacks
	oldID int          // its ID in the previous index, or -1 if that has nothing at its path
}

func newWriter(ctx context.Context, job Job, out io.Writer) *writer {
	w := &writer{Job: job, ctx: ctx, blobFile: newBlobWriter(out), tally: nearby.NewTally()}
	w.meta = meta{Version: version, Origin: job.Origin, Entries: len(job.Listing.Entries)}
	w.meta.Origin.Working = fspath.Resolved(".")
	w.meta.Roots = lists.Map(job.Roots, func(r corpus.Root) root { return root{r.Dir, r.Anchor} })
	skills, others := lists.Split(job.Listing.Entries, func(e corpus.Entry) bool { return e.Kind == corpus.Skill })
	features := lists.Map(job.Listing.Features, func(f corpus.File) corpus.Entry { return corpus.Entry{Main: f} })
	recent := time.Now().Add(-settleTime)
	w.items = parallel.Map(slices.Concat(skills, others, features), func(e corpus.Entry) item {
		bare := e
		bare.Main.FS, bare.Bundle, bare.Others = nil, nil, nil
		return item{itemInfo{Entry: bare, Stamp: stampOf(e, recent)}, e, -1}
	})
	w.Skills, w.Items = len(skills), len(w.items)
	w.HasPostings = len(skills) > job.Whole
	return w
}

// batchSize is how many blobs are prepared in memory before they are written to the index file. A
// blob is one record of the file, such as the compressed text of an entry.
const batchSize = 2048

func (w *writer) write() error {
	w.matchOld()
	for first := 0; first < len(w.items); first += batchSize {
		texts := make([][]byte, min(batchSize, len(w.items)-first))
		parallel.Workers(len(texts), func() func(int) {
			reader := w.NewReader()
			return func(i int) { texts[i] = w.textOf(first+i, reader) }
		})
		w.blobFile.put(texts...)
		if err := w.ctx.Err(); err != nil {
			return err
		}
		if w.Progress != nil {
			w.Progress(first+len(texts), len(w.items))
		}
	}
	for _, item := range w.items {
		w.blobFile.put(encode(item.itemInfo))
	}
	w.countChanges()
	if w.HasPostings {
		w.writePostings()
		w.writeCounts()
	}
	w.blobFile.put(encode(w.meta))
	return cmp.Or(w.ctx.Err(), w.blobFile.close())
}

func (w *writer) matchOld() {
	if w.old == nil {
		return
	}
	w.oldItems, w.newIDs = parallel.Map(lists.Range(w.old.Items), w.old.itemInfo), make([]nearby.ID, w.old.Items)
	byPath := make(map[string]int, len(w.oldItems))
	for id, p := range w.oldItems {
		byPath[p.Entry.Main.Path] = id + 1
	}
	for i := range w.items {
		w.items[i].oldID = byPath[w.items[i].Entry.Main.Path] - 1
	}
}

func (w *writer) reusesPostings() bool { return w.HasPostings && w.old != nil && w.old.HasPostings }

// textOf returns the compressed text of the item with the given id, copied from the old index if the
// item is unchanged, and sets the item's Digest. If the item cannot be read, its Digest stays 0 and
// the result holds no text.
func (w *writer) textOf(id int, reader *nearby.Reader) []byte {
	item, needsKeys := &w.items[id], w.HasPostings && id < w.Skills
	if item.oldID >= 0 && (!needsKeys || w.reusesPostings()) {
		if old := w.oldItems[item.oldID]; item.Stamp != 0 && item.Stamp == old.Stamp && old.Digest != 0 {
			item.Digest, item.DeclaredName = old.Digest, old.DeclaredName
			w.newIDs[item.oldID] = nearby.ID(id + 1)
			return w.old.blob(item.oldID)
		}
	}
	var held corpus.Held
	if id >= w.Entries {
		text, err := item.files.Main.Text()
		if err != nil {
			return nil
		}
		held.Main, item.Digest = text, xxhash.Sum64String(text)
	} else if f := reader.Read(item.files); f.Facts != nil {
		held = f.Source.Held()
		item.Digest, item.DeclaredName = f.Digest, f.DeclaredName
		if needsKeys {
			w.tally.Add(nearby.ID(id), f)
		}
	}
	return zstd.EncodeTo(nil, encode(held))
}

func (w *writer) countChanges() {
	if w.old != nil {
		w.changes.Removed = lists.Count(w.oldItems[:w.old.Entries], func(p itemInfo) bool { return p.Digest != 0 })
	}
	for id, item := range w.items[:w.Entries] {
		switch {
		case item.Digest == 0 && item.Entry.Description != corpus.Required:
			w.changes.Refused++
			fallthrough
		case item.Digest == 0:
			continue
		case item.oldID < 0 || w.oldItems[item.oldID].Digest == 0:
			w.changes.Added++
		case w.oldItems[item.oldID].Digest != item.Digest:
			w.changes.Changed++
			fallthrough
		default:
			w.changes.Removed--
		}
		if id < w.Skills {
			w.changes.Skills++
		} else {
			w.changes.Others++
		}
	}
}

// writePostings writes the look-up keys of all skills. For unchanged skills it copies the keys from
// the old file, and replaces their old IDs with the new ones.
func (w *writer) writePostings() {
	w.writeShards(func(shard int) []nearby.Posting {
		postings := w.tally.Postings[shard]
		for _, posting := range w.oldShard((*meta).postingsBlob, shard) {
			if old := nearby.ID(posting); w.newIDs[old] != 0 {
				postings = append(postings, posting-nearby.Posting(old)+nearby.Posting(w.newIDs[old]-1))
			}
		}
		return postings
	})
}

// writeCounts writes, for each term (word stem), the number of skills that use it. Each is stored as
// a nearby.Posting, with the count in the bits that otherwise hold a skill's ID.
func (w *writer) writeCounts() {
	if w.reusesPostings() {
		parallel.Workers(w.old.Skills, func() func(int) {
			reader := w.NewReader()
			return func(id int) {
				if w.newIDs[id] == 0 && w.oldItems[id].Digest != 0 {
					w.tally.Count(reader.Read(w.oldItems[id].Entry.Holding(w.old.held(id))), -1)
				}
			}
		})
	}
	changed := lists.ByKey(slices.Collect(maps.Keys(w.tally.Terms)), nearby.Key.Shard)
	w.writeShards(func(shard int) (postings []nearby.Posting) {
		counts := map[nearby.Posting]int{}
		for _, key := range changed[shard] {
			counts[key.Posting(0)] = w.tally.Terms[key]
		}
		for _, posting := range w.oldShard((*meta).countsBlob, shard) {
			count := nearby.ID(posting)
			counts[posting-nearby.Posting(count)] += int(count)
		}
		for least, count := range counts {
			if count > 0 {
				postings = append(postings, least|nearby.Posting(count))
			}
		}
		return postings
	})
}

func (w *writer) oldShard(blobOf func(*meta, int) int, shard int) []nearby.Posting {
	if !w.reusesPostings() {
		return nil
	}
	data := w.old.blob(blobOf(&w.old.meta, shard))
	return lists.Map(lists.Range(len(data)/postingBytes), func(i int) nearby.Posting { return postingAt(data, i) })
}

func (w *writer) writeShards(postingsOf func(shard int) []nearby.Posting) {
	for shards := range slices.Chunk(lists.Range(nearby.Shards), batchSize) {
		blobs := parallel.Map(shards, func(shard int) (blob []byte) {
			for _, posting := range lists.Set(postingsOf(shard)) {
				blob = binary.LittleEndian.AppendUint64(blob, uint64(posting))
			}
			return blob
		})
		w.blobFile.put(blobs...)
	}
}
