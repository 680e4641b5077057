// Package parallel runs loops and jobs on all cores. All concurrency in the project goes through
// it, so that panics reach the caller and the number of goroutines stays bounded.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// batches is the most pieces that a loop's iterations are split into: enough to even out the
// workers' loads, and few enough that they rarely contend for the atomic counter from which each
// takes its next piece.
const batches = 1024

// Workers processes the numbers 0 to n-1 in parallel. It calls newWorker once for each core, and
// passes numbers to the function that newWorker returns, so each worker can have its own scratch
// space. A panic in a worker is raised again in the caller.
func Workers(n int, newWorker func() func(i int)) {
	workers := min(runtime.GOMAXPROCS(0), n)
	batch := 1 + n/batches
	var next atomic.Int64
	spawn(workers, func(int) {
		work := newWorker()
		for end := int(next.Add(int64(batch))); end-batch < n; end = int(next.Add(int64(batch))) {
			for i := end - batch; i < min(end, n); i++ {
				work(i)
			}
		}
	})
}

// For calls work for each number from 0 to n-1, in parallel.
func For(n int, work func(i int)) { Workers(n, func() func(int) { return work }) }

// Try is like For, but work can fail. It starts no more calls after the first error, or once ctx is
// done.
func Try(ctx context.Context, n int, work func(i int) error) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	For(n, func(i int) {
		if ctx.Err() != nil {
			return
		}
		if err := work(i); err != nil {
			fail(err)
		}
	})
	return context.Cause(ctx)
}

// Do runs the jobs concurrently, and waits for them all.
func Do(jobs ...func()) { spawn(len(jobs), func(i int) { jobs[i]() }) }

func spawn(n int, job func(i int)) {
	if n == 1 {
		job(0)
		return
	}
	var group sync.WaitGroup
	var failure atomic.Pointer[string]
	for i := range n {
		group.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure.CompareAndSwap(nil, new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
				}
			}()
			job(i)
		})
	}
	group.Wait()
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
}

// Map returns the result of convert for each element of list. It makes the calls in parallel.
func Map[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	For(len(list), func(i int) { converted[i] = convert(list[i]) })
	return converted
}
