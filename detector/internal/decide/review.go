// Package decide turns findings into what a maintainer does next.
//
// The gate cannot tell whether two skills in different words do one job, so it prepares that question
// for a reader, who may be a person or a model. A list of all entries (list.go) lets the reader
// suspect pairs. A queue holds the pairs that the gate suspects, and a card (review.go) holds what the
// reader needs to label one. Once pairs are labelled, a clean-up (cleanup.go) says which entries can
// go.
package decide

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/route"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/shape"
)

// A Run holds the index and the findings of one pool, which is a set of entries that are compared
// with each other.
type Run struct {
	rules.Pool
	Catalog  []*index.Entry    // all the catalog's entries, whichever pool they are in
	Findings []finding.Finding // the report's findings about this pool
}

// A Queue hands out the unlabelled pairs of a run for review, each only once. It is not safe for
// concurrent use.
type Queue struct {
	Run
	// forJudge is true if the reader is a model, which is not asked again about the pairs that a model
	// has labelled.
	forJudge bool
	comparer *likelihood.Comparer
	// isTaken has the pairs that are labelled or already handed out, except that those which a model
	// labelled distinct are in isJudgedDistinct. Both are keyed by group (an entry with its copies
	// and mirrors), so that a decision about two entries covers their copies too.
	isTaken, isJudgedDistinct map[index.GroupPair]bool
	isPairTaken               map[[2]int]bool
	templateLines             func() map[string]bool
}

// NewQueue returns a queue of the run's unlabelled pairs. forJudge says whether a model, and not a
// person, will review them.
func (r Run) NewQueue(forJudge bool) *Queue {
	q := &Queue{
		Run: r, forJudge: forJudge, comparer: r.Space.Comparer(), templateLines: sync.OnceValue(r.findTemplateLines),
		isTaken: map[index.GroupPair]bool{}, isJudgedDistinct: map[index.GroupPair]bool{}, isPairTaken: map[[2]int]bool{},
	}
	for _, d := range r.Decisions {
		if groups := r.Grouping().PairOf(d.A, d.B); d.ByJudge && d.Label == rules.Distinct {
			q.isJudgedDistinct[groups] = true
		} else {
			q.isTaken[groups] = true
			q.isPairTaken[[2]int{min(d.A, d.B), max(d.A, d.B)}] = true
		}
	}
	return q
}

// A Pending is a pair of entries that awaits review. Its Card, the summary shown to the reviewer, is
// made only on demand, since that reads both files again.
type Pending struct {
	Left, Right string
	Likelihood  float64

	queue   *Queue
	a, b    int
	finding finding.Finding // the reported finding about the pair, or the zero value if it was queued without one
}

// take marks the pair of entries a and b as handed out, and returns it in a slice of length one. It
// returns nil if the pair has a label or has already been handed out. f is the finding about the
// pair, and may be empty.
func (q *Queue) take(a, b int, f finding.Finding) []Pending {
	a, b = min(a, b), max(a, b)
	groups := q.Grouping().PairOf(a, b)
	// An error keeps blocking even if a model has labelled its pair "distinct", so such a pair is
	// still handed out to a person.
	isSettled := q.isJudgedDistinct[groups] && (q.forJudge || f.Level != corpus.Error)
	if isSettled || q.isPairTaken[[2]int{a, b}] || q.isTaken[groups] && groups.Low != groups.High {
		return nil
	}
	q.isTaken[groups], q.isPairTaken[[2]int{a, b}] = true, true
	pair, _ := q.comparer.Compare(a, b)
	return []Pending{{Left: q.Entries[a].ID, Right: q.Entries[b].ID, Likelihood: pair.Likelihood, queue: q, a: a, b: b, finding: f}}
}

// Asked returns the pair of entries a and b, which the reviewer has asked for by name. It returns nil
// if the pair has a label or has already been handed out.
func (q *Queue) Asked(a, b int) []Pending {
	f, _ := lists.Find(q.Findings, func(f finding.Finding) bool {
		return isQueued(f) && f.Has(q.Entries[a].Path) && f.Has(q.Entries[b].Path)
	})
	return q.take(a, b, f)
}

