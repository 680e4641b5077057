// Package intern gives strings and hashes small consecutive numbers, so that comparisons can work
// on integers and use slices instead of maps.
package intern

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/overlap-lint/overlap/corpus/lists"
)

// Strings numbers strings in the order it first sees them.
//
// It is a custom hash table in which a short string is stored in its slot, so a look-up touches one
// cache line instead of a Go map's three. It also has no pointers for the garbage collector to
// follow. With a Go map the gate is about 6% slower; see docs/performance.md.
type Strings struct {
	slots []slot
	text  *strings.Builder // all the strings, concatenated
	ends  []int            // string i is text[ends[i]:ends[i+1]]
}

// A slot is one cell of the hash table. head and tail together are the key: the bytes and length of
// a short string, or the hash of a long one. tail is zero only in an empty slot.
type slot struct {
	head     uint64
	tail, id uint32
}

const (
	maxPacked = 11
	isHashed  = 0xff << 24
)

// NewStrings returns an empty table.
func NewStrings() *Strings {
	return &Strings{slots: make([]slot, 256), text: &strings.Builder{}, ends: []int{0}}
}

// Len returns the number of strings in the table. Their IDs run from 0 to Len()-1.
func (t *Strings) Len() int { return len(t.ends) - 1 }

// Find returns the number of s, if it has one.
func (t *Strings) Find(s string) (uint32, bool) {
	found := t.find(keyOf(s), s)
	return found.id, found.tail != 0
}

// ID returns the number of s, and adds s to the table if it is new. The table stores a copy, so a
// larger string that s is a slice of can be freed.
func (t *Strings) ID(s string) uint32 {
	key := keyOf(s)
	found := t.find(key, s)
	if found.tail != 0 {
		return found.id
	}
	key.id = uint32(t.Len())
	t.text.WriteString(s)
	*found, t.ends = key, append(t.ends, t.text.Len())
	if 3*t.Len() > 2*len(t.slots) {
		t.grow()
	}
	return key.id
}

// Word is a fast form of t.ID(strings.ToLower(text[:n])). The first n bytes of text must be ASCII
// letters or digits.
func (t *Strings) Word(text string, n int) uint32 {
	const lowerCase = 0x2020202020202020 // ASCII digits already have this bit set.
	if n <= maxPacked && len(text) > maxPacked {
		bytes := []byte(text[:maxPacked+1]) // Copying a fixed length needs no loop.
		key := pack(binary.LittleEndian.Uint64(bytes)|lowerCase, binary.LittleEndian.Uint32(bytes[8:])|lowerCase>>32, n)
		if found := t.find(key, ""); found.tail != 0 {
			return found.id
		}
	}
	return t.ID(strings.ToLower(text[:n]))
}

// String returns the string that has the given ID.
func (t *Strings) String(id uint32) string { return t.text.String()[t.ends[id]:t.ends[id+1]] }

// All returns every string in the table, indexed by ID.
func (t *Strings) All() []string {
	return lists.Map(lists.Range(t.Len()), func(id int) string { return t.String(uint32(id)) })
}

// Strings returns the string for each ID.
func (t *Strings) Strings(ids []uint32) []string { return lists.Map(ids, t.String) }

func keyOf(s string) slot {
	if len(s) > maxPacked {
		return slot{head: xxhash.Sum64String(s), tail: isHashed}
	}
	var bytes [maxPacked + 1]byte
	copy(bytes[:], s)
	return pack(binary.LittleEndian.Uint64(bytes[:]), binary.LittleEndian.Uint32(bytes[8:]), len(s))
}

// pack builds the hash table key of a string of n bytes, where n is at most maxPacked. head and
// tail hold twelve bytes that begin with the string. pack zeroes the bytes after the string, and
// stores n+1 in the last byte.
func pack(head uint64, tail uint32, n int) slot {
	return slot{head: head & (1<<(8*n) - 1), tail: tail&(1<<(8*max(0, n-8))-1) | uint32(n+1)<<24}
}

// home returns the index of the slot where linear probing for key starts. The index rises with the
// key's hash at any table size, so growing the table writes the new slots almost sequentially.
func (t *Strings) home(key slot) int {
	high, low := bits.Mul64(key.head^uint64(key.tail)*0xbf58476d1ce4e5b9, 0x9e3779b97f4a7c15)
	at, _ := bits.Mul64(high^low, uint64(len(t.slots)))
	return int(at)
}

// find returns the slot that holds s, whose key is key. If s is not in the table, it returns the
// empty slot where s should be inserted.
func (t *Strings) find(key slot, s string) *slot {
	for i := t.home(key); ; i = (i + 1) & (len(t.slots) - 1) {
		if at := &t.slots[i]; at.head == key.head && at.tail == key.tail && (key.tail != isHashed || t.String(at.id) == s) || at.tail == 0 {
			return at
		}
	}
}

func (t *Strings) grow() {
	old := t.slots
	t.slots = make([]slot, 2*len(old))
	for _, used := range old {
		if used.tail != 0 {
			*t.find(used, "") = used
		}
	}
}

// Renumber replaces each number n in lists with ids[n].
func Renumber(ids []uint32, lists ...[]uint32) {
	for _, list := range lists {
		for i, old := range list {
			list[i] = ids[old]
		}
	}
}

// Normal returns text in a canonical form, so that text which looks the same compares equal. It
// applies Unicode NFKC and removes invisible characters such as soft hyphens. Superscript digits
// are kept, because 10² is not 102.
func Normal(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	text = strings.Map(func(r rune) rune {
		if r >= '\u00ad' && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, text)
	var normal strings.Builder
	for {
		at := strings.IndexFunc(text, IsSuperscript)
		if at < 0 {
			return normal.String() + norm.NFKC.String(text)
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		normal.WriteString(norm.NFKC.String(text[:at]) + text[at:at+size])
		text = text[at+size:]
	}
}

// IsSuperscript reports whether r is a superscript digit.
func IsSuperscript(r rune) bool {
	return r == '¹' || r == '²' || r == '³' || r == '⁰' || '⁴' <= r && r <= '⁹'
}
