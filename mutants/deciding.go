package mutants

import (
	"slices"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// Faults in labels, levels and the look-up of neighbours.

func onLabel(damage func(*detector.Label)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Resolve
		s.Resolve = func(x *detector.Index, labels []detector.Label) detector.Resolution {
			labels = slices.Clone(labels)
			for i := range labels {
				reached()
				damage(&labels[i])
			}
			return next(x, labels)
		}
	}
}

func readLabelAs(from, to string) Fault {
	return onLabel(func(label *detector.Label) {
		if label.Label == from {
			label.Label = to
		}
	})
}

var (
	trustJudges = onLabel(func(label *detector.Label) { label.By = "" })
	neverLapse  = onLabel(func(label *detector.Label) { label.Saw = nil })
)

func droppingLevels(isDropped func(corpus.Level) bool) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.LevelOf
		s.LevelOf = func(policy detector.Policy, rule detector.Rule) corpus.Level {
			reached()
			if isDropped(policy.Levels[rule]) {
				policy.Levels = nil
			}
			return next(policy, rule)
		}
	}
}

var (
	neverRaise = droppingLevels(func(level corpus.Level) bool { return level == corpus.Error })
	neverOff   = droppingLevels(func(level corpus.Level) bool { return level == detector.Off })
)

// faultyCatalog is a catalog with one of its answers wrapped.
type faultyCatalog struct {
	detector.Catalog
	holders func([]uint32) []uint32
	entry   func(corpus.Entry) corpus.Entry
}

func (c faultyCatalog) Holders(key detector.Key, most int) []uint32 {
	return c.holders(c.Catalog.Holders(key, most))
}

func (c faultyCatalog) Load(id uint32) (corpus.Entry, bool) {
	entry, isRead := c.Catalog.Load(id)
	return c.entry(entry), isRead
}

func onCatalog(holders func([]uint32) []uint32, entry func(corpus.Entry) corpus.Entry) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Catalog
		s.Catalog = func(catalog detector.Catalog) detector.Catalog {
			reached()
			return faultyCatalog{next(catalog), holders, entry}
		}
	}
}

func same[T any](value T) T { return value }

var loseFirstPosting = onCatalog(func(holders []uint32) []uint32 { return holders[min(1, len(holders)):] }, same)

// keepStaleEntries serves each path's files from a cache that no update clears.
func keepStaleEntries(s *detector.Stages, reached func()) {
	var cache sync.Map
	onCatalog(same, func(entry corpus.Entry) corpus.Entry {
		first, _ := cache.LoadOrStore(entry.Main.Path, entry)
		return first.(corpus.Entry)
	})(s, reached)
}
