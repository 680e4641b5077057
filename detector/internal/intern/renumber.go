package intern

// Adopt returns a function that converts a list of numbers, in place, from the table other to t,
// adding strings to t as needed. Each worker fills its own table without locking. Adopting their
// lists in a fixed order then gives the same numbers on every run.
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

// Renumber replaces each number n in lists with ids[n].
func Renumber(ids []uint32, lists ...[]uint32) {
	for _, list := range lists {
		for i, old := range list {
			list[i] = ids[old]
		}
	}
}
