package index

import "github.com/overlap-lint/overlap/corpus/lists"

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
	moves := map[[2]int]Move{}
	for to := range x.Entries {
		lines := map[int]int{} // by the entry whose body has them
		isInFewBodies := func(line uint32) bool { return holders[line] != nil && len(holders[line]) <= maxLineHolders }
		for _, line := range lists.Set(lists.Filter(x.Entries[to].BundleLines, isInFewBodies)) {
			for _, from := range holders[line] {
				lines[from]++
			}
		}
		for from, n := range lines {
			move := Move{from, to, float64(n) / float64(len(x.Entries[from].BodyLines))}
			if pair := [2]int{min(from, to), max(from, to)}; from != to && n >= minMovedLines && move.Share > moves[pair].Share {
				moves[pair] = move
			}
		}
	}
	return moves
}

// bodiesWithBundledLines maps the hash of each line of a bundled file to the entries whose bodies
// contain that line.
func (x *Index) bodiesWithBundledLines() map[uint32][]int {
	holders := map[uint32][]int{}
	for s := range x.Entries {
		for _, line := range x.Entries[s].BundleLines {
			holders[line] = nil
		}
	}
	for s := range x.Entries {
		for _, line := range x.Entries[s].BodyLines {
			if others, isBundled := holders[line]; isBundled {
				holders[line] = append(others, s)
			}
		}
	}
	return holders
}
