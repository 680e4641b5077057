package parallel_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/overlap-lint/overlap/corpus/parallel"
)

func TestEachNumberIsHandedOutOnce(t *testing.T) {
	for _, n := range []int{0, 1, 2, 1025, 5003} {
		visits := make([]int, n)
		parallel.For(n, func(i int) { visits[i]++ })
		if !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
			t.Errorf("n = %d: some number was not visited once", n)
		}
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "boom") {
			t.Errorf("recovered %q", cause)
		}
	}()
	parallel.Do(func() {}, func() { panic("boom") })
}

func TestTryStartsNothingAfterAnError(t *testing.T) {
	var started atomic.Int64
	failure := errors.New("boom")
	err := parallel.Try(t.Context(), 100_000, func(int) error {
		started.Add(1)
		return failure
	})
	if !errors.Is(err, failure) || started.Load() > int64(runtime.GOMAXPROCS(0)) {
		t.Errorf("%d were started, and it returned %v", started.Load(), err)
	}
}
