package index

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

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

// An Entry is what is kept of a skill, a command or an agent, besides its prose.
type Entry struct {
	shape.Shape
	// The embedded Facts differ from the extracted ones in three ways. Text is empty, because it
	// has moved to Index.Texts. SeenAt omits the everyday actions that Settings.PlatformPatterns
	// matches. IsManual is also true if the agent loads another entry in place of this one.
	facts.Facts

	Kind        string
	ID          string   // the path of a skill's folder, or of a command's or agent's file; labels name entries by it
	AllNames    []string // its folder's name and, if it differs, the name in its front matter
	Path        string   // the path of its main file
	IsCandidate bool
	Files       corpus.Entry
	Seen        string   // the description, cut to the length that an agent sees
	Actions     []uint32 // the ID in Index.Actions of each action (such as a command that it runs) in Facts.SeenAt
	HandOffs    []string // the names of the other skills that it mentions, in lower case and sorted

	calls   []call
	callees shape.Calls
	keys    [2]facts.NameKey // case-insensitive hashes of AllNames; both are the same if it has one name
	named   []facts.NameKey  // case-insensitive hashes of HandOffs, sorted
}

// IsPickable reports whether an agent could pick the entry for a request.
func (e *Entry) IsPickable() bool { return !e.IsManual && e.Role != shape.SetAside }

// A numbering assigns integer IDs to the words that one goroutine of Build reads. Each goroutine has
// its own, so that they need no lock.
type numbering struct {
	words     *intern.Strings
	inCatalog []uint32 // maps an ID in words to the same word's ID in Index.Words; Index.adopt sets it
}

// A reading records which numbering gave IDs to an entry's words, and how many distinct words that
// numbering held once the entry was read.
type reading struct {
	by    *numbering // nil if the entry was skipped or could not be read
	words int
}

// Build reads and indexes files in parallel, and returns one index for each pool, a set of entries
// that are compared with each other. isCandidate is keyed by the path of an entry's main file.
//
// newReader is called once for each worker, with that worker's word table. It returns a function
// that extracts the facts of files[i], or returns nil if that entry must be left out. Build
// modifies those facts.
func Build(config Config, files []corpus.Entry, isCandidate map[string]bool, newReader func(words *intern.Strings) func(i int) *facts.Facts) []*Index {
	x := &Index{Config: config, Words: intern.NewStrings(), Actions: intern.NewStrings(), Meter: &join.Meter{}}
	x.Entries, x.Texts = make([]Entry, len(files)), make([]prose.Text, len(files))
	readings, platform := make([]reading, len(files)), config.PlatformPatterns()
	parallel.Workers(len(files), func() func(int) {
		own := &numbering{words: intern.NewStrings()}
		read := newReader(own.words)
		return func(i int) {
			if found := read(i); found != nil {
				x.Entries[i], x.Texts[i] = newEntry(files[i], found, &config, platform), found.Text
				x.Entries[i].IsCandidate = isCandidate[files[i].Main.Path]
				readings[i] = reading{own, own.words.Len()}
			}
		}
	})
	x.adopt(readings)
	return x.pools()
}

// newEntry builds an Entry from its files and from found, the facts extracted from them. It drops the
// actions that platform matches, and leaves the field Actions for Index.adopt to set.
func newEntry(files corpus.Entry, found *facts.Facts, config *Config, platform action.Patterns) Entry {
	s := Entry{Facts: *found, Files: files, Kind: files.Kind, Path: files.Main.Path, ID: corpus.IDOf(files.Main.Path), AllNames: found.Names()}
	s.Text = prose.Text{}
	s.keys = [2]facts.NameKey{facts.KeyOf(s.AllNames[0]), facts.KeyOf(s.AllNames[len(s.AllNames)-1])}
	if installed := files.Installed; installed != nil {
		s.IsManual = installed.IsManual || installed.HiddenBy != ""
	}
	s.Seen = route.Seen(s.Description, config.DescriptionCut)
	s.SeenAt = config.Stages.Sift(platform, s.SeenAt)
	s.calls = callsOf(s.SeenAt)
	return s
}

