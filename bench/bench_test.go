package bench

import (
	"bytes"
	"errors"
	"math"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/oracle"
	"github.com/overlap-lint/overlap/detector/prose"
)

var gate = detector.New(detector.DefaultPolicy())

func TestBenchfmtReadsBack(t *testing.T) {
	result, err := Run(t.Context(), gate, Options{Sizes: []int{10, 99}, Roots: sample.Reference(), Samples: 1})
	var out bytes.Buffer
	if err = errors.Join(err, result.WriteBenchfmt(&out)); err != nil {
		t.Fatal(err)
	}
	records := 0
	for reader := benchfmt.NewReader(&out, ""); reader.Scan(); records++ {
		if record, ok := reader.Result().(*benchfmt.Result); !ok || len(record.Values) != 2 {
			t.Errorf("read %v", reader.Result())
		}
	}
	// Four twins, the gate and three jobs of the stored index at size 10; the scenarios too on the whole, of 20.
	if records != 12+14 || result.Planted != 0 || result.Benchmarks[0].Rows[1].Size != 20 {
		t.Errorf("%d records, and rows %+v", records, result.Benchmarks[0].Rows)
	}
}

func TestAWrongResultFails(t *testing.T) {
	blind := gate
	blind.Stages.Copies = func(*prose.Shingles, int) []prose.Link { return nil }
	if _, err := Run(t.Context(), blind, Options{Sizes: []int{8}, Samples: 1}); !errors.Is(err, ErrWrong) {
		t.Errorf("a missed plant gives %v", err)
	}
	b := runner{ctx: t.Context(), Options: Options{Samples: 1}}
	if err := b.race(oracle.Twin{Fast: func() []oracle.Edge { return nil }, Slow: func() []oracle.Edge { return []oracle.Edge{{}} }},
		2); !errors.Is(err, ErrWrong) {
		t.Errorf("twins that disagree give %v", err)
	}
}

func TestStatistics(t *testing.T) {
	var rows []Row
	for _, size := range []float64{10, 30, 1000} {
		rows = append(rows, Row{Size: int(size), Fast: Timing{Median: 3 * size}, Slow: &Timing{Median: size * size}})
	}
	if b := newBenchmark(rows); math.Abs(*b.FastExponent-1) > 1e-9 || math.Abs(*b.SlowExponent-2) > 1e-9 {
		t.Errorf("exponents %v and %v", *b.FastExponent, *b.SlowExponent)
	}
	samples := []Sample{{Seconds: 1}, {Seconds: 2}, {Seconds: 3}, {Seconds: 4}, {Seconds: 5}, {Seconds: 60}}
	if six, five := summarise(samples), summarise(samples[:5]); six.Median != 3.5 || *six.Interval != [2]float64{1, 60} || five.Interval != nil {
		t.Errorf("six samples give %+v, and five %+v", six, five)
	}
}
