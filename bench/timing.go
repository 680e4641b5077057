package bench

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"time"

	"golang.org/x/perf/benchmath"
)

const (
	// MinSamples is the fewest that give a 95% interval with no assumption about their distribution.
	MinSamples   = 6
	sampleTime   = 20 * time.Millisecond // a quicker job is repeated to fill it
	samplingTime = 8 * time.Second       // for one side, unless Options.Samples is set
)

// A Timing is one side of a benchmark, in seconds.
type Timing struct {
	Median float64 `json:"median"`
	// Interval is the median's 95% interval; nil with fewer than MinSamples.
	Interval *[2]float64 `json:"interval"`
	Bytes    float64     `json:"bytes"` // allocated in one run, the median
	Samples  []Sample    `json:"samples"`
}

// A Sample is the mean of some runs in a row.
type Sample struct {
	Runs    int     `json:"runs"`
	Seconds float64 `json:"seconds"`
	Bytes   float64 `json:"bytes"`
}

func (b *runner) time(job func()) Timing {
	var samples []Sample
	for start := time.Now(); len(samples) < cmp.Or(b.Samples, MinSamples); {
		if samples = append(samples, takeSample(job)); b.ctx.Err() != nil || b.Samples == 0 && time.Since(start) > samplingTime {
			break
		}
	}
	return summarise(samples)
}

func takeSample(job func()) Sample {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	runs, start := 0, time.Now()
	for ; runs == 0 || time.Since(start) < sampleTime; runs++ {
		job()
	}
	elapsed := time.Since(start)
	runtime.ReadMemStats(&after)
	return Sample{runs, elapsed.Seconds() / float64(runs), float64(after.TotalAlloc-before.TotalAlloc) / float64(runs)}
}

func summarise(samples []Sample) Timing {
	summary := func(of func(Sample) float64) benchmath.Summary {
		values := make([]float64, len(samples))
		for i, s := range samples {
			values[i] = of(s)
		}
		return benchmath.AssumeNothing.Summary(benchmath.NewSample(values, &benchmath.DefaultThresholds), 0.95)
	}
	seconds := summary(func(s Sample) float64 { return s.Seconds })
	timing := Timing{Median: seconds.Center, Bytes: summary(func(s Sample) float64 { return s.Bytes }).Center, Samples: slices.Clone(samples)}
	if !math.IsInf(seconds.Lo, 0) && !math.IsInf(seconds.Hi, 0) {
		timing.Interval = &[2]float64{seconds.Lo, seconds.Hi}
	}
	return timing
}
