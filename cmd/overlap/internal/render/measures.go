package render

import (
	"fmt"
	"math"

	"golang.org/x/perf/benchunit"

	"github.com/overlap-lint/overlap/bench"
	"github.com/overlap-lint/overlap/bench/score"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/chart"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// Bench writes a table of benchmark results. For each job and catalog size it gives the median time
// with its confidence interval, the memory allocated, and the speed-up over comparing all pairs. A
// last row for each job says how its time grows with the size.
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

// Score writes precision and recall, and then each pair that was missed or wrongly reported. If isGate
// is false, the result is from another detector that only ranks pairs, so Score writes only the
// average precision.
func (p Printer) Score(r score.Result, isGate bool) {
	if isGate {
		rows := [][]piece{{{}, bold.f("precision"), bold.f("recall")}, rateRow("blocking", r.Blocking), rateRow("reported", r.Reported)}
		for _, rule := range r.ByRule {
			rows = append(rows, rateRow("  "+string(rule.Rule), rule.Rates))
		}
		p.table("", rows)
		p.line(dim.f("Blocking is errors, and reported is errors and warnings. In brackets: 95%% intervals."))
		p.line()
		p.scoredPairs("missed", r.Pairs, func(pair score.Pair) bool { return pair.IsOverlap() && !pair.IsReported() })
		p.scoredPairs("false alarms", r.Pairs, func(pair score.Pair) bool { return !pair.IsOverlap() && pair.IsReported() })
	}
	p.line(bold.f("average precision "), optional("%.3f", r.AveragePrecision),
		plain.f(" on %s, of which %d overlap", Count(len(r.Pairs), "pair"), r.Blocking.Overlaps))
}

func rateRow(name string, r score.Rates) []piece {
	rate := func(value *float64, interval *[2]float64, of int) piece {
		if value == nil {
			return piece{dim, "-"}
		}
		return plain.f("%.2f [%.2f, %.2f] %d of %d", *value, interval[0], interval[1], r.Right, of)
	}
	return []piece{{plain, name}, rate(r.Precision, r.PrecisionInterval, r.Found), rate(r.Recall, r.RecallInterval, r.Overlaps)}
}

func (p Printer) scoredPairs(title string, pairs []score.Pair, isListed func(score.Pair) bool) {
	pairs = lists.Filter(pairs, isListed)
	if pairs == nil {
		return
	}
	p.line(bold.f("%s: %d", title, len(pairs)))
	p.table("  ", lists.Map(pairs, func(pair score.Pair) []piece {
		return []piece{dim.f("%.2f", pair.Likelihood), {plain, pair.Label}, plain.f("%s %s", pair.Level, pair.Rule), cyan.f("%s  %s", pair.Left, pair.Right)}
	}))
	p.line()
}

var quarters = []float64{0, 0.25, 0.5, 0.75, 1}

// PrecisionChart plots precision against recall for each cut-off in the list of pairs ranked by
// likelihood. It also marks the points for the gate's errors, and for its errors and warnings.
func PrecisionChart(r score.Result) chart.Chart {
	ranking := chart.Series{Name: "by likelihood"}
	ranking.Points = lists.Map(score.Curve(r.Pairs), func(point score.Point) chart.Point { return chart.Point{X: point.Recall, Y: point.Precision} })
	c := chart.Chart{
		Title: "Precision against recall", X: chart.Axis{Label: "recall", Ticks: quarters},
		Y: chart.Axis{Label: "precision", Ticks: quarters}, Series: []chart.Series{ranking},
	}
	mark := func(name string, colour int, rates score.Rates) {
		if rates.Precision != nil && rates.Recall != nil {
			c.Series = append(c.Series, chart.Series{Name: name, Colour: colour, Points: []chart.Point{{X: *rates.Recall, Y: *rates.Precision}}})
		}
	}
	mark("errors", 1, r.Blocking)
	mark("errors and warnings", 2, r.Reported)
	return c
}
