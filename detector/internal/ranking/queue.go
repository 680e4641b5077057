package ranking

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// A QueuedPair is two skills that the action rules could not judge, and a person should read.
type QueuedPair struct {
	Left      string   `json:"left"`
	Right     string   `json:"right"`
	LeftPath  string   `json:"left_path"`
	RightPath string   `json:"right_path"`
	Actions   int      `json:"actions"` // of the one with less code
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
		words[s] = join.Filter(words[s], func(word uint32) bool { return spread[word] <= maxQueueSpread })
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
				shared := x.Words.Strings(join.Intersect(words[e.a], words[e.b]))
				slices.Sort(shared)
				queue = append(queue, QueuedPair{pair.Left, pair.Right, x.Entries[e.a].Path, x.Entries[e.b].Path, e.actions, shared})
				turns[e.a]++
				turns[e.b]++
			}
			return true
		})
	}
	return queue
}