// adopt merges the workers' word tables into x.Words, renumbers the entries' words to match, and
// numbers their actions. It goes through the entries in order, so the numbers are the same on every
// run.
func (x *Index) adopt(readings []reading) {
	for i, read := range readings {
		own := read.by
		if own == nil {
			continue
		}
		x.Entries[i].Actions = lists.Map(x.Entries[i].SeenAt, func(seen action.Sighting) uint32 { return x.Actions.ID(seen.Action) })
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

// pools splits x into one index for each pool, a set of entries that are compared with each other.
//
// The first pool has only the skills, so that commands and agents cannot change the catalog-wide
// counts on which a verdict about two skills depends. Each other pool has kinds of entry that
// compete for the same requests, such as skills and commands, and reports only the pairs that the
// first pool does not have.
func (x *Index) pools() []*Index {
	x.findCallees()
	termOf := sync.OnceValue(func() []uint32 { return prose.TermsOf(x.Words) })
	pools := []*Index{x.only(termOf, []string{corpus.Skill})}
	for _, rivals := range lists.GroupBy(x.Config.KindsRead(), func(kind corpus.Kind) string { return kind.Rivals }) {
		kinds := lists.Map(rivals, func(kind corpus.Kind) string { return kind.Name })
		if !slices.ContainsFunc(x.Entries, func(e Entry) bool { return e.Kind != corpus.Skill && slices.Contains(kinds, e.Kind) }) {
			continue
		}
		pool := x.only(termOf, kinds)
		pool.Number = len(pools)
		if rivals[0].Rivals != corpus.Skill {
			// Whole supplies counts over all the skills of a stored catalog. They do not apply to
			// this pool, which has no skills.
			pool.Config.Whole = nil
		}
		pools = append(pools, pool)
	}
	return pools
}

// only returns a new index of the entries whose kind is in kinds. An entry that could not be read
// has an empty kind, so it is always left out.
func (x *Index) only(termOf func() []uint32, kinds []string) *Index {
	part := &Index{Config: x.Config, Words: x.Words, Actions: x.Actions, Meter: x.Meter, kindsByName: x.kindsByName, termOf: termOf}
	chosen := x.Where(func(e *Entry) bool { return slices.Contains(kinds, e.Kind) })
	part.Entries = parallel.Map(chosen, func(s int) Entry { return x.Entries[s] })
	part.Texts = lists.Map(chosen, func(s int) prose.Text { return x.Texts[s] })
	part.resolveHandOffs()
	part.readShape()
	part.prepare()
	return part
}

// Where returns the positions of the entries for which keep is true.
func (x *Index) Where(keep func(*Entry) bool) []int {
	return lists.Where(len(x.Entries), func(s int) bool { return keep(&x.Entries[s]) })
}

// Owns reports whether x is the index that reports findings about entries. A skill can be in
// several indexes, so findings only about skills are left to the first, to avoid reporting them
// twice.
func (x *Index) Owns(entries ...int) bool {
	return x.Number == 0 || slices.ContainsFunc(entries, func(s int) bool { return x.Entries[s].Kind != corpus.Skill })
}

// Each returns every entry in pools once. A skill that is in several of them is taken from the
// first.
func Each(pools []*Index) []*Entry {
	entries := make([]*Entry, 0, lists.Sum(pools, func(x *Index) int { return len(x.Entries) }))
	for _, x := range pools {
		for s := range x.Entries {
			if x.Owns(s) {
				entries = append(entries, &x.Entries[s])
			}
		}
	}
	return entries
}

// Counted returns the number and kind of entries as text, such as "3 agents".
func (x *Index) Counted(entries []int) string {
	for _, kind := range x.Config.KindsRead() {
		if lists.All(entries, func(s int) bool { return x.Entries[s].Kind == kind.Name }) {
			return fmt.Sprint(len(entries), " ", kind.Plural)
		}
	}
	return fmt.Sprint(len(entries), " entries")
}

// Find returns the main file of the entry with the given path or name. A name must be unambiguous.
func Find(pools []*Index, nameOrPath string) (main string, err error) {
	for _, x := range pools {
		if s, exists := x.WithID(corpus.IDOf(path.Clean(nameOrPath))); exists {
			return x.Entries[s].Path, nil
		}
	}
	entries := Each(pools)
	// Try the agent's name for an entry, then its folder name, then its declared name. Stop at the
	// first that matches any entry.
	for _, hasName := range []func(*Entry) bool{
		func(e *Entry) bool { return e.Files.Installed != nil && e.Files.Installed.AnswersTo(nameOrPath) },
		func(e *Entry) bool { return e.FolderName == nameOrPath },
		func(e *Entry) bool { return e.Name == nameOrPath },
	} {
		if named := lists.Filter(entries, hasName); len(named) == 1 {
			return named[0].Path, nil
		} else if len(named) > 1 {
			ids := lists.Map(named, func(e *Entry) string { return e.ID })
			return "", fmt.Errorf("%d entries are named %q; give one's path: %s", len(ids), nameOrPath, strings.Join(ids, ", "))
		}
	}
	return "", fmt.Errorf("no skill was read that has the name or path %q", nameOrPath)
}
