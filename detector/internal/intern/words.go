package intern

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// Words numbers ASCII words, in lower case, in a Strings table.
//
// A word of up to 12 bytes is its own key, so a look-up touches one cache line;
// through a Go map it touches three, and took a fifth of the gate's time.
type Words struct {
	strings *Strings
	slots   []wordSlot
	used    int
}

type wordSlot struct {
	head uint64 // the first 8 bytes; never 0 in a slot that is used
	tail uint32
	id   uint32
}

const maxPacked = 12

// NewWords returns an empty cache in front of a table.
func NewWords(table *Strings) *Words { return &Words{strings: table, slots: make([]wordSlot, 512)} }

// ID takes a word of ASCII letters and digits: the first n bytes of a text.
func (w *Words) ID(text string, n int) uint32 {
	word := text[:n]
	if n > maxPacked {
		return w.strings.ID(strings.ToLower(word))
	}
	var bytes [maxPacked]byte
	if len(text) >= maxPacked {
		copy(bytes[:], text[:maxPacked]) // A fixed length takes no loop.
	} else {
		copy(bytes[:], text)
	}
	const lowerCase = 0x2020202020202020 // Digits have that bit already.
	key := wordSlot{
		head: (binary.LittleEndian.Uint64(bytes[:8]) | lowerCase) & (1<<(8*n) - 1),
		tail: (binary.LittleEndian.Uint32(bytes[8:]) | lowerCase>>32) & (1<<(8*max(0, n-8)) - 1),
	}
	slot := w.find(key)
	if slot.head == 0 {
		key.id = w.strings.ID(strings.ToLower(word))
		*slot = key
		w.grow()
		return key.id
	}
	return slot.id
}

func (w *Words) find(key wordSlot) *wordSlot {
	high, low := bits.Mul64(key.head^uint64(key.tail)*0xbf58476d1ce4e5b9, 0x9e3779b97f4a7c15)
	mask := uint64(len(w.slots) - 1)
	for i := (high ^ low) & mask; ; i = (i + 1) & mask {
		if slot := &w.slots[i]; slot.head == key.head && slot.tail == key.tail || slot.head == 0 {
			return slot
		}
	}
}

func (w *Words) grow() {
	if w.used++; 2*w.used < len(w.slots) {
		return
	}
	old := w.slots
	w.slots = make([]wordSlot, 2*len(old))
	for _, slot := range old {
		if slot.head != 0 {
			*w.find(slot) = slot
		}
	}
}
