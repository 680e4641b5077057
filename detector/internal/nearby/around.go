package nearby

import (
	"maps"
	"math"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/index"
)

// A Neighbourhood is the skills of a catalog that some newcomers are judged with.
type Neighbourhood struct {
	Skills []corpus.Entry
	// Whole has the counts of the catalog. It is nil if Skills is all of it.
	Whole index.Whole
}

// Around finds the neighbours of new skills. A new skill replaces any catalog skill at its path.
func Around(catalog Catalog, newcomers []corpus.Entry, newReader func() *Reader, config index.Config, limits Limits) Neighbourhood {
	var n Neighbourhood
	var ids []ID
	if catalog.Len() <= limits.Whole {
		ids = lists.Map(lists.Range(catalog.Len()), func(id int) ID { return ID(id) })
	} else {
		w := &whole{
			catalog: catalog, near: map[ID]bool{}, gone: map[ID]bool{}, terms: map[string]int{}, crowd: crowdOf(config), identity: config.IdentityPatterns(),
		}
		ids, n.Whole = w.search(newcomers, newReader(), config.PlatformPatterns(), limits), w
	}
	n.Skills = make([]corpus.Entry, len(ids))
	parallel.For(len(ids), func(i int) { n.Skills[i], _ = catalog.Load(ids[i]) }) // An excluded skill stays empty.
	n.Skills = slices.DeleteFunc(n.Skills, func(e corpus.Entry) bool { return e.Main.FS == nil })
	return n
}

// whole implements index.Whole for the catalog as it would be with the newcomers added.
type whole struct {
	catalog Catalog
	near    map[ID]bool // catalog skills that are neighbours of a new skill
	gone    map[ID]bool // the skills that newcomers replace
	// added and terms are the changes to the catalog's counts: what the newcomers add, minus what
	// the replaced skills had.
	added    int
	terms    map[string]int
	crowd    int
	identity action.Patterns
}

// search returns the neighbours of newcomers. It first adds all newcomers to the counts, so that
// their order does not matter.
func (w *whole) search(newcomers []corpus.Entry, reader *Reader, platform action.Patterns, limits Limits) []ID {
	var searches []search
	for _, newcomer := range newcomers {
		f := reader.Read(newcomer)
		if f.Facts == nil {
			continue
		}
		searches = append(searches, search{whole: w, facts: f, limits: limits})
		if newcomer.Kind != corpus.Skill {
			continue
		}
		w.count(f, 1)
		for _, id := range w.catalog.Holders(nameKeys(f)[0], limits.Copies) {
			if old, isRead := w.catalog.Load(id); isRead && old.Main.Path == newcomer.Main.Path {
				w.gone[id] = true
				w.count(reader.Read(old), -1)
			}
		}
	}
	for _, s := range searches {
		s.byText()
		s.byActions(platform)
		s.byWording()
	}
	w.addTrees(searches)
	return slices.Sorted(maps.Keys(w.near))
}

func (w *whole) count(f Keyed, times int) {
	w.added += times
	for _, term := range f.Terms() {
		w.terms[term] += times
	}
}

// crowdOf returns the number of skills with an action from which it is assumed to be common without
// loading them. A smaller number might be a few skills with many copies, so those are loaded.
func crowdOf(config index.Config) int {
	const copiesEach = 8
	if config.MaxSpread == 0 {
		return math.MaxInt32
	}
	return copiesEach*config.MaxSpread + 1
}

func (w *whole) Holders(key Key, most int) []ID {
	ids := slices.DeleteFunc(w.catalog.Holders(key, most+len(w.gone)), func(id ID) bool { return w.gone[id] })
	return ids[:min(len(ids), most)]
}

func (w *whole) Len() int { return w.catalog.Len() + w.added }

func (w *whole) TermHolders(term string) int { return w.catalog.Count(term) + w.terms[term] }

func (w *whole) IsName(name facts.NameKey) bool {
	return len(w.Holders(keyOf(mentionKind, uint64(name)), 1)) > 0
}

func (w *whole) UnseenHolders(action string) int {
	holders := w.Holders(textKey(actionKind, action), w.crowd)
	if len(holders) >= w.crowd {
		return math.MaxInt16
	}
	return lists.Count(holders, func(id ID) bool { return !w.near[id] })
}
