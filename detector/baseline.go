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

// An EntryMember is known by its path, and after a rename by the digest of its body.
type EntryMember struct {
	Path   string `json:"path"`
	Digest string `json:"digest,omitempty"`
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

func (f Finding) entry() Entry {
	entry := Entry{Rule: f.Rule, Level: f.standing, Content: f.content}
	for _, member := range f.Members {
		entry.Members = append(entry.Members, EntryMember{member.Path, member.digest})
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
	atPath, renamable, gone := map[string]int{}, map[string]int{}, 0
	for _, member := range e.Members {
		if exists(member.Path) {
			atPath[member.Path]++
		} else {
			renamable[member.Digest]++
			gone++
		}
	}
	strangers := 0
	for _, member := range f.Members {
		switch {
		case atPath[member.Path] > 0:
			atPath[member.Path]--
		case renamable[member.digest] > 0:
			renamable[member.digest]--
			gone--
		default:
			strangers++
		}
	}
	// One that was renamed and edited too may take the place of one that is gone, if the rest is as it was.
	return strangers == 0 || strangers <= gone && strangers < len(f.Members) && sameContent
}

// withoutKnown takes the known findings out of the report, and returns the entries that match none of all.
func (c *catalog) withoutKnown(report *Report, all []Finding, baseline Baseline) (stale []Entry) {
	present := map[string]bool{}
	for i := range c.skills {
		present[c.skills[i].path] = true
	}
	for _, s := range c.prints {
		present[s.Path] = true
	}
	exists := func(path string) bool { return present[path] }

	entriesBy := map[string][]int{}
	for i, entry := range baseline.Entries {
		for _, key := range entry.keys() {
			entriesBy[key] = append(entriesBy[key], i)
		}
	}
	used, known := make([]bool, len(baseline.Entries)), map[string]bool{}
	for _, f := range all {
		tried := map[int]bool{}
		for _, key := range f.entry().keys() {
			for _, i := range entriesBy[key] {
				if !tried[i] && c.gate.Stages.Knows(baseline.Entries[i], f, exists) {
					used[i], known[f.ID] = true, true
				}
				tried[i] = true
			}
		}
	}
	before := len(report.Findings)
	report.Findings = slices.DeleteFunc(report.Findings, func(f Finding) bool { return known[f.ID] })
	report.Known += before - len(report.Findings)
	report.Problems = slices.DeleteFunc(slices.Clone(report.Problems), func(problem corpus.Problem) bool {
		problem.Line = 0
		return baseline.warnings[problem]
	})
	for i, entry := range baseline.Entries {
		if !used[i] && !baseline.isSnapshot && len(c.input.Candidates) == 0 {
			stale = append(stale, entry)
		}
	}
	return stale
}

// keys are what an entry has in common with any finding that it covers.
func (e Entry) keys() []string {
	if e.Rule.isAboutContent() {
		return []string{e.Content}
	}
	var keys []string
	for _, member := range e.Members {
		keys = append(keys, member.Path, member.Digest)
	}
	return keys
}
