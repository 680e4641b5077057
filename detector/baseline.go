package detector

import (
	"cmp"
	"context"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
)

// A Baseline is findings that are known, and no longer reported.
type Baseline struct {
	Entries []Entry

	// For a snapshot only.
	isSnapshot bool
	warnings   map[corpus.Problem]bool // without their lines
}

// An Entry is one known finding. It has no line numbers, so lines can move.
type Entry struct {
	Rule Rule `json:"rule"`
	// Level is the finding's without Advisory and Strict. One that has become worse is new.
	Level corpus.Level `json:"level"`
	// Content is a digest of what the members have in common, where the rule has such a thing.
	Content string        `json:"content,omitempty"`
	Members []EntryMember `json:"members"`
}

// An EntryMember is known by its path, and after a rename by a sketch of its body.
type EntryMember struct {
	Path   string `json:"path"`
	Sketch string `json:"sketch,omitempty"`
}

// Baseline returns the report's findings as known, in an order that depends on nothing but them.
func (r Report) Baseline() Baseline {
	entries := make([]Entry, len(r.Findings))
	for i, f := range r.Findings {
		entries[i] = f.entry()
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		byPath := slices.CompareFunc(a.Members, b.Members, func(x, y EntryMember) int { return cmp.Compare(x.Path, y.Path) })
		return cmp.Or(a.Rule.order()-b.Rule.order(), byPath, cmp.Compare(a.Content, b.Content))
	})
	return Baseline{Entries: entries}
}

// Snapshot returns the findings of an earlier state of a catalog. Nobody keeps
// it up, so an entry that matches nothing is not stale. It also knows that
// state's warnings about files, though a file that cannot be judged is never excused.
func (g Gate) Snapshot(ctx context.Context, earlier Input) (Baseline, error) {
	index, err := g.index(ctx, earlier, readEverything)
	if err != nil {
		return Baseline{}, err
	}
	// With room to spare, a similar pair does not become new by moving up the ranking.
	baseline := index.reportWith(10 * maxSimilar).Baseline()
	baseline.isSnapshot, baseline.warnings = true, map[corpus.Problem]bool{}
	for _, problem := range index.problems {
		problem.Line = 0
		baseline.warnings[problem] = problem.Level == corpus.Warning
	}
	return baseline, nil
}

func (m Member) stored() EntryMember {
	if m.sketch == nil {
		return EntryMember{Path: m.Path}
	}
	return EntryMember{m.Path, m.sketch()}
}

func (f Finding) entry() Entry {
	entry := Entry{Rule: f.Rule, Level: f.standing, Content: f.content}
	for _, member := range f.Members {
		entry.Members = append(entry.Members, member.stored())
	}
	return entry
}

// covers reports whether every member of the finding is one of the entry's,
// perhaps renamed. exists says whether the catalog still has a file.
func (e Entry) covers(f Finding, exists func(path string) bool) bool {
	sameContent := e.Content == f.content
	if e.Rule != f.Rule || f.standing.Compare(e.Level) < 0 || f.Rule.isAboutContent() && !sameContent {
		return false
	}
	atPath := map[string]int{}
	var gone []string // sketches
	for _, member := range e.Members {
		if exists(member.Path) {
			atPath[member.Path]++
		} else {
			gone = append(gone, member.Sketch)
		}
	}
	for _, member := range f.Members {
		if atPath[member.Path]--; atPath[member.Path] >= 0 {
			continue
		}
		// A rename often comes with an edit, to the title at least.
		sketch := member.stored().Sketch
		was := slices.Index(gone, sketch)
		if was < 0 && sameContent {
			was = slices.IndexFunc(gone, func(old string) bool { return areAlike(old, sketch) })
		}
		if was < 0 {
			return false
		}
		gone = slices.Delete(gone, was, was+1)
	}
	return true
}
