package stored

import (
	"encoding/binary"
	"errors"
	"sort"
	"sync"

	"go.etcd.io/bbolt"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
)

// Read gives work the file as a source, under today's settings.
func Read(name string, options corpus.Options, work func(nearby.Source) error) error {
	db, m, err := open(name, true)
	if err != nil {
		return err
	}
	defer db.Close()
	return db.View(func(tx *bbolt.Tx) error {
		s := &source{name: name, tx: tx, meta: m, spelt: m.spelt(), options: options, dead: map[nearby.ID]bool{}, checked: map[checkedShard][]byte{}}
		for _, id := range m.Dead {
			s.dead[id] = true
		}
		err := work(s)
		if s.damage != nil {
			return s.damage
		}
		return err
	})
}

type source struct {
	name    string
	meta    meta
	spelt   func(string) string
	options corpus.Options
	dead    map[nearby.ID]bool

	mutex   sync.Mutex // A transaction is for one goroutine at a time.
	tx      *bbolt.Tx
	checked map[checkedShard][]byte
	damage  error // The first that was met. No answer counts after it.
}

type checkedShard struct {
	bucket string
	shard  int
}

func (s *source) with(read func() error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.damage != nil {
		return
	}
	if s.damage = guard(s.name, read); s.damage != nil && !errors.Is(s.damage, ErrUnusable) {
		s.damage = unusable(s.name, s.damage)
	}
}

func (s *source) Skills() int { return s.meta.Skills }

func (s *source) All() (ids []nearby.ID) {
	s.with(func() error {
		err := s.tx.Bucket(recordsBucket).ForEach(func(key, _ []byte) error {
			ids = append(ids, binary.BigEndian.Uint32(key))
			return nil
		})
		if err == nil && len(ids) != s.meta.Skills {
			return errors.New("skills are missing")
		}
		return err
	})
	return ids
}

func (s *source) Count(term string) (count int) {
	s.with(func() error {
		count = countOf(s.tx.Bucket(termsBucket), term)
		return nil
	})
	return count
}

// termKey keeps a long word within bbolt's limit for a key.
func termKey(term string) []byte { return []byte(term[:min(len(term), 200)]) }

func countOf(terms *bbolt.Bucket, term string) int {
	count, _ := binary.Uvarint(terms.Get(termKey(term)))
	return int(count)
}

const postingBytes = 8

func (s *source) Holders(key nearby.Key, most int) (ids []nearby.ID) {
	shard, least := key.Split()
	s.with(func() error {
		for _, bucket := range [][]byte{builtBucket, recentBucket} {
			data, isChecked := s.checked[checkedShard{string(bucket), shard}]
			if !isChecked {
				data = unsealed(s.tx.Bucket(bucket).Get(shardKey(shard)))
				s.checked[checkedShard{string(bucket), shard}] = data
			}
			n := len(data) / postingBytes
			at := func(i int) nearby.Posting { return nearby.Posting(binary.LittleEndian.Uint64(data[postingBytes*i:])) }
			for i := sort.Search(n, func(i int) bool { return at(i) >= least }); i < n && at(i).IsOf(key) && len(ids) < most; i++ {
				if id := nearby.ID(at(i)); !s.dead[id] {
					ids = append(ids, id)
				}
			}
		}
		return nil
	})
	return ids
}

func (s *source) Load(id nearby.ID) (entry index.Loaded, err error) {
	var p place
	var record []byte
	s.with(func() error {
		record = unsealed(s.tx.Bucket(recordsBucket).Get(idKey(id)))
		return decode(s.tx.Bucket(placesBucket).Get(idKey(id)), &p)
	})
	if record == nil || p.Path == "" {
		return entry, unusable(s.name, "a skill is missing")
	}
	root := s.meta.rootAt(p.Root)
	root.Dir, p.Path, p.Plugin = s.spelt(root.Dir), s.spelt(p.Path), s.spelt(p.Plugin)
	if !root.Reaches(p.Path, s.options) {
		return entry, nil
	}
	if entry.Facts, err = nearby.Decode(record); err != nil {
		return entry, unusable(s.name, err)
	}
	entry.Files = root.Placed(corpus.Entry{Name: entry.Facts.Name, Main: corpus.File{Name: p.Name, Path: p.Path}, Imported: p.IsMarked, Plugin: p.Plugin}, s.options)
	return entry, nil
}
