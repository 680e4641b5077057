package prose

import (
	"math/bits"
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/join"
)

// A Lookup finds the copies of a body that is not in the catalog. Unlike
// Shingles it keeps every shingle, at 8 bytes each.
type Lookup struct {
	texts   []Text
	sizes   []int
	entries []uint64 // sorted; a shingle's hash, with the body's number in the low bits
	mask    uint64   // of those bits
}

// Lookup builds the index for newcomers.
func (s *Shingles) Lookup() *Lookup {
	l := &Lookup{texts: s.texts, sizes: s.sizes, mask: 1<<bits.Len(uint(len(s.texts))) - 1}
	for body := range s.texts {
		for _, hash := range shingleSet(s.texts[body].Body) {
			l.entries = append(l.entries, hash&^l.mask|uint64(body))
		}
	}
	slices.Sort(l.entries)
	return l
}

func shingleSet(body []uint32) []uint64 {
	if len(body) < MinWords {
		return nil
	}
	return windowSet(body, shingleWords)
}

func windowSet(words []uint32, size int) []uint64 {
	set := windows(words, size, nil)
	slices.Sort(set)
	return slices.Compact(set)
}

// Copies returns a link for each copy of the newcomer, which is A, and numbered after the catalog's last.
func (l *Lookup) Copies(newcomer *Text, percent int) (links []Link) {
	own := shingleSet(newcomer.Body)
	hits := map[int]int{}
	for _, hash := range own {
		i, _ := slices.BinarySearch(l.entries, hash&^l.mask)
		for ; i < len(l.entries) && (l.entries[i]^hash)&^l.mask == 0; i++ {
			hits[int(l.entries[i]&l.mask)]++
		}
	}
	for body, most := range hits {
		link := Link{A: len(l.texts), B: body, Shorter: min(len(own), l.sizes[body])}
		least := percentOf(link.Shorter, percent)
		if most < least {
			continue
		}
		// The entries hold only part of each hash, so the hits are an upper bound.
		if link.Shared = join.Shared(own, shingleSet(l.texts[body].Body), least); link.Shared >= least {
			links = append(links, link)
		}
	}
	slices.SortFunc(links, func(a, b Link) int { return a.B - b.B })
	return links
}

// SharedText is the share of the shorter body that stands in the other, found
// with no index. Bodies too short for shingles are compared by their words.
func SharedText(a, b *Text) float64 {
	size := shingleWords
	if min(len(a.Body), len(b.Body)) < MinWords {
		size = 1
	}
	left, right := windowSet(a.Body, size), windowSet(b.Body, size)
	if slices.Equal(left, right) {
		return 1
	}
	return Link{Shared: join.Shared(left, right, 0), Shorter: min(len(left), len(right))}.Containment()
}
