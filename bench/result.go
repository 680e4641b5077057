package bench

import (
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"

	"golang.org/x/perf/benchfmt"
)

// A Result is every benchmark, each at every size.
type Result struct {
	Benchmarks []Benchmark `json:"benchmarks"`
	Planted    int         `json:"planted"` // duplicates, all of which were found
}

// A Benchmark is one job. An exponent is k in time ∝ size^k, and nil with fewer than two sizes.
type Benchmark struct {
	Name         string   `json:"name"`
	Rows         []Row    `json:"rows"`
	FastExponent *float64 `json:"fast_exponent"`
	SlowExponent *float64 `json:"slow_exponent"`
}

// A Row is one job at one size.
type Row struct {
	Name  string   `json:"-"`
	Size  int      `json:"size"`
	Fast  Timing   `json:"fast"`
	Slow  *Timing  `json:"slow"`  // nil for the gate and the stored index, and above MaxSlowSize
	Ratio *float64 `json:"ratio"` // slow over fast
}

func newResult(rows []Row) (result Result) {
	for _, row := range rows {
		i := slices.IndexFunc(result.Benchmarks, func(b Benchmark) bool { return b.Name == row.Name })
		if i < 0 {
			i, result.Benchmarks = len(result.Benchmarks), append(result.Benchmarks, Benchmark{Name: row.Name})
		}
		b := &result.Benchmarks[i]
		b.Rows = append(b.Rows, row)
		b.FastExponent = exponent(b.Rows, func(r Row) *Timing { return &r.Fast })
		b.SlowExponent = exponent(b.Rows, func(r Row) *Timing { return r.Slow })
	}
	return result
}

// exponent is the least-squares slope of log time over log size.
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
func (r Result) WriteBenchfmt(w io.Writer) error {
	writer := benchfmt.NewWriter(w)
	config := []benchfmt.Config{{Key: "goos", Value: []byte(runtime.GOOS), File: true}, {Key: "goarch", Value: []byte(runtime.GOARCH), File: true}}
	for _, b := range r.Benchmarks {
		for _, row := range b.Rows {
			for i, timing := range []*Timing{&row.Fast, row.Slow} {
				if timing == nil {
					continue
				}
				name := fmt.Appendf(nil, "Overlap/job=%s/size=%d/side=%s-%d", b.Name, row.Size, []string{"fast", "slow"}[i], runtime.GOMAXPROCS(0))
				for _, s := range timing.Samples {
					values := []benchfmt.Value{{Value: math.Round(s.Seconds * 1e9), Unit: "ns/op"}, {Value: math.Round(s.Bytes), Unit: "B/op"}}
					if err := writer.Write(&benchfmt.Result{Config: config, Name: name, Iters: s.Runs, Values: values}); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}
