package render

import (
	"github.com/overlap-lint/overlap/bench/score"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/chart"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// Score writes the measures, and then each miss and false alarm. Another detector has only a ranking.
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

// PrecisionChart plots precision against recall, down the ranking.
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
