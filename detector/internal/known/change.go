package known

import (
	"maps"
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
)

// A Change is the entries and scenarios that a run is asked about: the candidates, or else what was added
// or edited since a snapshot. It is the one definition of "new".
type Change struct {
	// Newcomers are the entries that were added.
	Newcomers []int
	isAdded   map[place]bool // true if added, and false if edited
}

type place struct {
	path string
	line int // of a scenario
}

// Candidates returns the change that would add an index's candidates. One that is present already changes nothing.
func Candidates(x *index.Index) *Change {
	c := &Change{Newcomers: x.Candidates(), isAdded: map[place]bool{}}
	for _, s := range c.Newcomers {
		if !x.IsPresent(s) {
			c.isAdded[place{path: x.Entries[s].Path}] = true
		}
	}
	for _, p := range x.Prints {
		if p.IsCandidate {
			c.isAdded[place{p.Path, p.Line}] = true
		}
	}
	return c
}

// ChangeTo compares a later state. An entry that was only moved is untouched, and one that was renamed is edited.
func (s *Snapshot) ChangeTo(x *index.Index) *Change {
	c, gone := &Change{isAdded: map[place]bool{}}, map[uint64][]version{}
	for _, path := range slices.Sorted(maps.Keys(s.skills)) {
		if _, exists := x.At(path); !exists {
			was := s.skills[path]
			gone[was.digest] = append(gone[was.digest], was)
		}
	}
	for i := range x.Entries {
		now, at := versionOf(&x.Entries[i]), place{path: x.Entries[i].Path}
		was, existed := s.skills[at.path]
		if sources := gone[now.digest]; !existed && len(sources) > 0 {
			from := max(0, slices.Index(sources, now))
			was, existed = sources[from], true
			gone[now.digest] = slices.Delete(sources, from, from+1)
		}
		if !existed {
			c.Newcomers = append(c.Newcomers, i)
		}
		if was != now {
			c.isAdded[at] = !existed
		}
	}
	unseen := maps.Clone(s.scenarios)
	for _, p := range x.Prints {
		key := scenarioOf(p)
		unseen[key]--
		if unseen[key] < 0 {
			c.isAdded[place{p.Path, p.Line}] = true
		}
	}
	return c
}

// Mark says of each member whether it was added or edited, and puts those first.
func (c *Change) Mark(findings []finding.Finding) {
	for _, f := range findings {
		for i, m := range f.Members {
			isAdded, isChanged := c.isAdded[place{m.Path, m.ScenarioLine}]
			f.Members[i].New, f.Members[i].Edited = isAdded, isChanged && !isAdded
		}
		finding.NewFirst(f.Members)
	}
}
