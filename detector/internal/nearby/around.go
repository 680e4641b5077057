// Package nearby finds, in a catalog that is not loaded, the skills that can
// bear on a newcomer. The real rules then run on that neighbourhood.
package nearby

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// An ID is a skill of a source.
type ID = uint32

// A Source is a catalog's records, in memory or stored. It is safe for concurrent use.
type Source interface {
	Skills() int
	All() []ID
	// Holders returns up to so many of the skills that have a key.
	Holders(key Key, most int) []ID
	// Count is the number of skills that have a term.
	Count(term string) int
	// Load returns an entry with no facts for a skill that the settings leave out.
	Load(ID) (index.Loaded, error)
}

// Limits bound a neighbourhood.
type Limits struct {
	Whole   int // a catalog of so many skills or fewer is loaded whole
	Copies  int // skills with most of the newcomer's text, and namesakes
	Sharers int // skills with less of it
	Close   int // skills that are close in wording
}

// The limits for a verdict, and for one of the hundreds of plants that measure reach.
var (
	Thorough = Limits{Whole: 1000, Copies: 1000, Sharers: 120, Close: 120}
	Quick    = Limits{Copies: 4, Sharers: 4, Close: 2}
)

// Around indexes some newcomers, which it takes over, with their neighbours.
func Around(ctx context.Context, source Source, newcomers []index.Loaded, config index.Config, limits Limits) (*index.Index, error) {
	source, err := withoutReplaced(ctx, source, newcomers, limits.Copies)
	if err != nil {
		return nil, err
	}
	near := map[ID]bool{}
	if source.Skills() <= limits.Whole {
		for _, id := range source.All() {
			near[id] = true
		}
	} else {
		w := &whole{Source: source, newcomers: len(newcomers), own: map[string]int{}, crowd: crowdOf(config), identity: config.Identity}
		for _, newcomer := range newcomers {
			s := search{whole: w, facts: newcomer.Facts, near: near, limits: limits}
			s.byText()
			s.byActions(config.Platform)
			s.byWording()
			for _, term := range TermsOf(newcomer.Facts) {
				w.own[term]++
			}
		}
		config.Whole = w
	}
	entries, err := loadAll(ctx, source, slices.Sorted(maps.Keys(near)))
	if err != nil {
		return nil, err
	}
	// A newcomer replaces the skill at its path, even one among too many namesakes to be found before.
	entries = slices.Concat(newcomers, slices.DeleteFunc(entries, func(e index.Loaded) bool { return e.Facts == nil }))
	slices.SortStableFunc(entries, func(a, b index.Loaded) int { return cmp.Compare(a.Files.Main.Path, b.Files.Main.Path) })
	entries = slices.CompactFunc(entries, func(a, b index.Loaded) bool { return a.Files.Main.Path == b.Files.Main.Path })
	config.Names = nil
	return index.Build(config, len(entries), func(*intern.Strings) func(int) index.Loaded {
		return func(i int) index.Loaded { return entries[i] }
	}), nil
}

func loadAll(ctx context.Context, source Source, ids []ID) ([]index.Loaded, error) {
	entries := make([]index.Loaded, len(ids))
	return entries, parallel.Try(ctx, len(ids), func(i int) (err error) {
		entries[i], err = source.Load(ids[i])
		return err
	})
}

// crowdOf is the number of holders from which an action is taken to be common
// unseen. Fewer might be a few skills with many copies, so they are loaded.
func crowdOf(config index.Config) int {
	const copiesEach = 8
	if config.MaxSpread == 0 {
		return math.MaxInt32
	}
	return copiesEach*config.MaxSpread + 1
}

// whole gives the neighbourhood the counts of the catalog, newcomers included.
type whole struct {
	Source
	newcomers int
	own       map[string]int
	crowd     int
	identity  action.Patterns
	counts    sync.Map
}

func (w *whole) Skills() int { return w.Source.Skills() + w.newcomers }

func (w *whole) TermHolders(term string) int {
	count, isKnown := w.counts.Load(term)
	if !isKnown {
		count, _ = w.counts.LoadOrStore(term, w.Count(term))
	}
	return count.(int) + w.own[term]
}

func (w *whole) IsName(name facts.NameKey) bool {
	return len(w.Holders(keyOf(mentionKind, uint64(name)), 1)) > 0
}

func (w *whole) IsCrowded(action string) bool {
	return len(w.Holders(textKey(actionKind, action), w.crowd)) >= w.crowd
}

// Asking returns a source whose two questions go through the stages given.
func Asking(source Source, holders func(Source, Key, int) []ID, load func(Source, ID) (index.Loaded, error)) Source {
	return staged{source, holders, load}
}

type staged struct {
	Source
	holders func(Source, Key, int) []ID
	load    func(Source, ID) (index.Loaded, error)
}

func (s staged) Holders(key Key, most int) []ID { return s.holders(s.Source, key, most) }

func (s staged) Load(id ID) (index.Loaded, error) { return s.load(s.Source, id) }
