package bench

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"time"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"

	"github.com/overlap-lint/overlap/corpus/lists"
)

// A Result holds the timings of every job at every size of catalog.
type Result struct {
	Benchmarks []Benchmark `json:"benchmarks"`
	Planted    int         `json:"planted"` // how many known duplicates the generated catalogs held; Run fails unless it finds all
}

// A Benchmark holds the timings of one job at every size. An exponent is the k in time ∝ size^k,
// and is nil if there are fewer than two sizes.
type Benchmark struct {
	Name         string   `json:"name"`
	Rows         []Row    `json:"rows"`
	FastExponent *float64 `json:"fast_exponent"`
	SlowExponent *float64 `json:"slow_exponent"`
}

// A Row holds the timings of one job, such as finding copies, at one size of catalog.
type Row struct {
	Name  string   `json:"-"`
	Size  int      `json:"size"`
	Fast  Timing   `json:"fast"`
	Slow  *Timing  `json:"slow"`  // the all-pairs algorithm; nil if the job has none, or Size is above MaxSlowSize
	Ratio *float64 `json:"ratio"` // Slow.Median divided by Fast.Median
}

func newBenchmark(rows []Row) Benchmark {
	return Benchmark{
		Name: rows[0].Name, Rows: rows,
		FastExponent: exponent(rows, func(r Row) *Timing { return &r.Fast }),
		SlowExponent: exponent(rows, func(r Row) *Timing { return r.Slow }),
	}
}

// exponent estimates the k in time ∝ size^k, as the least-squares slope of log time against log
// size. side selects a row's fast or slow timing. The result is nil with fewer than two timings.
func exponent(rows []Row, side func(Row) *Timing) *float64 {
	var n, sumX, sumY, sumXX, sumXY float64
	for _, row := range rows {
		if timing := side(row); timing != nil {
			x, y := math.Log(float64(row.Size)), math.Log(timing.Median)
			n, sumX, sumY, sumXX, sumXY = n+1, sumX+x, sumY+y, sumXX+x*x, sumXY+x*y
		}
	}
	if n < 2 {
		return nil
	}
	return new((n*sumXY - sumX*sumY) / (n*sumXX - sumX*sumX))
}

// WriteBenchfmt writes every sample in Go's benchmark format, for benchstat.
func (r Result) WriteBenchfmt(w io.Writer) (err error) {
	writer := benchfmt.NewWriter(w)
	config := []benchfmt.Config{{Key: "goos", Value: []byte(runtime.GOOS), File: true}, {Key: "goarch", Value: []byte(runtime.GOARCH), File: true}}
	write := func(row Row, side string, timing *Timing) {
		name := fmt.Appendf(nil, "Overlap/job=%s/size=%d/side=%s-%d", row.Name, row.Size, side, runtime.GOMAXPROCS(0))
		for _, s := range timing.Samples {
			values := []benchfmt.Value{{Value: math.Round(s.Seconds * 1e9), Unit: "ns/op"}, {Value: math.Round(s.Bytes), Unit: "B/op"}}
			err = cmp.Or(err, writer.Write(&benchfmt.Result{Config: config, Name: name, Iters: s.Runs, Values: values}))
		}
	}
	for _, b := range r.Benchmarks {
		for _, row := range b.Rows {
			write(row, "fast", &row.Fast)
			if row.Slow != nil {
				write(row, "slow", row.Slow)
			}
		}
	}
	return err
}

const (
	// MinSamples is the fewest samples that give a 95% confidence interval without assuming a
	// distribution.
	MinSamples   = 6
	sampleTime   = 20 * time.Millisecond // the least duration of a sample; a quicker job is run repeatedly until then
	samplingTime = 8 * time.Second       // time spent measuring each implementation, unless Options.Samples is set
)

// A Timing is the result of timing one job at one size, in seconds.
type Timing struct {
	Median float64 `json:"median"`
	// Interval is the 95% confidence interval of Median. It is nil if there are fewer than
	// MinSamples samples.
	Interval *[2]float64 `json:"interval"`
	Bytes    float64     `json:"bytes"` // median bytes allocated in one run
	Samples  []Sample    `json:"samples"`
}

// A Sample is the mean time of several consecutive runs.
type Sample struct {
	Runs    int     `json:"runs"`
	Seconds float64 `json:"seconds"`
	Bytes   float64 `json:"bytes"`
}

func (b *runner) time(job func()) Timing {
	var samples []Sample
	for start := time.Now(); len(samples) < cmp.Or(b.Samples, MinSamples); {
		samples = append(samples, takeSample(job))
		if b.ctx.Err() != nil || b.Samples == 0 && time.Since(start) > samplingTime {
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
		return benchmath.AssumeNothing.Summary(benchmath.NewSample(lists.Map(samples, of), &benchmath.DefaultThresholds), 0.95)
	}
	seconds := summary(func(s Sample) float64 { return s.Seconds })
	timing := Timing{Median: seconds.Center, Bytes: summary(func(s Sample) float64 { return s.Bytes }).Center, Samples: slices.Clone(samples)}
	if !math.IsInf(seconds.Lo, 0) && !math.IsInf(seconds.Hi, 0) {
		timing.Interval = &[2]float64{seconds.Lo, seconds.Hi}
	}
	return timing
}
