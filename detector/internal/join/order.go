package join

import (
	"slices"

	"github.com/overlap-lint/overlap/corpus/parallel"
)

// RarestFirst renumbers the tokens of sets in place, so that rarer tokens get lower numbers, and
// sorts each set. spread gives each token's frequency; tokens with a spread below least are
// dropped. It returns the new number of each token, and how many tokens are kept.
func RarestFirst(sets [][]uint32, spread []uint32, least uint32) (renumbered []uint32, tokens int) {
	old := byCount(spread, least)
	renumbered = make([]uint32, len(spread))
	for rank, token := range old {
		renumbered[token] = uint32(rank)
	}
	parallel.For(len(sets), func(i int) {
		kept := sets[i][:0]
		for _, token := range sets[i] {
			if spread[token] >= least {
				kept = append(kept, renumbered[token])
			}
		}
		slices.Sort(kept)
		sets[i] = slices.Compact(kept)
	})
	return renumbered, len(old)
}

// byCount lists the tokens whose count is least or more, lowest count first (a counting sort).
func byCount(counts []uint32, least uint32) []uint32 {
	if len(counts) == 0 {
		return nil
	}
	start := make([]int, slices.Max(counts)+2)
	for _, count := range counts {
		if count >= least {
			start[count+1]++
		}
	}
	for count := 1; count < len(start); count++ {
		start[count] += start[count-1]
	}
	tokens := make([]uint32, start[len(start)-1])
	for token, count := range counts {
		if count >= least {
			tokens[start[count]] = uint32(token)
			start[count]++
		}
	}
	return tokens
}
