// Package stored saves a catalog in one index file, so that new entries can be judged without
// reading the catalog.
//
// The file holds each entry's text and the keys that lead to it, but no facts or verdicts. A
// look-up reads the neighbours' text in the same way as a normal run reads their files, so the two
// cannot disagree. An update writes a new file, copying the entries that have not changed.
package stored

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/save"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
)

// version must be increased whenever the format changes, or keys are computed differently.
const version = 7

// meta describes the file, and is its last blob. The blobs before it are, in order: the text of
// each item, the place of each item and, unless the catalog is small enough to be loaded whole, the
// shards of the postings and the shards of the term counts.
type meta struct {
	Version int
	Origin  Origin
	Roots   []root
	// The items are numbered in this order: skills, other entries, feature files. Skills and Entries
	// are the ends of the first two ranges.
	Skills, Entries, Items int
	HasPostings            bool
}

func (m meta) infoBlob(item int) int      { return m.Items + item }
func (m meta) postingsBlob(shard int) int { return 2*m.Items + shard }
func (m meta) countsBlob(shard int) int   { return 2*m.Items + nearby.Shards + shard }

type root struct{ Dir, Anchor string }

// An Origin records how an index was built: in which folder, and with which settings and labels.
type Origin struct {
	Working          string // the folder that paths are relative to
	Settings, Labels Kept
	// Folders are the catalog's roots, relative to the current working folder. OriginOf sets them
	// if they still exist.
	Folders []string
}

// Kept is the index's copy of a settings or labels file. Its Path is empty if there was none.
type Kept struct {
	Path    string
	Shown   string `cbor:"-"` // Path, relative to the look-up's working folder
	IsNamed bool   // it was named by a flag, so a search would not find it
	Text    []byte
}

// An itemInfo records where an item was found, and what is needed to tell whether it has changed.
type itemInfo struct {
	_                     struct{} `cbor:",toarray"`
	Kind, Name            string
	Called, DeclaredName  string
	Root                  int
	Within, Path          string // of its main file: within the root, and as reported
	Scope, Plugin         string
	Aside, Origin, Target string
	Description           corpus.Need
	IsMarked              bool   // as imported, by other means than the settings
	Stamp                 uint64 // a hash of its files' names, sizes and modification times
	Digest                uint64 // of their contents; 0 if it was refused
}

// ErrUnusable is wrapped by the error for a file that is missing, damaged or of another version.
var ErrUnusable = errors.New("not a usable index")

// The options are fixed and valid, so no constructor can fail.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<17))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(1<<28))
		return decoder
	})
	decoding = sync.OnceValue(func() cbor.DecMode {
		mode, _ := cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: 1 << 24}.DecMode() // A path need not be UTF-8.
		return mode
	})
)

func encode[T meta | itemInfo | corpus.Held](value T) []byte {
	data, _ := cbor.Marshal(value) // Plain data always encodes.
	return data
}

// A file is an open index. It records the first damage that it finds; after that, its results must
// not be used.
type file struct {
	meta
	name     string
	blobFile *blobReader
	damage   atomic.Pointer[error]
}

func open(name string) (*file, error) {
	blobFile, err := openBlobs(name)
	if err != nil {
		return nil, fmt.Errorf("%s is %w: %w", name, ErrUnusable, err)
	}
	f := &file{name: name, blobFile: blobFile}
	f.fail(decoding().Unmarshal(f.blob(blobFile.blobs-1), &f.meta))
	if f.Version != version {
		f.fail(errors.New("another version of overlap wrote it"))
	}
	if f.damage.Load() != nil {
		return nil, f.close()
	}
	return f, nil
}

func (f *file) fail(err error) {
	if err != nil {
		f.damage.CompareAndSwap(nil, new(fmt.Errorf("%s is %w: %w", f.name, ErrUnusable, err)))
	}
}

// close returns the damage, if any was met.
func (f *file) close() error {
	_ = f.blobFile.file.Close() // It was only read.
	if damage := f.damage.Load(); damage != nil {
		return *damage
	}
	return nil
}

func (f *file) blob(number int) []byte {
	blob, err := f.blobFile.get(number)
	f.fail(err)
	return blob
}

func (f *file) itemInfo(item int) (p itemInfo) {
	f.fail(decoding().Unmarshal(f.blob(f.infoBlob(item)), &p))
	return p
}

// held returns an item's text.
func (f *file) held(item int) (held corpus.Held) {
	data, err := decompressor().DecodeAll(f.blob(item), nil)
	f.fail(cmp.Or(err, decoding().Unmarshal(data, &held)))
	return held
}

func (p itemInfo) entry() corpus.Entry {
	return corpus.Entry{
		Kind: p.Kind, Name: p.Name, Called: p.Called, Main: corpus.File{Name: p.Within, Path: p.Path, Aside: p.Aside},
		Description: p.Description, Imported: p.IsMarked, Scope: p.Scope, Plugin: p.Plugin, Origin: p.Origin, Target: p.Target,
	}
}

