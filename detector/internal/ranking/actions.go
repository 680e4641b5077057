// Package ranking prepares the sorted lists that commands print besides findings: pairs by shared
// actions or wording, the reading queue, scenario pairs and the verdict on each new skill. Nothing
// here affects the exit status.
package ranking

import (
	"cmp"
	"slices"
	"sync"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// A ScoredPair is two skills that share five actions or more.
type ScoredPair struct {
	Left        string       `json:"left"`
	Right       string       `json:"right"`
	LeftPath    string       `json:"left_path"`
	RightPath   string       `json:"right_path"`
	Containment float64      `json:"containment"`
	Class       action.Class `json:"class"`
	Shared      []string     `json:"shared"`
	Distinctive int          `json:"distinctive"` // the first Distinctive elements of Shared are distinctive
	HandOff     string       `json:"handoff"`     // who names the other: "", "left", "right" or "leftright"
	Authored    bool         `json:"authored"`
}

// Scored returns the top pairs by containment; 0 is all of them.
func Scored(x *index.Index, top int) []ScoredPair {
	var pairs []index.Pair
	rank := func() {
		slices.SortFunc(pairs, func(p, q index.Pair) int {
			return cmp.Or(cmp.Compare(q.Containment(), p.Containment()), q.Distinctive-p.Distinctive, q.Shared-p.Shared, p.A-q.A, p.B-q.B)
		})
		pairs, _ = lists.First(pairs, top)
	}
	var mutex sync.Mutex
	x.Signatures().Table.Scored(func(block action.Block) {
		mutex.Lock()
		defer mutex.Unlock()
		x.EachPair(block, func(pair index.Pair) {
			if x.Owns(pair.A, pair.B) {
				pairs = append(pairs, pair)
			}
			if top > 0 && len(pairs) > 2*top {
				rank()
			}
		})
	})
	rank()
	return lists.Map(pairs, func(pair index.Pair) ScoredPair { return Describe(x, pair) })
}

// Describe returns a pair as it is shown.
func Describe(x *index.Index, pair index.Pair) ScoredPair {
	left, right := &x.Entries[pair.A], &x.Entries[pair.B]
	handOff := ""
	if x.Names(pair.A, pair.B) {
		handOff = "left"
	}
	if x.Names(pair.B, pair.A) {
		handOff += "right"
	}
	return ScoredPair{
		Left: left.FolderName, Right: right.FolderName, LeftPath: left.Path, RightPath: right.Path,
		Containment: finding.Round(pair.Containment()), Class: pair.Class, Distinctive: pair.Distinctive, HandOff: handOff, Authored: pair.Authored,
		Shared: x.SharedActions(pair.A, pair.B),
	}
}

// Signature returns an entry's actions, sorted, with where each was first seen.
func Signature(x *index.Index, s int) []action.Sighting {
	actions := append([]action.Sighting{}, x.Entries[s].SeenAt...)
	slices.SortFunc(actions, func(a, b action.Sighting) int { return cmp.Compare(a.Action, b.Action) })
	return actions
}

// Judged returns every judged pair, with its label. A model's "distinct" label is ignored, so that
// it cannot raise the threshold that calibrate recommends.
func Judged(x *rules.Pass) []index.Pair {
	labels := map[[2]int]string{}
	for _, d := range x.Decisions {
		if groups := x.Grouping().PairOf(d.A, d.B); !d.ByJudge || d.Label != rules.Distinct {
			labels[[2]int{groups.Low, groups.High}] = d.Label
		}
	}
	pairs := x.Judged()
	for i := range pairs {
		pairs[i] = x.WithDoubt(pairs[i])
		pairs[i].Label = labels[pairs[i].Groups]
	}
	return pairs
}

// A QueuedPair is two skills that the action rules could not judge, and a person should read.
type QueuedPair struct {
	Left      string   `json:"left"`
	Right     string   `json:"right"`
	LeftPath  string   `json:"left_path"`
	RightPath string   `json:"right_path"`
	Actions   int      `json:"actions"` // the number of actions in the smaller skill
	Words     []string `json:"words"`   // of their names and descriptions, that both have
}

// maxQueueSpread is the most descriptions that may have a word for it to count. More common words
// say nothing about a pair, and would make the search quadratic.
const maxQueueSpread = 30

// Queue suggests n pairs to read, among those that have no hand-off and too few actions to be
// judged. Pairs with the least code come first, then those with the most shared words. Every skill
// appears once before any appears twice.
func Queue(x *index.Index, n int) []QueuedPair {
	words := x.Catalog().HeaderTokens()
	spread := join.Spread(words, x.Words.Len(), x.Grouping().Groups)
	for s := range words {
		words[s] = lists.Filter(words[s], func(word uint32) bool { return spread[word] <= maxQueueSpread })
		if x.Grouping().Groups[x.Grouping().GroupOf[s]][0] != s {
			words[s] = nil // The first of a group stands for it.
		}
	}
	type entry struct{ a, b, actions, words int }
	found := make([][]entry, len(x.Entries))
	join.Overlaps(words, x.Words.Len(), 1, x.Meter, func(a, b, shared int) {
		found[a] = append(found[a], entry{a, b, min(len(x.Signatures().Of[a]), len(x.Signatures().Of[b])), shared})
	})
	waiting := slices.Concat(found...)
	slices.SortFunc(waiting, func(p, q entry) int { return cmp.Or(p.actions-q.actions, q.words-p.words, p.a-q.a, p.b-q.b) })

	queue, turns := []QueuedPair{}, make([]int, len(x.Entries))
	for round := 0; len(waiting) > 0 && len(queue) < n; round++ {
		waiting = slices.DeleteFunc(waiting, func(e entry) bool {
			// The first round takes pairs of skills that are not yet listed, the next allows one
			// listing between them, and so on.
			if len(queue) == n || turns[e.a]+turns[e.b] > round {
				return false
			}
			if pair := x.Pair(e.a, e.b); pair.Class != action.Judged && !pair.Subsumed() && !pair.Declared && x.Owns(e.a, e.b) {
				shared := lists.Set(x.Words.Strings(join.Intersect(words[e.a], words[e.b])))
				queue = append(queue, QueuedPair{pair.Left, pair.Right, x.Entries[e.a].Path, x.Entries[e.b].Path, e.actions, shared})
				turns[e.a]++
				turns[e.b]++
			}
			return true
		})
	}
	return queue
}
