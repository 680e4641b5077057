package detector

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/prose"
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

// maxQueueSpread leaves out words that so many descriptions have that they say
// nothing of a pair. It also keeps the join linear.
const maxQueueSpread = 30

// Queue returns a reading order for n undeclared pairs that were not judged:
// least code first, then most shared words, and each skill once before any twice.
func (x *Index) Queue(n int) []QueuedPair {
	words := prose.NewCatalog(x.texts, x.words, x.meter).HeaderTokens()
	spread := join.Spread(words, x.words.Len(), x.groups)
	for s := range words {
		if words[s] = join.Filter(words[s], func(word uint32) bool { return spread[word] <= maxQueueSpread }); x.groups[x.groupOf[s]][0] != s {
			words[s] = nil // The first of a group stands for it.
		}
	}
	type entry struct{ a, b, actions, words int }
	found := make([][]entry, len(x.skills))
	join.Overlaps(words, x.words.Len(), 1, x.meter, func(a, b, shared int) {
		found[a] = append(found[a], entry{a, b, min(len(x.signatures[a]), len(x.signatures[b])), shared})
	})
	waiting := slices.Concat(found...)
	slices.SortFunc(waiting, func(p, q entry) int { return cmp.Or(p.actions-q.actions, q.words-p.words, p.a-q.a, p.b-q.b) })

	queue, turns := []QueuedPair{}, make([]int, len(x.skills))
	for round := 0; len(waiting) > 0 && len(queue) < n; round++ {
		waiting = slices.DeleteFunc(waiting, func(e entry) bool {
			// Pairs of two fresh skills go first, then those with one, and so on.
			if len(queue) == n || turns[e.a]+turns[e.b] > round {
				return false
			}
			if pair := x.pair(e.a, e.b, x.table.Overlap(e.a, e.b)); pair.Class != action.Judged && !pair.Subsumed() && !x.isDeclared(e.a, e.b) {
				shared := x.words.Strings(join.Intersect(words[e.a], words[e.b]))
				slices.Sort(shared)
				queue = append(queue, QueuedPair{pair.Left, pair.Right, x.skills[e.a].path, x.skills[e.b].path, e.actions, shared})
				turns[e.a]++
				turns[e.b]++
			}
			return true
		})
	}
	return queue
}
