package nearby

import (
	"cmp"
	"slices"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/index"
)

// Shards is the number of parts that postings are kept in, by the first bits of their key.
const Shards = 1 << 16

// A Posting is the rest of a key, and then a skill that has it.
type Posting uint64

// Split returns a key's shard, and the least posting that it can have there.
func (k Key) Split() (shard int, least Posting) { return int(k >> 32), Posting(k) << 32 }

// IsOf reports whether a posting of a key's shard is that key's.
func (p Posting) IsOf(k Key) bool { return uint32(p>>32) == uint32(k) }

// A Tally gathers the postings and term counts of records. It is safe for concurrent use.
type Tally struct {
	mutex    sync.Mutex
	Postings map[int][]Posting // by shard
	Terms    map[string]int
}

// NewTally returns an empty one.
func NewTally() *Tally { return &Tally{Postings: map[int][]Posting{}, Terms: map[string]int{}} }

// Add counts one record.
func (t *Tally) Add(id ID, r Record) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, key := range r.Keys {
		shard, least := key.Split()
		t.Postings[shard] = append(t.Postings[shard], least|Posting(id))
	}
	for _, term := range r.Terms {
		t.Terms[term]++
	}
}

// Sort puts each shard in order, once all is added.
func (t *Tally) Sort() { parallel.For(Shards, func(shard int) { slices.Sort(t.Postings[shard]) }) }

// Memory is a Source that is held in memory.
type Memory struct {
	*Tally
	files   []corpus.Entry
	records [][]byte // by ID; nil for a skill that was not put
	all     []ID
	decoded sync.Map // by ID: hundreds of plants load the same skills
}

// NewMemory takes the skills that may be put. Their positions are their IDs.
func NewMemory(files []corpus.Entry) *Memory {
	return &Memory{Tally: NewTally(), files: files, records: make([][]byte, len(files))}
}

// Put may be called from several goroutines.
func (m *Memory) Put(id int, r Record) {
	m.records[id] = r.Facts
	m.Add(ID(id), r)
}

// Close ends the putting.
func (m *Memory) Close() *Memory {
	m.Sort()
	for id, record := range m.records {
		if record != nil {
			m.all = append(m.all, ID(id))
		}
	}
	return m
}

// Skills implements Source.
func (m *Memory) Skills() int { return len(m.all) }

// All implements Source.
func (m *Memory) All() []ID { return m.all }

// Count implements Source.
func (m *Memory) Count(term string) int { return m.Terms[term] }

// Holders implements Source.
func (m *Memory) Holders(key Key, most int) (ids []ID) {
	shard, least := key.Split()
	postings := m.Postings[shard]
	at, _ := slices.BinarySearchFunc(postings, least, cmp.Compare)
	for ; at < len(postings) && postings[at].IsOf(key) && len(ids) < most; at++ {
		ids = append(ids, ID(postings[at]))
	}
	return ids
}

// Load implements Source.
func (m *Memory) Load(id ID) (index.Loaded, error) {
	known, isKnown := m.decoded.Load(id)
	if !isKnown {
		decoded, err := Decode(m.records[id])
		if err != nil {
			return index.Loaded{}, err
		}
		known, _ = m.decoded.LoadOrStore(id, decoded)
	}
	// An index numbers the words anew, in place.
	f := *known.(*facts.Facts)
	f.Text.Name, f.Text.Description, f.Text.Body = slices.Clone(f.Text.Name), slices.Clone(f.Text.Description), slices.Clone(f.Text.Body)
	return index.Loaded{Facts: &f, Files: m.files[id]}, nil
}
