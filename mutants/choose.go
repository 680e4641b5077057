package mutants

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/overlap-lint/overlap/corpus/lists"
)

// Number is the N of an ID such as M7, or 0.
func (m Mutant) Number() int {
	n, _ := strconv.Atoi(strings.TrimPrefix(m.ID, "M"))
	return n
}

// InOrder merges lists of mutants and sorts them by number.
func InOrder(groups ...[]Mutant) []Mutant {
	return slices.SortedStableFunc(slices.Values(slices.Concat(groups...)), func(a, b Mutant) int { return a.Number() - b.Number() })
}

// Listed selects mutants from all, which must be sorted, by a comma-separated list. An item is an
// ID such as M7, a slug, a range such as M1..M10, or "all". A range skips retired numbers.
func Listed(list string, all []Mutant) (listed []Mutant, err error) {
	if strings.EqualFold(list, "all") {
		return all, nil
	}
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(item, "..")
		if !isRange {
			to = from
		}
		first, errFirst := numberOf(from, all)
		last, errLast := numberOf(to, all)
		if err := cmp.Or(errFirst, errLast); err != nil {
			return nil, err
		}
		if first > last {
			return nil, fmt.Errorf("the range %s runs backwards", item)
		}
		inRange := lists.Filter(all, func(m Mutant) bool { return first <= m.Number() && m.Number() <= last })
		listed = append(listed, inRange...)
		if inRange == nil {
			return nil, fmt.Errorf("%s is retired, and its number will not be used again; use --mutate all, or see overlap mutants for today's", item)
		}
	}
	return listed, nil
}

// numberOf returns the number of a mutant that is given by ID or slug. An ID may be a retired one.
func numberOf(name string, all []Mutant) (int, error) {
	name = strings.TrimSpace(name)
	if at := slices.IndexFunc(all, func(m Mutant) bool { return m.Slug == name }); at >= 0 {
		return all[at].Number(), nil
	}
	newest, number := all[len(all)-1], Mutant{ID: strings.ToUpper(name)}.Number()
	if number < 1 || number > newest.Number() || !strings.EqualFold(name, fmt.Sprint("M", number)) {
		return 0, fmt.Errorf("no mutant is called %q; they are M1 to %s, less those that are retired", name, newest.ID)
	}
	return number, nil
}
