package index

import (
	"fmt"
	"iter"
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

// Loaded holds what was read of one entry, and where its files are.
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
	// described and pastCut hold the possible entry names in the description: those that an agent
	// sees, and those beyond the length at which it cuts the description.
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

// A pool is a set of entries that are compared with each other. Each pool has its own index.
//
// The first pool has only the skills, so that commands and agents cannot change the catalog-wide
// counts on which a verdict about two skills depends. Each other pool has a set of competing
// kinds, such as skills and commands, and reports only the pairs that the first pool does not
// have.
func (x *Index) pools() []*Index {
	x.findCallees()
	hasKind := map[string]bool{}
	for i := range x.Entries {
		hasKind[x.Entries[i].Kind] = true
	}
	termOf := sync.OnceValue(func() []uint32 { return prose.TermsOf(x.Words) })
	pools := []*Index{x.only(termOf, func(e *Entry) bool { return e.Kind == corpus.Skill })}
	rivalsOf := map[string]string{}
	var order []string
	for _, kind := range x.Config.KindsRead() {
		rivalsOf[kind.Name] = kind.Rivals
		if kind.Name != corpus.Skill && hasKind[kind.Name] && !slices.Contains(order, kind.Rivals) {
			order = append(order, kind.Rivals)
		}
	}
	for _, rivals := range order {
		// An entry that was refused has no kind.
		pool := x.only(termOf, func(e *Entry) bool { return e.Kind != "" && rivalsOf[e.Kind] == rivals })
		pool.Pool = len(pools)
		if rivals != corpus.Skill {
			pool.Config.Whole = nil // It counts skills.
		}
		pools = append(pools, pool)
	}
	return pools
}

func (x *Index) only(termOf func() []uint32, isIn func(*Entry) bool) *Index {
	part := &Index{Config: x.Config, Words: x.Words, Actions: x.Actions, Meter: x.Meter, kindsByName: x.kindsByName, termOf: termOf}
	chosen := lists.Filter(lists.Range(len(x.Entries)), func(i int) bool { return isIn(&x.Entries[i]) })
	part.Entries, part.Texts = make([]Entry, len(chosen)), make([]prose.Text, len(chosen))
	parallel.For(len(chosen), func(i int) { part.Entries[i], part.Texts[i] = x.Entries[chosen[i]], x.Texts[chosen[i]] })
	part.resolveHandOffs()
	part.readShape()
	part.prepare()
	return part
}

// Owns reports whether findings about the given entries come from this pool. If the entries are all
// skills, their findings come only from the first pool, so that they are not reported twice.
func (x *Index) Owns(entries ...int) bool {
	return x.Pool == 0 || slices.ContainsFunc(entries, func(s int) bool { return x.Entries[s].Kind != corpus.Skill })
}

// Each yields every entry once, with the pool that owns it.
func Each(pools []*Index) iter.Seq2[*Index, int] {
	return func(yield func(*Index, int) bool) {
		for _, x := range pools {
			for s := range x.Entries {
				if x.Owns(s) && !yield(x, s) {
					return
				}
			}
		}
	}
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
	var ids []string
	// Try the agent's name for an entry, then its folder name, then its declared name. Stop at the
	// first that matches any entry.
	for _, hasName := range []func(*Entry) bool{
		func(e *Entry) bool { return e.Files.Installed != nil && e.Files.Installed.AnswersTo(nameOrPath) },
		func(e *Entry) bool { return e.FolderName == nameOrPath },
		func(e *Entry) bool { return e.Name == nameOrPath },
	} {
		for x, s := range Each(pools) {
			if e := &x.Entries[s]; hasName(e) {
				main, ids = e.Path, append(ids, e.ID)
			}
		}
		if ids != nil {
			break
		}
	}
	switch len(ids) {
	case 0:
		return "", fmt.Errorf("no skill was read that has the name or path %q", nameOrPath)
	case 1:
		return main, nil
	default:
		return "", fmt.Errorf("%d entries are named %q; give one's path: %s", len(ids), nameOrPath, strings.Join(ids, ", "))
	}
}
