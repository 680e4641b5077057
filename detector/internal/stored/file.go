// Package stored saves a catalog in one index file, so that new entries can be judged without
// reading the catalog.
//
// The file holds each entry's text and the search keys under which it is indexed (see package
// nearby), but no results of analysis and no findings. A look-up finds the entries that resemble a
// new one, and analyses their stored text just as a normal run analyses their files, so the two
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

// version is the version of the file format. It must be increased whenever the format changes, or
// package nearby computes its search keys differently.
const version = 9

// meta describes an index file, and is stored as its last blob (checksummed block of bytes). An item
// is an entry or a feature file. The earlier blobs are, in order: the text of each item, the itemInfo
// of each item and, if HasPostings is true, the shards of the table from keys to skills and the
// shards of the term counts. A catalog that is small enough to load whole has no postings.
type meta struct {
	Version int
	Origin  Origin
	Roots   []root
	// The items are numbered from 0 in this order: skills, other entries, feature files. Skills
	// counts the first of these, Entries the first two, and Items all three.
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
	// Folders are the folders that were indexed, relative to the current working folder. OriginOf
	// sets them if at least one still exists.
	Folders []string
}

// Kept is the index's copy of a settings or labels file. Its Path is empty if there was none.
type Kept struct {
	Path    string
	Shown   string `cbor:"-"` // Path, made relative to the current working folder
	IsNamed bool   // the file was given by --config or --labels, not found by default
	Text    []byte
}

// An itemInfo records where an item (an entry or a Gherkin feature file) was found, and what is
// needed to tell whether it has changed.
type itemInfo struct {
	// Entry is stored without its file system and its bundled files. For a feature file, only
	// Entry.Main is set.
	Entry        corpus.Entry
	DeclaredName string
	Stamp        uint64 // a hash of its files' names, sizes and modification times
	Digest       uint64 // a hash of their contents, or 0 if the item could not be read
}

// decoding is the CBOR decoder. It accepts invalid UTF-8, which file paths may contain. DecMode fails
// only for invalid options, so its error is ignored.
var decoding, _ = cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: 1 << 24}.DecMode()

// ErrUnusable is wrapped by the error for a file that is missing, damaged or of another version.
var ErrUnusable = errors.New("not a usable index")

// decompressor returns the shared zstd decoder. Its memory is limited, so that a malicious index file
// cannot exhaust it.
var decompressor = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(1<<28)) // The option is valid.
	return decoder
})

func encode[T meta | itemInfo | corpus.Held](value T) []byte {
	data, _ := cbor.Marshal(value) // Plain data always encodes.
	return data
}

// A file is an open index. It records the first damage that it finds; after that, its results must
// not be used.
type file struct {
	meta
	name    string
	source  *os.File
	blobs   int
	offsets []byte // the table of the blobs' offsets
	table   uint64 // where that table starts
	damage  atomic.Pointer[error]
}

func open(name string) (*file, error) {
	f := &file{name: name}
	if err := f.readTable(); err != nil {
		f.fail(err)
		return nil, f.close()
	}
	f.fail(decoding.Unmarshal(f.blob(f.blobs-1), &f.meta))
	if f.Version != version {
		f.fail(errors.New("another version of overlap wrote it"))
	}
	if f.damage.Load() != nil {
		return nil, f.close()
	}
	return f, nil
}

// readTable opens the file, and reads the offsets of its blobs.
func (f *file) readTable() error {
	info, err := os.Stat(f.name)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return errors.New("it is missing or empty")
	}
	if f.source, err = os.Open(f.name); err != nil {
		return err
	}
	size := uint64(info.Size())
	if string(f.read(0, uint64(len(header)))) != header {
		return errors.New("it is no index, or one of another version")
	}
	blobs := binary.LittleEndian.Uint64(f.read(size-offsetBytes, size))
	if blobs == 0 || blobs >= size/offsetBytes-1 {
		return errDamaged
	}
	f.blobs, f.table = int(blobs), size-(blobs+2)*offsetBytes
	f.offsets = f.read(f.table, size-offsetBytes)
	return nil
}

// read returns a range of the file's bytes. What cannot be read is left zero, which fails the check
// of the header or of a blob's checksum.
func (f *file) read(from, to uint64) []byte {
	data := make([]byte, to-from)
	_, _ = f.source.ReadAt(data, int64(from))
	return data
}

func (f *file) fail(err error) {
	if err != nil {
		f.damage.CompareAndSwap(nil, new(fmt.Errorf("%s is %w: %w", f.name, ErrUnusable, err)))
	}
}

// close closes the file, and returns the first error that was recorded while reading it, if any.
func (f *file) close() error {
	_ = f.source.Close() // It was only read.
	if damage := f.damage.Load(); damage != nil {
		return *damage
	}
	return nil
}

// blob returns the block of bytes with the given number, without its checksum. If the block is
// missing or damaged, it records an error in f and returns nil.
func (f *file) blob(number int) []byte {
	if number < 0 || number >= f.blobs {
		f.fail(errDamaged)
		return nil
	}
	offsets := f.offsets[number*offsetBytes:]
	from, to := binary.LittleEndian.Uint64(offsets), binary.LittleEndian.Uint64(offsets[offsetBytes:])
	if to <= f.table && to >= checksumBytes && from <= to-checksumBytes {
		sealed := f.read(from, to)
		if blob := sealed[:len(sealed)-checksumBytes]; binary.LittleEndian.Uint32(sealed[len(blob):]) == checksum(number, blob) {
			return blob
		}
	}
	f.fail(errDamaged)
	return nil
}

func (f *file) itemInfo(item int) (p itemInfo) {
	f.fail(decoding.Unmarshal(f.blob(f.infoBlob(item)), &p))
	return p
}

// held returns the stored content of the entry or feature file with the number item.
func (f *file) held(item int) (held corpus.Held) {
	data, err := decompressor().DecodeAll(f.blob(item), nil)
	f.fail(cmp.Or(err, decoding.Unmarshal(data, &held)))
	return held
}

const postingBytes = 8

func postingAt(shard []byte, i int) nearby.Posting {
	return nearby.Posting(binary.LittleEndian.Uint64(shard[postingBytes*i:]))
}

// indexKind recognises an index file by its header, so that saving an index overwrites no other
// kind of file. Earlier releases wrote the index as a bbolt database. It recognises those by their
// bucket (table) names, so that they can be replaced too.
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

func (w *blobWriter) put(blobs ...[]byte) {
	for _, blob := range blobs {
		w.out.Write(blob)
		w.out.Write(binary.LittleEndian.AppendUint32(nil, checksum(len(w.offsets)/offsetBytes, blob)))
		w.offsets = binary.LittleEndian.AppendUint64(w.offsets, uint64(w.size))
		w.size += len(blob) + checksumBytes
	}
}

func (w *blobWriter) close() error {
	blobs := len(w.offsets) / offsetBytes
	w.out.Write(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(w.offsets, uint64(w.size)), uint64(blobs)))
	return w.out.Flush()
}

var errDamaged = errors.New("it is damaged")
