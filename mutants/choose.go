package mutants

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Number is the N of an ID such as M7, or 0.
func (m Mutant) Number() int {
	n, _ := strconv.Atoi(strings.TrimPrefix(m.ID, "M"))
	return n
}

// InOrder joins lists of mutants, by number.
func InOrder(lists ...[]Mutant) []Mutant {
	return slices.SortedStableFunc(slices.Values(slices.Concat(lists...)), func(a, b Mutant) int { return a.Number() - b.Number() })
}

// Listed picks from some mutants by a list with commas. An item is an ID such as M7, a slug, a range such as M1..M10, or "all".
func Listed(list string, all []Mutant) (listed []Mutant, err error) {
	if strings.EqualFold(list, "all") {
		return all, nil
	}
	for item := range strings.SplitSeq(list, ",") {
		first, last, isRange := strings.Cut(item, "..")
		if !isRange {
			last = first
		}
		var ends [2]int
		for i, name := range []string{strings.TrimSpace(first), strings.TrimSpace(last)} {
			ends[i] = slices.IndexFunc(all, func(m Mutant) bool { return strings.EqualFold(m.ID, name) || m.Slug == name })
			if ends[i] < 0 {
				return nil, fmt.Errorf("no mutant is called %q; they are M1 to %s", name, all[len(all)-1].ID)
			}
		}
		if ends[0] > ends[1] {
			return nil, fmt.Errorf("the range %s runs backwards", item)
		}
		listed = append(listed, all[ends[0]:ends[1]+1]...)
	}
	return listed, nil
}