// isQueued reports whether the pairs in f should be reviewed. That is not so if f says only that
// entries share a part, such as a file, or if it is a note that summarises many pairs, such as those
// of two folders that mirror each other.
func isQueued(f finding.Finding) bool {
	return rules.Named(f.Rule).IsAboutPair && (f.Parts == nil || f.Level != corpus.Note)
}

// maxPaired limits the pairs queued for one finding: only its first maxPaired entries are used, each
// paired with the finding's leading entry.
const maxPaired = 12

// Suspected returns the unlabelled pairs from the run's findings, followed by those in neighbours,
// however low their likelihood is. Each element of neighbours has the main file of a new entry, and
// then that of one of the entries most like it.
func (q *Queue) Suspected(neighbours [][2]string) (pairs []Pending) {
	add := func(a, b int, f finding.Finding) {
		isMirror := q.AreMirrors(a, b) && q.Entries[a].Version == q.Entries[b].Version || q.MeasuredAs(a) != a || q.MeasuredAs(b) != b
		if a != b && q.Owns(a, b) && !q.IsAside(a, b) && !isMirror {
			pairs = append(pairs, q.take(a, b, f)...)
		}
	}
	for _, f := range q.Findings {
		if !isQueued(f) {
			continue
		}
		// Pair the others with a new entry if the finding has one. Members lists new entries first.
		first, _ := q.At(f.Members[0].Path)
		if !slices.Contains(f.Entries, first) {
			first = f.Entries[0]
		}
		for _, other := range f.Entries[:min(len(f.Entries), maxPaired)] {
			add(first, other, f)
		}
	}
	for _, pair := range neighbours {
		a, hasNewcomer := q.At(pair[0])
		if b, hasNear := q.At(pair[1]); hasNewcomer && hasNear && q.Owns(a) {
			add(a, b, finding.Finding{})
		}
	}
	return pairs
}

// A Card holds what a person or a model needs to decide whether two entries are duplicates.
type Card struct {
	Left       string  `json:"left"` // the path of a skill's folder, or of a command's or agent's file
	Right      string  `json:"right"`
	Likelihood float64 `json:"likelihood"`
	Skills     [2]Side `json:"skills"`
	// SharedText is the share of the shorter body that also occurs in the other. It is on the card
	// because descriptions alone do not show that one entry was copied from the other.
	SharedText    float64  `json:"shared_text"`
	SharedActions []string `json:"shared_actions"`
	HandOff       string   `json:"handoff"`           // which entry mentions the other: "", "left", "right" or "leftright" (both)
	Finding       string   `json:"finding,omitempty"` // the finding about the pair, if any, as "level rule: message"
	Evidence      []string `json:"evidence"`          // the evidence for Finding
	// Sketches holds a fingerprint of each entry's current text. A label about the pair stores them,
	// so that it can expire when an entry is rewritten.
	Sketches []string `json:"-"`
}

// A Side is one entry of a card.
type Side struct {
	Path        string     `json:"path"`
	Name        string     `json:"name"`
	Scope       string     `json:"scope"`
	Role        shape.Role `json:"role"`
	Description string     `json:"description"`
	Headings    []string   `json:"headings"`
	Opening     string     `json:"opening"`
	Words       int        `json:"words"`
}

// These limits keep a card to about 400 tokens.
const (
	maxItems         = 10 // the most headings, actions or pieces of evidence on a card
	itemRunes        = 100
	openingRunes     = 200
	descriptionRunes = 500
)

