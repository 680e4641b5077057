package index

import (
	"slices"

	"github.com/overlap-lint/overlap/corpus/parallel"
)

// A Move records that Share of the body of entry From occurs in the bundled files of entry To.
type Move struct {
	From, To int
	Share    float64
}

const (
	maxLineHolders = 6 // bodies with one line; more make it boilerplate
	minMovedLines  = 4 // of those sampled: some 8 lines of the text
)

// findMoves finds the pairs in which one entry's body occurs in the other's bundled files. The key
// is the pair, with the lower position first.
func (x *Index) findMoves() map[[2]int]Move {
	holders := x.bodiesWithBundledLines()
	found := make([][]Move, len(x.Entries))
	parallel.For(len(x.Entries), func(to int) {
		if len(x.Entries[to].bundleLines) == 0 {
			return
		}
		var hits []uint64
		for _, line := range x.Entries[to].bundleLines {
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
				found[to] = append(found[to], Move{from, to, float64(n) / float64(len(x.Entries[from].bodyLines))})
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

// bodiesWithBundledLines maps a line hash to the entries whose bodies contain the line. Each list
// stops at maxLineHolders+1. To save memory, most lines that occur in no bundled file are left out.
func (x *Index) bodiesWithBundledLines() map[uint32][]int32 {
	const slotsPerLine = 8
	slots := uint32(1)
	for s := range x.Entries {
		slots += slotsPerLine * uint32(len(x.Entries[s].bundleLines))
	}
	mayBeBundled := make([]bool, slots)
	for s := range x.Entries {
		for _, line := range x.Entries[s].bundleLines {
			mayBeBundled[line%slots] = true
		}
	}
	holders := map[uint32][]int32{}
	for s := range x.Entries {
		for _, line := range x.Entries[s].bodyLines {
			if mayBeBundled[line%slots] && len(holders[line]) <= maxLineHolders {
				holders[line] = append(holders[line], int32(s))
			}
		}
	}
	return holders
}
