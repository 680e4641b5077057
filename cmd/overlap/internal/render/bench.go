package render

import (
	"fmt"
	"math"

	"golang.org/x/perf/benchunit"

	"github.com/overlap-lint/overlap/bench"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/chart"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// Bench writes medians with their intervals, ratios, memory and growth.
func (p Printer) Bench(result bench.Result) {
	rows := [][]piece{{{bold, "job"}, {bold, "size"}, {bold, "indexed"}, {bold, "allocated"}, {bold, "all pairs"}, {bold, "ratio"}}}
	for _, b := range result.Benchmarks {
		for _, row := range b.Rows {
			allocated := benchunit.Scale(row.Fast.Bytes, benchunit.Binary) + "B"
			rows = append(rows, []piece{
				{cyan, b.Name}, {plain, thousands(row.Size)}, timing(&row.Fast), {plain, allocated}, timing(row.Slow), optional("%.1f×", row.Ratio),
			})
		}
		rows = append(rows, []piece{{}, {dim, "growth"}, optional("n^%.2f", b.FastExponent), {}, optional("n^%.2f", b.SlowExponent)})
	}
	p.table("", rows)
	p.line()
	p.line(dim.f("Medians with 95%% intervals, which need %d samples (--samples). All pairs runs up to size %s.",
		bench.MinSamples, thousands(bench.MaxSlowSize)))
	planted := "Nothing was planted."
	if result.Planted > 0 {
		planted = "All " + Count(result.Planted, "planted duplicate") + " were found."
	}
	p.line(dim.f("Sizes are in skills, or scenarios for that job. Wherever both sides ran they agreed. %s", planted))
}

func timing(t *bench.Timing) piece {
	if t == nil {
		return piece{dim, "-"}
	}
	median := benchunit.Scale(t.Median, benchunit.Decimal) + "s"
	if t.Interval == nil {
		return plain.f("%s (%s)", median, Count(len(t.Samples), "sample"))
	}
	return plain.f("%s ±%.0f%%", median, 100*max(t.Median-t.Interval[0], t.Interval[1]-t.Median)/t.Median)
}

// GrowthChart plots time by size on logarithmic axes, where the slope is the growth exponent.
func GrowthChart(result bench.Result) chart.Chart {
	c := chart.Chart{Title: "Time by size of catalog", X: chart.Axis{Label: "skills", Log: true}, Y: chart.Axis{Label: "milliseconds", Log: true}}
	least, most := math.Inf(1), 0.0
	add := func(series *chart.Series, size int, t *bench.Timing) {
		if t != nil {
			series.Points = append(series.Points, chart.Point{X: float64(size), Y: 1000 * t.Median})
			least, most = min(least, 1000*t.Median), max(most, 1000*t.Median)
		}
	}
	named := func(name string, exponent *float64) string {
		if exponent == nil {
			return name
		}
		return fmt.Sprintf("%s, n^%.2f", name, *exponent)
	}
	for i, b := range result.Benchmarks {
		fast := chart.Series{Name: named(b.Name, b.FastExponent), Colour: i}
		slow := chart.Series{Name: named(b.Name+" (all pairs)", b.SlowExponent), Colour: i, Dashed: true}
		for _, row := range b.Rows {
			add(&fast, row.Size, &row.Fast)
			add(&slow, row.Size, row.Slow)
			c.X.Ticks = append(c.X.Ticks, float64(row.Size))
		}
		c.Series = append(c.Series, fast)
		if slow.Points != nil {
			c.Series = append(c.Series, slow)
		}
	}
	c.X.Ticks = lists.Set(c.X.Ticks)
	for power := int(math.Floor(math.Log10(least))); power <= int(math.Ceil(math.Log10(most))); power++ {
		c.Y.Ticks = append(c.Y.Ticks, math.Pow10(power))
	}
	return c
}