// Card reads the pair's files again, and returns its card. It is safe for concurrent use.
func (p Pending) Card() Card {
	x := p.queue.Index
	card := Card{
		Left: p.Left, Right: p.Right, Likelihood: p.Likelihood, Skills: [2]Side{p.queue.side(p.a), p.queue.side(p.b)},
		SharedText:    finding.Round(x.Shingles().Compare(p.a, p.b).Containment()),
		SharedActions: cutList(x.SharedActions(p.a, p.b)), HandOff: x.WhoNames(p.a, p.b), Evidence: cutList(p.finding.Texts()),
		Sketches: known.LabelFor(x, p.a, p.b).Sketches,
	}
	if f := p.finding; f.Rule != "" {
		card.Finding = fmt.Sprintf("%s %s: %s", f.Level, f.Rule, f.Message)
	}
	return card
}

func (q *Queue) side(s int) Side {
	var headings, opening []string
	for _, line := range q.proseLines(s) {
		switch title := strings.TrimLeft(line, "# "); {
		case q.templateLines()[line] || contentsLine.MatchString(line) || line[0] == '|':
		case line[0] == '#':
			headings = append(headings, title)
		case len(opening) < openingRunes:
			opening = append(opening, strings.Fields(line)...)
		}
	}
	e := &q.Entries[s]
	return Side{
		Path: e.Path, Name: e.Name, Scope: e.Scope, Role: e.Role, Description: cutDescription(e.Description),
		Headings: cutList(headings), Opening: rules.Cut(strings.Join(opening, " "), openingRunes), Words: len(q.Texts[s].Body),
	}
}

// contentsLine matches the heading of a table of contents, or an item that links to a place on the same page.
var contentsLine = regexp.MustCompile(`(?i)^#+ *(table of )?contents$|^([-*+]|\d+\.) +\**\[[^]]*\]\(#`)

// proseLines returns the lines in the body of entry s, without blank lines, fenced code blocks and
// their delimiters.
func (r Run) proseLines(s int) []string {
	source := r.mainFile(s)
	content, _ := corpus.Parse(source.Body, corpus.Warning)
	lines := strings.Split(content.Visible, "\n")
	for _, fence := range content.Fences {
		opening := fence.Line - 1 - source.Body.Line
		clear(lines[min(max(opening, 0), len(lines)):min(opening+fence.Lines+2, len(lines))])
	}
	return lists.Filter(lists.Map(lines, strings.TrimSpace), func(line string) bool { return line != "" })
}

// mainFile reads the main file of entry s again, without the entry's bundled files.
func (r Run) mainFile(s int) corpus.Source {
	source, _ := corpus.ReadEntry(corpus.Entry{Main: r.Entries[s].Files.Main}) // Any problems were reported on the first reading.
	return source
}

// findTemplateLines returns the lines, such as "## When to use", that are too common to say anything
// about an entry. It takes an evenly spaced sample of the catalog, and marks a line that occurs in at
// least three of the sampled entries and in at least a tenth of them.
func (r Run) findTemplateLines() map[string]bool {
	const sampleSize = 200
	groups := r.Grouping().Groups // Sample groups, so that an entry and its copies count once.
	sample := lists.Sample(groups, sampleSize)
	isTemplate := map[string]bool{}
	for line, holders := range lists.Counts(lists.FlatMap(sample, func(group []int) []string { return lists.Set(r.proseLines(group[0])) })) {
		isTemplate[line] = holders >= 3 && 10*holders >= len(sample)
	}
	return isTemplate
}

// cutDescription shortens a long description, but keeps clauses such as "Do not use for invoices".
// They usually come last, where they would be cut off.
func cutDescription(description string) string {
	cut := rules.Cut(description, descriptionRunes)
	_, declines := route.Clauses(description)
	declines = strings.TrimSpace(declines)
	if cut != description && !strings.Contains(cut, declines) {
		return cut + " " + rules.Cut(declines, descriptionRunes)
	}
	return cut
}

// cutList truncates a list, and adds an item that says how many were left out.
func cutList(items []string) []string {
	kept, more := lists.First(items, maxItems)
	kept = lists.Map(kept, func(item string) string { return rules.Cut(item, itemRunes) })
	if more > 0 {
		kept = append(kept, fmt.Sprintf("… and %d more", more))
	}
	return kept
}
