// Package lists has the operations on slices that package slices lacks. None of them modifies its
// argument.
package lists

import (
	"cmp"
	"slices"
)

// Map returns the result of convert for each element of list. The result is never nil, so JSON
// writes it as a list.
func Map[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, element := range list {
		converted[i] = convert(element)
	}
	return converted
}

// Filter returns the elements of list for which keep is true, or nil if there are none.
func Filter[T any](list []T, keep func(T) bool) (kept []T) {
	for _, element := range list {
		if keep(element) {
			kept = append(kept, element)
		}
	}
	return kept
}

// Split returns the elements of list for which test is true, and then the others.
func Split[T any](list []T, test func(T) bool) (passed, failed []T) {
	for _, element := range list {
		if test(element) {
			passed = append(passed, element)
		} else {
			failed = append(failed, element)
		}
	}
	return passed, failed
}

// Count returns the number of elements of list for which test is true.
func Count[T any](list []T, test func(T) bool) (n int) {
	for _, element := range list {
		if test(element) {
			n++
		}
	}
	return n
}

// All reports whether test is true for every element of list. It is true for an empty list.
func All[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(element T) bool { return !test(element) })
}

// GroupBy splits list into groups of elements that have the same key. The groups, and the elements
// of each, keep the order of list.
func GroupBy[T any, K comparable](list []T, keyOf func(T) K) (groups [][]T) {
	positions := map[K]int{}
	for _, element := range list {
		key := keyOf(element)
		if _, exists := positions[key]; !exists {
			positions[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[positions[key]] = append(groups[positions[key]], element)
	}
	return groups
}

// SortedGroups is like GroupBy, but sorts the groups by their keys.
func SortedGroups[T any, K cmp.Ordered](list []T, keyOf func(T) K) [][]T {
	groups := GroupBy(list, keyOf)
	slices.SortFunc(groups, func(a, b []T) int { return cmp.Compare(keyOf(a[0]), keyOf(b[0])) })
	return groups
}

// UniqueBy returns the elements of list whose key no earlier element has.
func UniqueBy[T any, K comparable](list []T, keyOf func(T) K) []T {
	isSeen := map[K]bool{}
	return Filter(list, func(element T) bool {
		key := keyOf(element)
		isFirst := !isSeen[key]
		isSeen[key] = true
		return isFirst
	})
}

// Unique returns list without its repeats.
func Unique[T comparable](list []T) []T { return UniqueBy(list, func(element T) T { return element }) }

// Set returns the different elements of all the lists, sorted.
func Set[T cmp.Ordered](lists ...[]T) []T {
	set := slices.Concat(lists...)
	slices.Sort(set)
	return slices.Compact(set)
}

// Has reports whether a sorted list contains element.
func Has[T cmp.Ordered](sorted []T, element T) bool {
	_, found := slices.BinarySearch(sorted, element)
	return found
}

// First returns the first n elements of list, and the number that it left out. If n is 0, it
// returns them all.
func First[T any](list []T, n int) (first []T, more int) {
	if n == 0 || n >= len(list) {
		return list, 0
	}
	return list[:n], len(list) - n
}

// Sample returns at most n elements of list, evenly spaced, starting with the first. It may return
// as few as half of n even if list has n or more. n must be positive.
func Sample[T any](list []T, n int) (sample []T) {
	for i := 0; i < len(list); i += 1 + len(list)/n {
		sample = append(sample, list[i])
	}
	return sample
}

// Range returns the numbers from 0 up to, but not including, n.
func Range(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// FlatMap joins the results of convert for each element of list.
func FlatMap[T, U any](list []T, convert func(T) []U) []U {
	return slices.Concat(Map(list, convert)...)
}

// Find returns the first element of list for which test is true, or the zero value and false.
func Find[T any](list []T, test func(T) bool) (element T, found bool) {
	if at := slices.IndexFunc(list, test); at >= 0 {
		return list[at], true
	}
	return element, false
}

// ByKey maps each key to the elements of list that have it, in their order.
func ByKey[T any, K comparable](list []T, keyOf func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, element := range list {
		key := keyOf(element)
		groups[key] = append(groups[key], element)
	}
	return groups
}

// Counts maps each element of list to the number of times that it occurs.
func Counts[T comparable](list []T) map[T]int {
	counts := map[T]int{}
	for _, element := range list {
		counts[element]++
	}
	return counts
}

// Sum adds up the value of each element of list.
func Sum[T any, N int | float64](list []T, valueOf func(T) N) (sum N) {
	for _, element := range list {
		sum += valueOf(element)
	}
	return sum
}

// TrueFirst is a comparison function that sorts true before false.
func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}

// Where returns the numbers below n for which keep is true, in ascending order.
func Where(n int, keep func(i int) bool) []int { return Filter(Range(n), keep) }
