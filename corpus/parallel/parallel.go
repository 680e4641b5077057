// Package parallel spreads a loop over the cores. It is the one way that the
// project runs work side by side.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// batches is how many pieces a loop is handed out in: enough to even out the
// cores' loads, and few enough that they do not contend for the counter.
const batches = 1024

// Workers calls newWorker once on each core, and hands the numbers below n to
// the functions it returns. What newWorker allocates is that core's scratch
// space. A panic is passed on to the caller, who can recover from it.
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

// For is Workers with no scratch space.
func For(n int, work func(i int)) { Workers(n, func() func(int) { return work }) }

// Try is For for work that can fail. It starts nothing after an error, or once ctx is done.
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

// Do runs the jobs side by side.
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
