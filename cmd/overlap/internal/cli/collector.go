package cli

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// tuneCollector trades memory for time while the heap is small, and the other way round near 1,700 MiB. On 1,630 skills,
// 150 per cent takes 88 MiB, and 300 takes 120 to save 3% of the time. The limit
// stays a fifth above what is live: at a fixed one, collecting took a third of a run on 61,000 skills. GOGC and GOMEMLIMIT overrule it.
func tuneCollector(ctx context.Context) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const least = 1700 << 20
	debug.SetGCPercent(150)
	debug.SetMemoryLimit(least)
	go func() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for ticks := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-ticks {
			metrics.Read(live)
			debug.SetMemoryLimit(max(least, int64(live[0].Value.Uint64())*6/5+50<<20))
		}
	}()
}
