// Package nearby finds the skills in a large catalog that could be in a finding with a new entry,
// without loading the whole catalog.
//
// Each skill is indexed under keys made from its text, actions, names and files. Around looks up
// the keys of the new entries, and returns the skills that it finds. The ordinary rules then
// run on those. The catalog may be in a stored index or in memory.
package nearby

import (
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
)

// An ID is a skill's position in a catalog, whose skills are sorted by path.
type ID = uint32

// A Catalog holds the existing entries that new ones are compared with, in memory or in an index
// file. Only skills can be looked up by key; entries of other kinds are few, and are always loaded.
// It is safe for concurrent use.
type Catalog interface {
	// Len is the number of skills.
	Len() int
	// Holders returns the skills that are indexed under key, at most limit of them.
	Holders(key Key, limit int) []ID
	// Count returns the number of skills whose text contains term, a word stem.
	Count(term string) int
	// Identify returns the path of a skill's main file and its name, without loading its text. IDs
	// are in the order of those paths.
	Identify(ID) (main, name string)
	// Load returns a skill, or the zero value if the current settings exclude it.
	Load(ID) corpus.Entry
	// Others returns the entries that are not skills, such as commands and agents.
	Others() []corpus.Entry
	Features() []corpus.File
}

// Limits says how many skills Around may load for one new entry, for each way of being similar to it.
type Limits struct {
	Whole   int // a catalog with at most this many skills is loaded whole
	Copies  int // skills with most of the new entry's text, or with its name
	Sharers int // skills that share only some of its text
	Close   int // skills that use its most characteristic words, ranked by TF-IDF
}

// Thorough returns the generous limits used to check a user's new entries. A catalog is loaded
// completely if its number of skills is at most the argument whole.
func Thorough(whole int) Limits { return Limits{Whole: whole, Copies: 1000, Sharers: 120, Close: 120} }

// Quick holds the limits for calibration, which tests the gate on hundreds of generated duplicates.
// They are small, so that each of those trials is fast.
var Quick = Limits{Copies: 4, Sharers: 4, Close: 2}

// memory is a Catalog that keeps the text and keys of its skills in memory, so that each skill is
// read from disk at most once.
type memory struct {
	skills []corpus.Entry
	tally  *Tally
}

// InMemory reads skills, and returns them as a catalog.
func InMemory(skills []corpus.Entry, newReader func() *Reader) Catalog {
	m := &memory{slices.Clone(skills), NewTally()}
	parallel.Workers(len(skills), func() func(int) {
		reader := newReader()
		return func(id int) {
			if f := reader.Read(skills[id]); f.Facts != nil {
				m.tally.Add(ID(id), f)
				m.skills[id] = skills[id].Holding(f.Source.Held())
			}
		}
	})
	parallel.For(Shards, func(shard int) { slices.Sort(m.tally.Postings[shard]) })
	return m
}

func (m *memory) Len() int                { return len(m.skills) }
func (m *memory) Count(term string) int   { return m.tally.Terms[TermKey(term)] }
func (m *memory) Load(id ID) corpus.Entry { return m.skills[id] }
func (m *memory) Others() []corpus.Entry  { return nil }
func (m *memory) Features() []corpus.File { return nil }

func (m *memory) Identify(id ID) (main, name string) {
	return m.skills[id].Main.Path, m.skills[id].Name
}

func (m *memory) Holders(key Key, limit int) []ID {
	postings := m.tally.Postings[key.Shard()]
	return HoldersIn(key, limit, len(postings), func(i int) Posting { return postings[i] })
}
