// Package intern numbers strings and hashes densely, so that joins run on small integers.
package intern

import "strings"

// Strings numbers strings in the order it first sees them.
type Strings struct {
	base    *Strings
	offset  uint32
	ids     map[string]uint32
	strings []string
}

// NewStrings returns an empty table.
func NewStrings() *Strings { return &Strings{ids: map[string]uint32{}} }

// Extend returns a table that starts as t and grows without changing it.
func (t *Strings) Extend() *Strings {
	return &Strings{base: t, offset: uint32(t.Len()), ids: map[string]uint32{}}
}

// Len is one more than the highest number given out.
func (t *Strings) Len() int { return int(t.offset) + len(t.strings) }

// Find returns the number of s, if it has one.
func (t *Strings) Find(s string) (uint32, bool) {
	id, ok := t.ids[s]
	if !ok && t.base != nil {
		return t.base.Find(s)
	}
	return id, ok
}

// ID returns the number of s. It keeps a copy, and never the text that s was cut from.
func (t *Strings) ID(s string) uint32 {
	id, ok := t.Find(s)
	if !ok {
		kept := strings.Clone(s)
		id = uint32(t.Len())
		t.ids[kept], t.strings = id, append(t.strings, kept)
	}
	return id
}

// String is the inverse of ID.
func (t *Strings) String(id uint32) string {
	if id < t.offset {
		return t.base.String(id)
	}
	return t.strings[id-t.offset]
}

// Strings is String for a list.
func (t *Strings) Strings(ids []uint32) []string {
	strings := make([]string, len(ids))
	for i, id := range ids {
		strings[i] = t.String(id)
	}
	return strings
}

// Adopt returns a function that renumbers a list in place, from the numbers of
// other to those of t. Each core fills a table of its own with no lock; adopting
// their lists in a fixed order then gives the same numbers on every run.
func (t *Strings) Adopt(other *Strings) func(ids []uint32) {
	plusOne := make([]uint32, other.Len())
	return func(ids []uint32) {
		for i, id := range ids {
			if plusOne[id] == 0 {
				plusOne[id] = t.ID(other.String(id)) + 1
			}
			ids[i] = plusOne[id] - 1
		}
	}
}

// A Localiser frees lists from the table that numbered them. It is for one goroutine.
type Localiser struct {
	plusOne []uint32 // by number in the table
	used    []uint32
}

// Localise renumbers lists in place, by first use, and returns the string of each new number.
func (l *Localiser) Localise(table *Strings, lists ...[]uint32) []string {
	l.plusOne, l.used = append(l.plusOne, make([]uint32, table.Len()-len(l.plusOne))...), l.used[:0]
	for _, list := range lists {
		for i, id := range list {
			if l.plusOne[id] == 0 {
				l.used = append(l.used, id)
				l.plusOne[id] = uint32(len(l.used))
			}
			list[i] = l.plusOne[id] - 1
		}
	}
	for _, id := range l.used {
		l.plusOne[id] = 0
	}
	return table.Strings(l.used)
}

// Number is the inverse of Localise: it renumbers lists in place, from places in a vocabulary to the table's numbers.
func (t *Strings) Number(vocabulary []string, lists ...[]uint32) {
	ids := make([]uint32, len(vocabulary))
	for i, word := range vocabulary {
		ids[i] = t.ID(word)
	}
	for _, list := range lists {
		for i, local := range list {
			list[i] = ids[local]
		}
	}
}
