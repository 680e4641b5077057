package prose

import (
	"math/bits"

	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// A placement says where a body has its shared shingles.
type placement struct {
	starts   []uint64 // a bit for each word of the body
	shingles []uint32 // one for each bit that is set
}

func place(repeats []intern.Repeat, words int) placement {
	p := placement{make([]uint64, words/64+1), make([]uint32, len(repeats))}
	for i, repeat := range repeats {
		p.starts[repeat.Position/64] |= 1 << (repeat.Position % 64)
		p.shingles[i] = repeat.ID
	}
	return p
}

// appendRuns appends to runs, which must be empty, the spans of a body in which every shingle is
// shared with another body and satisfies keep.
func (s *Shingles) appendRuns(runs []Span, body int, keep func(shingle uint32) bool) []Span {
	shingles := s.placed[body].shingles
	for block, starts := range s.placed[body].starts {
		for ; starts != 0; starts, shingles = starts&(starts-1), shingles[1:] {
			switch at, last := 64*block+bits.TrailingZeros64(starts), len(runs)-1; {
			case !keep(shingles[0]):
			case last >= 0 && runs[last].End == at+shingleWords-1:
				runs[last].End++
			default:
				runs = append(runs, Span{at, at + shingleWords})
			}
		}
	}
	return runs
}
