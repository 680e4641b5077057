package render

import (
	"slices"

	"github.com/overlap-lint/overlap/calibrate"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/chart"
)

func (p Printer) outliers(outliers []calibrate.Outlier) {
	if len(outliers) == 0 {
		return
	}
	p.line(yellow.f("%s", Count(len(outliers), "outlier")), plain.f(", left out of the ceiling: merge each pair, or if it is two jobs, label it distinct"))
	shown, more := first(outliers, 2*shownMembers)
	for _, outlier := range shown {
		p.line(dim.f("  %.2f ", outlier.Containment), cyan.f("%s ~ %s", outlier.Pair[0], outlier.Pair[1]))
	}
	if more > 0 {
		p.line(dim.f("  … and %d more (--json lists all)", more))
	}
	p.line()
}

// A sweepLine is one measure, at each threshold.
type sweepLine struct {
	name string
	of   func(calibrate.Step) *float64
}

// sweepLines returns the measures that are defined somewhere.
func sweepLines(steps []calibrate.Step) []sweepLine {
	return slices.DeleteFunc([]sweepLine{
		{"caught", func(s calibrate.Step) *float64 { return s.Reach }},
		{"precision", func(s calibrate.Step) *float64 { return s.Precision }},
		{"recall", func(s calibrate.Step) *float64 { return s.Recall }},
	}, func(line sweepLine) bool {
		return !slices.ContainsFunc(steps, func(s calibrate.Step) bool { return line.of(s) != nil })
	})
}

func (p Printer) sweep(r calibrate.Result) {
	lines := sweepLines(r.Sweep)
	if len(lines) == 0 {
		return
	}
	p.line(bold.f("Sweep"), plain.f(": pairs that each threshold would block, and the share that it would catch of plants in other words"))
	rows := [][]piece{{{dim, "threshold"}}, {{plain, "blocked"}}}
	for _, line := range lines {
		rows = append(rows, []piece{{plain, line.name}})
	}
	for _, step := range r.Sweep {
		rows[0], rows[1] = append(rows[0], dim.f("%.2f", step.Threshold)), append(rows[1], plain.f("%d", step.Blocked))
		for i, line := range lines {
			rows[2+i] = append(rows[2+i], optional("%.2f", line.of(step)))
		}
	}
	p.table("  ", rows)
	p.line()
}

// SweepChart plots what each threshold buys. The numbers on the first line are the pairs that would block.
func SweepChart(r calibrate.Result) chart.Chart {
	c := chart.Chart{
		Title: "Planted duplicates caught by threshold, with the pairs that would block",
		X:     chart.Axis{Label: "max-overlap"}, Y: chart.Axis{Label: "share", Ticks: quarters},
	}
	for _, step := range r.Sweep {
		c.X.Ticks = append(c.X.Ticks, step.Threshold)
	}
	for i, line := range sweepLines(r.Sweep) {
		series := chart.Series{Name: line.name, Colour: i}
		for _, step := range r.Sweep {
			if value := line.of(step); value != nil {
				series.Points = append(series.Points, chart.Point{X: step.Threshold, Y: *value, Note: map[int]string{0: thousands(step.Blocked)}[i]})
			}
		}
		c.Series = append(c.Series, series)
	}
	return c
}
