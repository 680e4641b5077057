// Package stored keeps a catalog's facts and postings in a bbolt file, so that a
// newcomer can be judged without the catalog.
//
// Invariant: the file is the old state or the new one, never between. A build
// is renamed into place, and an update is one transaction. An update leaves the
// built postings alone: it adds its own in a second bucket, and lists the IDs
// that are dead. Once those are many, the file is built again from its own records.
package stored

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/fxamacker/cbor/v2"
	"go.etcd.io/bbolt"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
)

// version changes whenever facts or keys are made otherwise.
const version = 3

var (
	metaBucket    = []byte("meta")
	placesBucket  = []byte("places")  // by ID
	recordsBucket = []byte("records") // by ID
	builtBucket   = []byte("built")   // postings, by shard
	recentBucket  = []byte("recent")  // those of updates
	termsBucket   = []byte("terms")   // counts
)

type meta struct {
	Version    int
	Roots      []root
	Working    string // the folder that paths are from
	Skills     int
	NextID     nearby.ID
	Dead       []nearby.ID
	SinceBuild int // skills added or dropped
}

type root struct{ Dir, Anchor string }

// A place is where a skill was, and how to tell that it has changed.
type place struct {
	_        struct{} `cbor:",toarray"`
	Root     int
	Name     string // of its SKILL.md, within the root
	Path     string // as reported
	Plugin   string
	IsMarked bool   // as imported, by a file of its own
	Stamp    uint64 // of its files' names, sizes and times
	Digest   uint64 // of their contents; 0 if it was refused
}

func (m meta) rootAt(i int) corpus.Root {
	return corpus.Root{Dir: m.Roots[i].Dir, Anchor: m.Roots[i].Anchor}
}

// spelt gives a stored path from today's working folder. If the catalog is not where it was, the path stays as it is.
func (m meta) spelt() func(name string) string {
	working, err := os.Getwd()
	isThere := func(r root) bool {
		_, err := os.Stat(filepath.Join(m.Working, r.Dir))
		return err == nil
	}
	if err != nil || working == m.Working || !slices.ContainsFunc(m.Roots, isThere) {
		return func(name string) string { return name }
	}
	return func(name string) string {
		relative, err := filepath.Rel(working, filepath.Join(m.Working, name))
		if err != nil || name == "" {
			return name
		}
		return filepath.ToSlash(relative)
	}
}

// ErrUnusable is wrapped by the error for a file that is missing, damaged or of another version.
var ErrUnusable = errors.New("not a usable index")

func unusable(name string, cause any) error {
	return fmt.Errorf("%s is %w: %v", name, ErrUnusable, cause)
}

// guard runs work on a file that may be damaged anywhere: bbolt panics on a bad page, and the system faults on a missing one.
func guard(name string, work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = unusable(name, "it is damaged")
		}
	}()
	return work()
}

// open waits for any update to end.
func open(name string, readOnly bool) (db *bbolt.DB, m meta, err error) {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil, m, unusable(name, "it is missing or empty")
	}
	err = guard(name, func() error {
		if db, err = bbolt.Open(name, 0o644, &bbolt.Options{ReadOnly: readOnly}); err != nil {
			return unusable(name, err)
		}
		return db.View(func(tx *bbolt.Tx) error {
			if info, err := os.Stat(name); err != nil || info.Size() < tx.Size() {
				return unusable(name, "it is cut short")
			}
			if decode(tx.Bucket(metaBucket).Get(metaBucket), &m) != nil || m.Version != version {
				return unusable(name, "another version of overlap wrote it")
			}
			return nil
		})
	})
	if err != nil && db != nil {
		_ = db.Close() // It is of no use, however this ends.
	}
	return db, m, err
}

// bbolt checks only its first pages, so each value ends in a checksum of its own.
func sealed(value []byte) []byte {
	return binary.LittleEndian.AppendUint32(value, crc32.ChecksumIEEE(value))
}

// unsealed panics on damage, as bbolt does; guard reports both.
func unsealed(value []byte) []byte {
	if value == nil {
		return nil
	}
	data := value[:len(value)-4]
	if binary.LittleEndian.Uint32(value[len(data):]) != crc32.ChecksumIEEE(data) {
		panic("checksum")
	}
	return data
}

func encode[T meta | place](value T) []byte {
	data, _ := cbor.Marshal(value) // Plain data always encodes.
	return sealed(data)
}

func decode[T meta | place](value []byte, into *T) error {
	return nearby.Unmarshal(unsealed(value), into)
}

func idKey(id nearby.ID) []byte { return binary.BigEndian.AppendUint32(nil, id) }

func shardKey(shard int) []byte { return binary.BigEndian.AppendUint16(nil, uint16(shard)) }
