package lists_test

import (
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/corpus/lists"
)

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func isOdd(n int) bool { return n%2 == 1 }

func TestOperationsLeaveTheirArgumentAlone(t *testing.T) {
	numbers := []int{4, 1, 3, 4}
	same(t, lists.Map(numbers, strconv.Itoa), []string{"4", "1", "3", "4"})
	same(t, lists.Filter(numbers, isOdd), []int{1, 3})
	same(t, lists.Count(numbers, isOdd), 2)
	same(t, lists.All(numbers, isOdd), false)
	same(t, lists.All(numbers[1:3], isOdd), true)
	same(t, lists.GroupBy(numbers, isOdd), [][]int{{4, 4}, {1, 3}})
	same(t, lists.UniqueBy(numbers, isOdd), []int{4, 1})
	same(t, lists.Unique(numbers), []int{4, 1, 3})
	same(t, lists.Set(numbers, []int{2}), []int{1, 2, 3, 4})
	same(t, lists.Has(numbers[1:], 3), true)
	same(t, lists.Has(numbers[1:], 2), false)
	same(t, lists.FlatMap(numbers[1:3], lists.Range), []int{0, 0, 1, 2})
	same(t, lists.ByKey(numbers, isOdd), map[bool][]int{false: {4, 4}, true: {1, 3}})
	same(t, lists.SortedGroups(numbers, strconv.Itoa), [][]int{{1}, {3}, {4, 4}})
	same(t, lists.Counts(numbers), map[int]int{1: 1, 3: 1, 4: 2})
	same(t, lists.Sum(numbers, func(n int) int { return n * n }), 42)
	same(t, numbers, []int{4, 1, 3, 4})
}

func TestEmptyLists(t *testing.T) {
	same(t, lists.Map(nil, strconv.Itoa), []string{})
	same(t, lists.Filter([]int{2}, isOdd), nil)
	same(t, lists.All(nil, isOdd), true)
}

func TestFindAndSplit(t *testing.T) {
	first, found := lists.Find([]int{4, 1, 3}, isOdd)
	same(t, first, 1)
	same(t, found, true)
	_, found = lists.Find([]int{4}, isOdd)
	same(t, found, false)
	odd, even := lists.Split([]int{4, 1, 3}, isOdd)
	same(t, [][]int{odd, even}, [][]int{{1, 3}, {4}})
	same(t, lists.Where(4, isOdd), []int{1, 3})
}

func TestSample(t *testing.T) {
	same(t, lists.Sample(lists.Range(2), 3), []int{0, 1})
	same(t, lists.Sample(lists.Range(7), 3), []int{0, 3, 6})
}

func TestTrueFirst(t *testing.T) {
	same(t, []int{lists.TrueFirst(true, false), lists.TrueFirst(true, true), lists.TrueFirst(false, true)}, []int{-1, 0, 1})
}

func TestFirst(t *testing.T) {
	for n, want := range [][]int{{0, 1, 2}, {0}, {0, 1}, {0, 1, 2}, {0, 1, 2}} {
		first, more := lists.First(lists.Range(3), n)
		same(t, first, want)
		same(t, more, 3-len(want))
	}
}
