package handoff

import (
	"iter"
	"math/bits"
	"strings"
)

// supersedingVerbs state that one skill replaces another, which is not a hand-off. Each lacks its
// first letter, so that it matches with or without a capital.
var supersedingVerbs = []string{
	"eplaces ", "eplaced by", "upersedes", "uperseded by", "upercedes", "onsolidates", "onsolidated into",
	"onsolidated from", "erged into", "romoted to", "romoted_to",
}

// Every verb has at least eight bytes, so it contains four consecutive bytes that start at a
// multiple of five in the text. Checking only those offsets takes 1% of a run. Searching for each
// verb took 12%.
const verbStride, gramBytes = 5, 4

func gramAt(text string, at int) uint32 {
	gram := text[at : at+gramBytes]
	return (uint32(gram[0]) | uint32(gram[1])<<8 | uint32(gram[2])<<16 | uint32(gram[3])<<24) * 0x9e3779b1 >> 18
}

// verbsByGram maps the hash of four bytes to a bit set of the verbs that may contain them.
var verbsByGram = func() (table [1 << 14]uint16) {
	for i, verb := range supersedingVerbs {
		for at := range verbStride {
			table[gramAt(verb, at)] |= 1 << i
		}
	}
	return table
}()

// verbsIn yields the start and end of each superseding verb, in order.
func verbsIn(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for at := 0; at+gramBytes <= len(text); at += verbStride {
			for verbs := verbsByGram[gramAt(text, at)]; verbs != 0; verbs &= verbs - 1 {
				verb := supersedingVerbs[bits.TrailingZeros16(verbs)]
				for start := max(0, at-verbStride+1); start <= at; start++ {
					if verb[0] == text[start] && strings.HasPrefix(text[start:], verb) && !yield(start, start+len(verb)) {
						return
					}
				}
			}
		}
	}
}
