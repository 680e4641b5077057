package intern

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
	Renumber(ids, lists...)
}

// Renumber replaces each number in some lists by what ids has at that place.
func Renumber(ids []uint32, lists ...[]uint32) {
	for _, list := range lists {
		for i, old := range list {
			list[i] = ids[old]
		}
	}
}
