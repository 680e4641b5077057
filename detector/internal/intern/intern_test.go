package intern_test

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/detector/internal/intern"
)

func TestWordsAgreeWithAMap(t *testing.T) {
	random, table := rand.New(rand.NewPCG(1, 1)), intern.NewStrings()
	for range 30_000 {
		word := make([]byte, 1+random.IntN(15))
		for i := range word {
			word[i] = "aAa0"[random.IntN(4)]
		}
		if got := table.String(table.Word(string(word)+"trailing text"[:len(word)%14], len(word))); got != strings.ToLower(string(word)) {
			t.Fatalf("%s has the number of %s", word, got)
		}
	}
}

func TestStringsAgreeWithAMap(t *testing.T) {
	random, table, ids := rand.New(rand.NewPCG(1, 1)), intern.NewStrings(), map[string]uint32{}
	for range 30_000 {
		bytes := make([]byte, random.IntN(15))
		for i := range bytes {
			bytes[i] = "\x00A\xff"[random.IntN(3)]
		}
		s := string(bytes)
		want, isKnown := ids[s]
		if got, found := table.Find(s); got != want || found != isKnown {
			t.Fatalf("Find(%q) = %d, %v", s, got, found)
		}
		if !isKnown {
			ids[s] = uint32(len(ids))
		}
		if got := table.ID(s); got != ids[s] || table.String(got) != s || table.Len() != len(ids) {
			t.Fatalf("ID(%q) = %d, which is %q", s, got, table.String(got))
		}
	}
}

func TestAllListsTheStringsByID(t *testing.T) {
	table := intern.NewStrings()
	ids := []uint32{table.ID("b"), table.ID("a"), table.ID("b")}
	if !slices.Equal(ids, []uint32{0, 1, 0}) || !slices.Equal(table.All(), []string{"b", "a"}) {
		t.Errorf("%v are the IDs of %q", ids, table.All())
	}
}

func TestRepeatsAgreeWithAMap(t *testing.T) {
	random, counts := rand.New(rand.NewPCG(1, 1)), map[uint64]int{}
	lists := make([][]uint64, 4500) // more than two batches
	for i := range 10 * len(lists) {
		hash := intern.Mix(random.Uint64N(200_000))
		lists[i/10] = append(lists[i/10], hash)
		counts[hash]++
	}
	repeats, ids := intern.Repeats(len(lists), 10*len(lists), func(i int, into []uint64) []uint64 { return append(into, lists[i]...) })
	hashOf, idOf, singles := map[uint32]uint64{}, map[uint64]uint32{}, 0
	for i, list := range repeats {
		for _, repeat := range list {
			hash := lists[i][repeat.Position]
			if int(repeat.ID) >= ids {
				t.Fatalf("%d is not below %d", repeat.ID, ids)
			}
			if _, seen := idOf[hash]; !seen && counts[hash] == 1 {
				singles++
			} else if seen && idOf[hash] != repeat.ID {
				t.Fatalf("%x has two numbers", hash)
			}
			hashOf[repeat.ID], idOf[hash] = hash, repeat.ID
		}
	}
	for hash, n := range counts {
		if _, found := idOf[hash]; n > 1 && !found {
			t.Fatalf("%x occurs %d times, and was missed", hash, n)
		}
	}
	if len(hashOf) != len(idOf) || 10*ids > 11*len(idOf) || singles > len(counts)/20 {
		t.Errorf("%d numbers for %d hashes, %d of them single", ids, len(idOf), singles)
	}
}

func TestMixSpreadsNeighbours(t *testing.T) {
	for n := range uint64(1000) {
		if flipped := bits.OnesCount64(intern.Mix(n) ^ intern.Mix(n+1)); flipped < 16 {
			t.Fatalf("Mix(%d) and the next differ in %d bits", n, flipped)
		}
	}
}

func TestAKnownWordCostsNoAllocation(t *testing.T) {
	table := intern.NewStrings()
	if allocations := testing.AllocsPerRun(10, func() { table.Word("Elevenbytes and more", 11) }); allocations > 0 {
		t.Errorf("it costs %v", allocations)
	}
}

func TestHashesThatShareAHalfAreToldApart(t *testing.T) {
	hashes := []uint64{1<<32 | 1, 1<<32 | 2, 2<<32 | 1}
	repeats, _ := intern.Repeats(2, 6, func(_ int, into []uint64) []uint64 { return append(into, hashes...) })
	if r := repeats[0]; r[0].ID == r[1].ID || r[0].ID == r[2].ID {
		t.Errorf("they are numbered %v", r)
	}
}
