package intern

import (
	"math/bits"
	"runtime"
	"slices"

	"github.com/overlap-lint/overlap/corpus/parallel"
)

// A Repeat is one occurrence of a hash that may also occur elsewhere.
type Repeat struct{ Position, ID uint32 }

// Repeats finds the hashes that occur more than once in n lists, which hold about total hashes. It
// gives each an ID below ids, and returns their positions in each list. Most hashes of real text
// occur once, and cost two bytes in a Bloom filter instead of a table entry. Every repeated hash is
// returned, along with a few false positives.
//
// list appends the hashes of list i. It is called twice for each list, from any goroutine.
func Repeats(n, total int, list func(i int, into []uint64) []uint64) (repeats [][]Repeat, ids int) {
	filter, repeated := newRepeatFilter(n, total, list)

	repeats = make([][]Repeat, n)
	var tables [shards]hashTable
	for shard := range tables {
		tables[shard].slots = newTable[hashSlot](1 + 2*repeated/shards)
	}
	passed := make([][]uint64, min(n, batch))
	for first := 0; first < n; first += batch {
		size := min(batch, n-first)
		parallel.Workers(size, func() func(int) {
			var hashes []uint64
			var found []Repeat
			return func(i int) {
				hashes, found = list(first+i, hashes[:0]), found[:0]
				filter.fetch(hashes)
				for position, hash := range hashes {
					if filter.repeats(hash) {
						hashes[len(found)] = hash
						found = append(found, Repeat{Position: uint32(position)})
					}
				}
				passed[i], repeats[first+i] = append(passed[i][:0], hashes[:len(found)]...), slices.Clone(found)
			}
		})
		parallel.For(shards, func(shard int) { tables[shard].number(shard, passed[:size], repeats[first:]) })
	}
	for _, table := range tables {
		ids = max(ids, shards*table.used)
	}
	return repeats, ids
}

const (
	shards = 4   // fixed, so that the numbers are the same on any machine
	batch  = 128 // how many lists are hashed at a time
)

// number assigns an ID to each repeated hash that belongs to the given shard.
func (t *hashTable) number(shard int, hashes [][]uint64, repeats [][]Repeat) {
	var own []int
	for i, list := range hashes {
		own = slices.Grow(own[:0], len(list))[:len(list)]
		n := 0
		for j, hash := range list {
			own[n] = j
			if int(hash>>24%shards) == shard {
				n++
			}
		}
		t.fetch(list, own[:n])
		for _, j := range own[:n] {
			repeats[i][j].ID = shards*t.id(list[j]) + uint32(shard)
		}
	}
}

// A repeatFilter is a pair of Bloom filters, for hashes seen once and hashes seen twice. A hash's
// bits in both are in one cache line.
type repeatFilter []filterBlock

type filterBlock struct{ once, twice uint64 }

// newRepeatFilter builds the filter and estimates how many hashes repeat. Each shard has its own
// blocks, so shards are filled in parallel.
func newRepeatFilter(n, total int, list func(i int, into []uint64) []uint64) (f repeatFilter, repeated int) {
	f = newTable[filterBlock](shards * (total/8/shards + 1))
	var second [shards]int
	dealt := make([][shards][]uint64, min(n, batch))
	for first := 0; first < n; first += batch {
		size := min(batch, n-first)
		parallel.Workers(size, func() func(int) {
			var hashes []uint64
			return func(i int) {
				hashes = list(first+i, hashes[:0])
				own := dealt[i]
				for shard := range own {
					own[shard] = slices.Grow(own[shard][:0], len(hashes)/(shards-1))
				}
				for _, hash := range hashes {
					shard, _ := bits.Mul64(hash, shards)
					own[shard] = append(own[shard], hash)
				}
				dealt[i] = own
			}
		})
		parallel.For(shards, func(shard int) {
			for i := range size {
				second[shard] += f.add(dealt[i][shard])
			}
		})
	}
	for _, count := range second {
		repeated += count
	}
	return f, repeated
}

func (f repeatFilter) locate(hash uint64) (block, mask uint64) {
	block, _ = bits.Mul64(hash, uint64(len(f)))
	return block, 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63)
}

// fetch prefetches the blocks of some hashes into the CPU cache. With no branch between them the
// loads overlap, which takes a third off BenchmarkRepeats.
func (f repeatFilter) fetch(hashes []uint64) {
	var sum uint64
	for _, hash := range hashes {
		block, _ := f.locate(hash)
		sum += f[block].once
	}
	runtime.KeepAlive(sum)
}

// add inserts hashes, and estimates how many of them it has now seen for the second time.
func (f repeatFilter) add(hashes []uint64) (second int) {
	f.fetch(hashes)
	for _, hash := range hashes {
		block, mask := f.locate(hash)
		if f[block].once&mask == mask && f[block].twice&mask != mask {
			f[block].twice |= mask
			second++
		}
		f[block].once |= mask
	}
	return second
}

func (f repeatFilter) repeats(hash uint64) bool {
	block, mask := f.locate(hash)
	return f[block].twice&mask == mask
}

// A hashTable numbers values that are hashes already, by linear probing.
type hashTable struct {
	slots []hashSlot
	used  int
}

type hashSlot struct{ high, low, idPlusOne uint32 }

func (t *hashTable) id(hash uint64) uint32 {
	if 4*(t.used+1) > 3*len(t.slots) {
		old := t.slots
		t.slots = newTable[hashSlot](2 * len(old))
		for _, slot := range old {
			if slot.idPlusOne != 0 {
				*t.slot(slot.high, slot.low) = slot
			}
		}
	}
	high, low := uint32(hash>>32), uint32(hash)
	slot := t.slot(high, low)
	if slot.idPlusOne == 0 {
		t.used++
		*slot = hashSlot{high, low, uint32(t.used)}
	}
	return slot.idPlusOne - 1
}

func (t *hashTable) home(high uint32) int { return int(uint64(high) * uint64(len(t.slots)) >> 32) }

func (t *hashTable) slot(high, low uint32) *hashSlot {
	for i := t.home(high); ; i++ {
		if i == len(t.slots) {
			i = 0
		}
		if slot := &t.slots[i]; slot.idPlusOne == 0 || slot.high == high && slot.low == low {
			return slot
		}
	}
}

// fetch prefetches the slots of the hashes at the given places into the CPU cache.
func (t *hashTable) fetch(hashes []uint64, places []int) {
	var sum uint32
	for _, place := range places {
		sum += t.slots[t.home(uint32(hashes[place]>>32))].low
	}
	runtime.KeepAlive(sum)
}

// Mix turns a small number into a well-spread hash (SplitMix64's finaliser).
func Mix(n uint64) uint64 {
	n += 0x9e3779b97f4a7c15
	n = (n ^ n>>30) * 0xbf58476d1ce4e5b9
	n = (n ^ n>>27) * 0x94d049bb133111eb
	return n ^ n>>31
}
