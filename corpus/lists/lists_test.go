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
	same(t, numbers, []int{4, 1, 3, 4})
}

func TestEmptyLists(t *testing.T) {
	same(t, lists.Map(nil, strconv.Itoa), []string{})
	same(t, lists.Filter([]int{2}, isOdd), nil)
	same(t, lists.All(nil, isOdd), true)
}

func TestFirst(t *testing.T) {
	for n, want := range [][]int{{0, 1, 2}, {0}, {0, 1}, {0, 1, 2}, {0, 1, 2}} {
		first, more := lists.First(lists.Range(3), n)
		same(t, first, want)
		same(t, more, 3-len(want))
	}
}
