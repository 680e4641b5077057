package index

import (
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/internal/route"
	"github.com/overlap-lint/overlap/detector/internal/shape"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Loaded is an entry's facts, and its place in the catalog.
type Loaded struct {
	Facts       *facts.Facts // nil if it was refused
	Files       corpus.Entry
	IsCandidate bool
}

// An Entry is what is kept of a skill, a command or an agent, besides its prose.
type Entry struct {
	shape.Shape
	// Facts has no Text here: that is in Index.Texts. Its SeenAt has no platform actions, and its
	// IsManual is also true if another entry hides this one.
	facts.Facts

	Kind        string
	ID          string   // the path by which labels refer to it
	AllNames    []string // its folder's name and, if it differs, the name in its front matter
	Path        string   // the path of its main file
	IsCandidate bool
	Files       corpus.Entry
	Seen        string   // what an agent sees of the description
	Actions     []uint32 // the number of each action in SeenAt
	HandOffs    []string // the names of other skills that it names: lower case, sorted

	calls    []call
	callees  shape.Calls
	pointers []pointer
	keys     [2]facts.NameKey // look-up keys for AllNames
	named    []facts.NameKey  // sorted look-up keys for HandOffs
	// the possible names in its description, before and after the point where agents cut it
	described, pastCut []facts.NameKey
}

// A numbering holds one worker's private tables of words and actions, so that workers need no lock.
type numbering struct {
	words, actions *intern.Strings

	// Set by adopt.
	inCatalog       []uint32 // maps a number in words to its catalog-wide number
	renumberActions func([]uint32)
}

// A reading records which worker read an entry, and the size of that worker's word table
// afterwards.
type reading struct {
	by    *numbering // nil if the entry was refused
	words int
}

// Build reads and indexes n entries in parallel, and returns the index of each pool. newSource is
// called once for each worker, with that worker's word table, and returns the function that loads
// entry i. Build modifies the facts that it is given.
func Build(config Config, n int, newSource func(words *intern.Strings) func(i int) Loaded) []*Index {
	x := &Index{Config: config, Words: intern.NewStrings(), Actions: intern.NewStrings(), Meter: &join.Meter{}}
	x.Entries, x.Texts = make([]Entry, n), make([]prose.Text, n)
	readings, platform := make([]reading, n), config.PlatformPatterns()
	parallel.Workers(n, func() func(int) {
		own := &numbering{words: intern.NewStrings(), actions: intern.NewStrings()}
		source := newSource(own.words)
		return func(i int) {
			if entry := source(i); entry.Facts != nil {
				x.Entries[i], x.Texts[i] = own.number(entry, &config, platform), entry.Facts.Text
				readings[i] = reading{own, own.words.Len()}
			}
		}
	})
	x.adopt(readings)
	return x.pools()
}

func (n *numbering) number(entry Loaded, config *Config, platform action.Patterns) Entry {
	s := Entry{
		Facts: *entry.Facts, Kind: entry.Files.Kind, ID: corpus.IDOf(entry.Files.Main.Path), AllNames: entry.Facts.Names(),
		Path: entry.Files.Main.Path, IsCandidate: entry.IsCandidate, Files: entry.Files,
	}
	s.Text = prose.Text{}
	s.keys = [2]facts.NameKey{facts.KeyOf(s.AllNames[0]), facts.KeyOf(s.AllNames[len(s.AllNames)-1])}
	if installed := entry.Files.Installed; installed != nil {
		s.IsManual = installed.IsManual || installed.HiddenBy != ""
	}
	s.Seen = route.Seen(s.Description, config.DescriptionCut)
	s.SeenAt = config.Stages.Sift(platform, s.SeenAt)
	s.Actions = lists.Map(s.SeenAt, func(seen action.Sighting) uint32 { return n.actions.ID(seen.Action) })
	s.calls = callsOf(s.SeenAt)
	return s
}

// adopt merges the workers' tables into the index's, and renumbers the entries. It goes through the
// entries in order, so the numbers are the same on every run.
func (x *Index) adopt(readings []reading) {
	for i, read := range readings {
		own := read.by
		if own == nil {
			continue
		}
		if own.renumberActions == nil {
			own.renumberActions = x.Actions.Adopt(own.actions)
		}
		own.renumberActions(x.Entries[i].Actions)
		for word := len(own.inCatalog); word < read.words; word++ {
			own.inCatalog = append(own.inCatalog, x.Words.ID(own.words.String(uint32(word))))
		}
	}
	parallel.For(len(readings), func(i int) {
		if own, text := readings[i].by, &x.Texts[i]; own != nil {
			intern.Renumber(own.inCatalog, text.Name, text.Description, text.Body)
		}
	})
}
