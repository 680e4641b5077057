package index

import (
	"slices"

	"github.com/overlap-lint/overlap/corpus/parallel"
)

// A Move is a skill's body, found in another's bundle.
type Move struct {
	From, To int
	Share    float64
}

const (
	maxLineHolders = 6 // bodies with one line; more make it boilerplate
	minMovedLines  = 4 // of those sampled: some 8 lines of the text
)

// findMoves returns, by the pair, how much of either body stands in the other's bundle.
func (x *Index) findMoves() map[[2]int]Move {
	holders := map[uint32][]int32{}
	for s := range x.Skills {
		for _, line := range x.Skills[s].bodyLines {
			if list := holders[line]; len(list) <= maxLineHolders && !x.Skills[s].IsTranslation {
				holders[line] = append(list, int32(s))
			}
		}
	}
	found := make([][]Move, len(x.Skills))
	parallel.For(len(x.Skills), func(to int) {
		if len(x.Skills[to].bundleLines) == 0 || x.Skills[to].IsTranslation {
			return
		}
		var hits []uint64
		for _, line := range x.Skills[to].bundleLines {
			if list := holders[line]; len(list) <= maxLineHolders {
				for _, from := range list {
					hits = append(hits, uint64(from)<<32|uint64(line))
				}
			}
		}
		slices.Sort(hits)
		lines := map[int]int{}
		for _, hit := range slices.Compact(hits) {
			lines[int(hit>>32)]++
		}
		for from, n := range lines {
			if from != to && n >= minMovedLines {
				found[to] = append(found[to], Move{from, to, float64(n) / float64(len(x.Skills[from].bodyLines))})
			}
		}
	})
	moves := map[[2]int]Move{}
	for _, move := range slices.Concat(found...) {
		if pair := [2]int{min(move.From, move.To), max(move.From, move.To)}; move.Share > moves[pair].Share {
			moves[pair] = move
		}
	}
	return moves
}
