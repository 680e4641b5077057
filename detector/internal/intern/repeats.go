package intern

import (
	"math/bits"
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
)

// A Repeat is one occurrence of a hash that probably occurs more than once. Position is its index
// in its list of hashes, and ID is the number that Repeats gave to the hash.
type Repeat struct{ Position, ID uint32 }

// Repeats finds the hashes that occur more than once among n lists of hashes. total estimates the
// combined length of the lists. Each such hash gets an ID, in order of first occurrence. repeats[i]
// holds their occurrences in list i, and ids is the number of IDs assigned.
//
// Most hashes of real text occur once. A Bloom filter rules those out with two bytes of memory for
// each, where sorting them would need eight. The filter mistakes a few of them for repeats, so the
// caller must count the occurrences.
//
// list appends the hashes of list i. It is called twice for each list, from any goroutine.
func Repeats(n, total int, list func(i int, into []uint64) []uint64) (repeats [][]Repeat, ids int) {
	filter := make(repeatFilter, total/8+1)
	var hashes []uint64
	for i := range n {
		hashes = list(i, hashes[:0])
		for _, hash := range hashes {
			filter.add(hash)
		}
	}
	repeats = make([][]Repeat, n)
	passed := make([][]uint64, n)
	parallel.Workers(n, func() func(int) {
		var hashes []uint64
		var found []Repeat
		return func(i int) {
			hashes, found = list(i, hashes[:0]), found[:0]
			for position, hash := range hashes {
				if filter.mayRepeat(hash) {
					found = append(found, Repeat{Position: uint32(position)})
				}
			}
			repeats[i] = slices.Clone(found)
			passed[i] = lists.Map(found, func(r Repeat) uint64 { return hashes[r.Position] })
		}
	})
	idOf := map[uint64]uint32{}
	for i, hashes := range passed {
		for j, hash := range hashes {
			id, isNumbered := idOf[hash]
			if !isNumbered {
				id = uint32(len(idOf))
				idOf[hash] = id
			}
			repeats[i][j].ID = id
		}
	}
	return repeats, len(idOf)
}

// A repeatFilter is a pair of Bloom filters: one of the hashes seen at least once, and one of those
// seen at least twice.
type repeatFilter []struct{ once, twice uint64 }

// locate returns the index of the element of f that records hash, and a mask of the (up to) three
// bits that are set there for it.
func (f repeatFilter) locate(hash uint64) (block, mask uint64) {
	block, _ = bits.Mul64(hash, uint64(len(f)))
	return block, 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63)
}

func (f repeatFilter) add(hash uint64) {
	block, mask := f.locate(hash)
	if f[block].once&mask == mask {
		f[block].twice |= mask
	}
	f[block].once |= mask
}

func (f repeatFilter) mayRepeat(hash uint64) bool {
	block, mask := f.locate(hash)
	return f[block].twice&mask == mask
}

// Mix turns a small number into a well-spread hash (SplitMix64's finaliser).
func Mix(n uint64) uint64 {
	n += 0x9e3779b97f4a7c15
	n = (n ^ n>>30) * 0xbf58476d1ce4e5b9
	n = (n ^ n>>27) * 0x94d049bb133111eb
	return n ^ n>>31
}
