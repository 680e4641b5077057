package nearby

import (
	"slices"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
)

// memory is a Catalog of files that have been listed. It reads each at most once.
type memory struct {
	skills, others []corpus.Entry
	features       []corpus.File
	// tally reads and indexes every skill on first use. It is never called if the catalog is loaded
	// whole.
	tally func() *Tally
}

// InMemory returns a listing as a catalog.
func InMemory(listing corpus.Listing, newReader func() *Reader) Catalog {
	m := &memory{features: listing.Features}
	for _, entry := range listing.Entries {
		if entry.Kind == corpus.Skill {
			m.skills = append(m.skills, entry)
		} else {
			m.others = append(m.others, entry)
		}
	}
	m.tally = sync.OnceValue(func() *Tally {
		tally := NewTally()
		parallel.Workers(len(m.skills), func() func(int) {
			reader := newReader()
			return func(id int) {
				if f := reader.Read(m.skills[id]); f.Facts != nil {
					tally.Add(ID(id), f)
					m.skills[id] = m.skills[id].Holding(f.Source.Held())
				}
			}
		})
		parallel.For(Shards, func(shard int) { slices.Sort(tally.Postings[shard]) })
		return tally
	})
	return m
}

func (m *memory) Len() int                        { return len(m.skills) }
func (m *memory) Count(term string) int           { return m.tally().Terms[TermKey(term)] }
func (m *memory) Load(id ID) (corpus.Entry, bool) { return m.skills[id], true }
func (m *memory) Others() []corpus.Entry          { return m.others }
func (m *memory) Features() []corpus.File         { return m.features }

func (m *memory) Identify(id ID) (main, name string) {
	return m.skills[id].Main.Path, m.skills[id].Name
}

func (m *memory) Holders(key Key, most int) []ID {
	shard, _ := key.Split()
	postings := m.tally().Postings[shard]
	return HoldersIn(key, most, len(postings), func(i int) Posting { return postings[i] })
}
