// Package decide turns findings into what a maintainer does next.
//
// The gate cannot tell whether two skills in different words do one job, so it prepares that question for a reader,
// who may be a person or a model. A list of all entries (list.go) lets the reader suspect pairs. A queue (review.go)
// holds the pairs that the gate suspects, and a card (card.go) holds what the reader needs to label one.
// Once pairs are labelled, a clean-up (cleanup.go) says which entries can go.
package decide

import (
	"slices"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// A Run is the index and the findings of one pool.
type Run struct {
	*index.Index
	Pools     []*index.Index // this pool's index and those of the other pools
	Space     *likelihood.Space
	Decisions []rules.Decision
	Findings  []finding.Finding // the findings that the report shows
}

// A Queue hands out the pairs of a run that have no label yet, each once. It is for one goroutine.
type Queue struct {
	Run
	// forJudge is true if the reader is a model, which is not asked again about the pairs that a model has labelled.
	forJudge bool
	comparer *likelihood.Comparer
	// Copies and mirrors count as one, so a label or a card for two entries stands for their two groups.
	isTaken, isJudgedDistinct map[index.GroupPair]bool
	isPairTaken               map[[2]int]bool
	templateLines             func() map[string]bool
}

// NewQueue returns a queue that has handed out nothing.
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

// A Pending is an undecided pair. Its card is only made on demand, since that reads both files again.
type Pending struct {
	Left, Right string
	Likelihood  float64

	queue   *Queue
	a, b    int
	finding finding.Finding // what the gate says of the pair; it may be empty
}

// take returns the pair as a list of one, or nil if it has a label or has already been handed out.
func (q *Queue) take(a, b int, f finding.Finding) []Pending {
	a, b = min(a, b), max(a, b)
	groups := q.Grouping().PairOf(a, b)
	// A model's "distinct" label does not clear an error, so that pair still needs a person's
	// decision.
	isSettled := q.isJudgedDistinct[groups] && (q.forJudge || f.Level != corpus.Error)
	if isSettled || q.isPairTaken[[2]int{a, b}] || q.isTaken[groups] && groups.Low != groups.High {
		return nil
	}
	q.isTaken[groups], q.isPairTaken[[2]int{a, b}] = true, true
	pair, _ := q.comparer.Compare(a, b)
	return []Pending{{Left: q.Entries[a].ID, Right: q.Entries[b].ID, Likelihood: pair.Likelihood, queue: q, a: a, b: b, finding: f}}
}

// Asked returns the pair of two entries that the reader has named, unless it is decided.
func (q *Queue) Asked(a, b int) []Pending {
	for _, f := range q.Findings {
		if isQueued(f) && f.Has(q.Entries[a].Path) && f.Has(q.Entries[b].Path) {
			return q.take(a, b, f)
		}
	}
	return q.take(a, b, finding.Finding{})
}

// isQueued reports whether a finding's pairs go to review. Findings about a shared part, and notes
// that summarise mirror trees or wrappers, do not.
func isQueued(f finding.Finding) bool {
	return rules.Named(f.Rule).IsAboutPair && (f.Parts == nil || f.Level != corpus.Note)
}

// maxPaired is how many members of one finding are paired with its first.
const maxPaired = 12

// Suspected returns the pairs of the gate's findings, and each newcomer with its nearest, however low those score.
func (q *Queue) Suspected(newcomers []ranking.Newcomer) (pairs []Pending) {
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
		first, _ := q.At(f.Members[0].Path) // the newcomer, if there is one
		if !slices.Contains(f.Entries, first) {
			first = f.Entries[0]
		}
		for _, other := range f.Entries[:min(len(f.Entries), maxPaired)] {
			add(first, other, f)
		}
	}
	for _, newcomer := range newcomers {
		for _, near := range newcomer.Nearest {
			a, hasNewcomer := q.At(newcomer.Path)
			if b, hasNear := q.At(near.Path); hasNewcomer && hasNear && q.Owns(a) {
				add(a, b, finding.Finding{})
			}
		}
	}
	return pairs
}