const postingBytes = 8

func postingAt(shard []byte, i int) nearby.Posting {
	return nearby.Posting(binary.LittleEndian.Uint64(shard[postingBytes*i:]))
}

// indexKind recognises an index file by its header. It also recognises the bbolt files of earlier
// releases by their bucket names, so that they can be replaced.
var indexKind = save.Kind{Name: "an index", Is: func(name string, head []byte) bool {
	const boltMark = "\xed\xda\x0c\xed"
	return bytes.HasPrefix(head, []byte(header)) || bytes.HasPrefix(head[min(len(head), 16):], []byte(boltMark)) && hasOldBuckets(name)
}}

// hasOldBuckets reports whether a bbolt file has the buckets of an old index. The page that lists
// them may be anywhere in the file.
func hasOldBuckets(name string) bool {
	old, err := os.Open(name)
	if err != nil {
		return false
	}
	defer old.Close()
	pages, page := bufio.NewReaderSize(old, 1<<20), make([]byte, 4096)
	lacks := func(bucket string) bool { return !bytes.Contains(page, []byte(bucket)) }
	for {
		if _, err := io.ReadFull(pages, page); err != nil {
			return false
		}
		if !slices.ContainsFunc([]string{"places", "records", "recent", "terms"}, lacks) {
			return true
		}
	}
}

// An index file is a sequence of numbered blobs. It consists of a header, the blobs, a table with
// the offset of each blob and of their end, and the number of blobs.
//
// Each blob ends in a checksum that includes its number, so a damaged offset is detected like a
// damaged blob. Blobs never point to each other, so damage cannot cause a loop.
const header = "overlap index\n"

const checksumBytes, offsetBytes = 4, 8

func checksum(number int, blob []byte) uint32 {
	return crc32.Update(uint32(number), crc32.IEEETable, blob)
}

// A blobWriter writes an index file. Write errors are reported by close.
type blobWriter struct {
	out     *bufio.Writer
	offsets []byte
	size    int
}

func newBlobWriter(out io.Writer) *blobWriter {
	w := &blobWriter{out: bufio.NewWriterSize(out, 1<<20), size: len(header)}
	w.out.WriteString(header)
	return w
}

func (w *blobWriter) put(blob []byte) {
	w.out.Write(blob)
	w.out.Write(binary.LittleEndian.AppendUint32(nil, checksum(len(w.offsets)/offsetBytes, blob)))
	w.offsets = binary.LittleEndian.AppendUint64(w.offsets, uint64(w.size))
	w.size += len(blob) + checksumBytes
}

func (w *blobWriter) close() error {
	blobs := len(w.offsets) / offsetBytes
	w.out.Write(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(w.offsets, uint64(w.size)), uint64(blobs)))
	return w.out.Flush()
}

// A blobReader reads blobs from an index file. It is safe for concurrent use.
type blobReader struct {
	file    *os.File
	blobs   int
	table   int64 // where the offsets start
	offsets []byte
}

var errDamaged = errors.New("it is damaged")

func openBlobs(name string) (*blobReader, error) {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil, errors.New("it is missing or empty")
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	start, end := make([]byte, len(header)), make([]byte, offsetBytes)
	_, errStart := file.ReadAt(start, 0)
	_, errEnd := file.ReadAt(end, info.Size()-offsetBytes)
	blobs := binary.LittleEndian.Uint64(end)
	switch {
	case errStart != nil || string(start) != header:
		err = errors.New("it is no index, or one of another version")
	case errEnd != nil || blobs == 0 || blobs > uint64(info.Size()/offsetBytes):
		err = errDamaged
	default:
		r := &blobReader{file, int(blobs), info.Size() - int64(blobs+2)*offsetBytes, make([]byte, (blobs+1)*offsetBytes)}
		if _, err = file.ReadAt(r.offsets, r.table); err == nil {
			return r, nil
		}
		err = errDamaged
	}
	return nil, errors.Join(err, file.Close())
}

func (r *blobReader) get(number int) ([]byte, error) {
	if number < 0 || number >= r.blobs {
		return nil, errDamaged
	}
	offsets := r.offsets[number*offsetBytes:]
	from, to := binary.LittleEndian.Uint64(offsets), binary.LittleEndian.Uint64(offsets[offsetBytes:])
	if to > uint64(r.table) || to < checksumBytes || from > to-checksumBytes {
		return nil, errDamaged
	}
	sealed := make([]byte, to-from)
	blob := sealed[:len(sealed)-checksumBytes]
	if _, err := r.file.ReadAt(sealed, int64(from)); err != nil || binary.LittleEndian.Uint32(sealed[len(blob):]) != checksum(number, blob) {
		return nil, errDamaged
	}
	return blob, nil
}
