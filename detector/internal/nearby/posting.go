package nearby

import (
	"sort"
	"sync"
)

// Shards is the number of parts that postings are kept in, by the first bits of their key.
const Shards = 1 << 16

// A Posting packs the low 32 bits of a key and the ID of a skill that has that key.
type Posting uint64

// Split returns the shard that holds a key, and the smallest posting that the key can have.
func (k Key) Split() (shard int, least Posting) { return int(k >> 32), Posting(k) << 32 }

// IsOf reports whether a posting of a key's shard is that key's.
func (p Posting) IsOf(k Key) bool { return uint32(p>>32) == uint32(k) }

// A Tally gathers the postings and term counts of skills. It is safe for concurrent use.
type Tally struct {
	mutex    sync.Mutex
	Postings map[int][]Posting // by shard
	Terms    map[Key]int
}

// NewTally returns an empty Tally.
func NewTally() *Tally { return &Tally{Postings: map[int][]Posting{}, Terms: map[Key]int{}} }

// Add adds the keys and terms of one skill.
func (t *Tally) Add(id ID, f Keyed) {
	keys := keysOf(f)
	t.Count(f, 1)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, key := range keys {
		shard, least := key.Split()
		t.Postings[shard] = append(t.Postings[shard], least|Posting(id))
	}
}

// Count adds to the count of each of a skill's terms.
func (t *Tally) Count(f Keyed, times int) {
	terms := f.Terms()
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, term := range terms {
		t.Terms[TermKey(term)] += times
	}
}

// HoldersIn returns at most limit of the skills that have key. at returns one of the n sorted
// postings in the key's shard.
func HoldersIn(key Key, most, n int, at func(i int) Posting) (ids []ID) {
	_, least := key.Split()
	for i := sort.Search(n, func(i int) bool { return at(i) >= least }); i < n && at(i).IsOf(key) && len(ids) < most; i++ {
		ids = append(ids, ID(at(i)))
	}
	return ids
}
