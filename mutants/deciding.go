package mutants

import (
	"encoding/json"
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

func loseFirstPosting(s *detector.Stages, reached func()) {
	next := s.Holders
	s.Holders = func(source detector.Source, key detector.Key, most int) []uint32 {
		reached()
		holders := next(source, key, most)
		return holders[min(1, len(holders)):]
	}
}

// keepStaleEntries serves each path's facts from a cache that no update clears.
func keepStaleEntries(s *detector.Stages, reached func()) {
	next := s.Load
	var cache sync.Map
	s.Load = func(source detector.Source, skill uint32) (detector.Loaded, error) {
		reached()
		entry, err := next(source, skill)
		if err != nil || entry.Facts == nil {
			return entry, err
		}
		// An index takes over the facts that it is given, so the cache keeps them spelt out.
		saved, _ := json.Marshal(entry.Facts)
		first, _ := cache.LoadOrStore(entry.Files.Main.Path, saved)
		entry.Facts = nil
		err = json.Unmarshal(first.([]byte), &entry.Facts)
		return entry, err
	}
}
