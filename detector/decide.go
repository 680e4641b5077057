package detector

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/index"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/decide"
)

type (
	// A Card is all that a person or a model needs to label a pair.
	Card = decide.Card
	// Pending is a pair that nobody has decided.
	Pending = decide.Pending
	// A ListedEntry is one line of a Page.
	ListedEntry = decide.Listed
	// A Page is a part of the list of all entries, in which a reader looks for pairs that do one job.
	Page = decide.Page
	// Advice is the result of a clean-up: what can be dropped, what should be generated from one
	// source, and what needs a decision first.
	Advice = decide.Advice
	// A CleanupGroup is a skill to keep, and those that it makes redundant.
	CleanupGroup = decide.Group
	// A Step is a command or a setting that unloads installed entries.
	Step = decide.Step
	// A Drop is a skill that can go.
	Drop = decide.Drop
)

// A Query says which undecided pairs a reader wants.
type Query struct {
	// Asked are pairs that the reader has named, each entry by name or path. They come first, in their order.
	Asked [][2]string
	// Suspected is how many pairs found by the gate follow those, the likeliest first. Use All for
	// no limit.
	Suspected int
	// ForJudge is true if the reader is a model. It is not given the pairs that a model has answered.
	ForJudge bool
}

// All is the value of Query.Suspected that sets no limit.
const All = math.MaxInt

// Review returns the undecided pairs that query selects, and the number of further
// suspected pairs. The error lists every asked pair that does not name two comparable entries.
func (runs Runs) Review(query Query) (pairs []Pending, more int, err error) {
	queues := map[*Index]*decide.Queue{}
	var asked, suspected []decide.Pending
	for _, run := range runs {
		for _, pool := range run.Index.pools {
			queues[pool] = pool.deciding(run.Report).NewQueue(query.ForJudge)
		}
	}
	for i, pair := range query.Asked {
		if pool, at, failure := runs.With(pair[0], pair[1]).locate(pair[0], pair[1]); failure != nil {
			err = errors.Join(err, fmt.Errorf("pair %d: %w", i+1, failure))
		} else {
			asked = append(asked, queues[pool].Asked(at[0], at[1])...)
		}
	}
	for _, run := range runs {
		for _, pool := range run.Index.pools {
			suspected = append(suspected, queues[pool].Suspected(run.Report.Newcomers)...)
		}
	}
	// Several agents may load one pair.
	ids := func(pair Pending) [2]string { return [2]string{pair.Left, pair.Right} }
	suspected = lists.UniqueBy(slices.Concat(asked, suspected), ids)[len(lists.UniqueBy(asked, ids)):]
	slices.SortStableFunc(suspected, func(a, b decide.Pending) int { return cmp.Compare(b.Likelihood, a.Likelihood) })
	taken := min(len(suspected), query.Suspected)
	return slices.Concat(asked, suspected[:taken]), len(suspected) - taken, err
}

// Cards returns the card of each pair.
func Cards(pairs []Pending) []Card {
	cards := make([]Card, len(pairs))
	parallel.For(len(cards), func(i int) { cards[i] = pairs[i].Card() })
	return cards
}

// Pages lists every source of the catalogs. If the reports are about a change, it gives one page to each newcomer instead.
// A page holds only kinds of entry that compete with each other.
func (runs Runs) Pages() []Page {
	pages := []Page{}
	for _, run := range runs {
		for _, pool := range run.Index.widestPools() {
			if run.Report.Newcomers == nil {
				pages = append(pages, pool.deciding(run.Report).Pages()...)
				continue
			}
			var newcomers []int
			for _, newcomer := range run.Report.Newcomers {
				if s, exists := pool.index.At(newcomer.Path); exists {
					newcomers = append(newcomers, s)
				}
			}
			pages = append(pages, pool.deciding(run.Report).PagesAround(newcomers)...)
		}
	}
	return pages
}

// widestPools returns pools that hold each entry once. The first pool is left out if another has its skills, together with commands.
func (x *Index) widestPools() []*Index {
	for _, pool := range x.pools[1:] {
		if slices.ContainsFunc(pool.index.Entries, func(e index.Entry) bool { return e.Kind == corpus.Skill }) {
			return x.pools[1:]
		}
	}
	return x.pools
}

// Cleanup says which entries can be dropped. isKept reports whether the user wants to keep the
// entry with a given main file; it may be nil.
func (runs Runs) Cleanup(isKept func(main string) bool) Advice {
	if isKept == nil {
		isKept = func(string) bool { return false }
	}
	byAgent := lists.Map(runs, func(run Run) []decide.Run {
		return lists.Map(run.Index.pools, func(pool *Index) decide.Run { return pool.deciding(run.Report) })
	})
	if len(runs) > 0 && runs[0].Agent != "" {
		if runs[0].Report.Newcomers != nil {
			return decide.Join(nil) // A candidate is not installed, so there is no step for it.
		}
		return decide.CleanUpInstalled(byAgent, isKept)
	}
	return decide.Join(lists.Map(slices.Concat(byAgent...), func(run decide.Run) Advice { return run.Cleanup(isKept) }))
}

func (x *Index) deciding(report Report) decide.Run {
	findings := lists.Filter(report.Findings, func(f Finding) bool { return f.Pool == x.index.Pool })
	return decide.Run{Index: x.index, Pools: x.read.Pools, Space: x.space, Decisions: x.resolution.Decisions, Findings: findings}
}
