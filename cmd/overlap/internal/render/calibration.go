package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/calibrate"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/chart"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

func adviceText(a calibrate.Advice) string {
	switch {
	case a.Status == calibrate.InsufficientData && a.JudgedPairs > 0:
		return fmt.Sprintf("insufficient-data: every judged pair is an outlier or is labelled, so there is no band; keep max-overlap %v", a.Current)
	case a.Status == calibrate.InsufficientData:
		return fmt.Sprintf("insufficient-data: no pair is judged, so there is no band; keep max-overlap %v", a.Current)
	case a.Status == calibrate.Saturated && slices.ContainsFunc(*a.Outliers, func(o calibrate.Outlier) bool { return !o.Declared }):
		return fmt.Sprintf("saturated: no multiple of 0.05 lies between the ceiling (%.4f) and the outliers; fix or label those first", *a.Ceiling)
	case a.Status == calibrate.Saturated:
		return fmt.Sprintf("saturated: %s and %s (%.4f) leave no multiple of 0.05 in the band; look at that pair first",
			a.CeilingPair[0], a.CeilingPair[1], *a.Ceiling)
	case *a.InBand:
		return fmt.Sprintf("max-overlap %v is in the band; the recommended value is %v", a.Current, *a.Recommended)
	case *a.Recommended > max(a.Current, detector.DefaultPolicy().MaxOverlap):
		return fmt.Sprintf("max-overlap %v is below the band; %v is in it, but catches fewer duplicates", a.Current, *a.Recommended)
	default:
		return fmt.Sprintf("max-overlap %v is outside the band; set max-overlap: %v", a.Current, *a.Recommended)
	}
}

// Calibration writes the full output of the calibrate command. written is the settings file that
// --write has changed, or "".
func (p Printer) Calibration(r calibrate.Result, written string) {
	p.band(r.Advice)
	if r.Ceiling != nil {
		p.silenced(r)
		p.curve(r)
	}
	p.sweep(r)
	p.reach(r)
	if r.Cost != nil {
		p.line(yellow.f("%v is looser than the default", *r.Recommended),
			plain.f(": the sweep would catch %.0f%% of its planted duplicates, down from %.0f%%.", 100*r.Cost.AtRecommended, 100*r.Cost.AtDefault))
	}
	if written != "" {
		p.Linef("Set max-overlap: %v in %s.", *r.Recommended, written)
	} else {
		p.line(bold.f("%s", adviceText(r.Advice)))
	}
}

// BandCheck writes the output of calibrate --check: the band (the range of max-overlap values that
// suit the catalog), and whether the current value is in it.
func (p Printer) BandCheck(a calibrate.Advice) {
	p.band(a)
	p.line(bold.f("%s", adviceText(a)))
	if a.NeedsChange() {
		p.Linef("Before you change it, run overlap calibrate without --check to see what the new value would catch.")
	}
}

func (p Printer) band(a calibrate.Advice) {
	p.outliers(*a.Outliers)
	if a.Ceiling == nil {
		return
	}
	pairs, isWeak := a.RestsOn()
	evidence := Count(pairs, "judged pair")
	if isWeak {
		evidence += ": weak evidence"
	}
	top := fmt.Sprintf("up to %.4f", a.Band.UpTo)
	if a.Band.UpTo == 1 {
		top = "below 1"
	}
	rows := [][]piece{
		{bold.f("ceiling"), plain.f("%.4f, between %s and %s", *a.Ceiling, a.CeilingPair[0], a.CeilingPair[1])},
		{bold.f("rests on"), plain.f("%s", evidence)},
		{bold.f("band"), plain.f("above %.4f, %s", a.Band.Above, top)},
	}
	if a.LabelledPairs > 0 {
		rows = slices.Insert(rows, 2, []piece{bold.f("leaves out"), plain.f("%s labelled distinct", Count(a.LabelledPairs, "pair"))})
	}
	if a.Recommended != nil {
		rows = append(rows, []piece{bold.f("recommended"), green.f("%v", *a.Recommended)})
	}
	p.table("", append(rows, []piece{bold.f("current"), plain.f("%v", a.Current)}))
	p.line()
}

func (p Printer) silenced(r calibrate.Result) {
	if len(r.Silenced) == 0 {
		return
	}
	p.line(yellow.f("%v would silence %s", *r.Recommended, Count(len(r.Silenced), "finding")), plain.f("; read them first"))
	for _, finding := range r.Silenced {
		p.finding(finding, shownLines)
	}
	p.line()
}

const curveWidth = 40

func (p Printer) curve(r calibrate.Result) {
	p.line(bold.f("Ceiling by size"), plain.f(", over %s each: ● median, ─ 10th to 90th percentile, │ current", Count(r.Trials, "random subset")))
	column := func(value float64) int { return int(math.Round(value * curveWidth)) }
	rows := [][]piece{{
		dim.f("skills"), dim.f("%-*s%-*s1", curveWidth/2-1, "0", curveWidth/2+1, "0.5"),
		dim.f("median"), dim.f("p10"), dim.f("p90"), dim.f("no pair"),
	}}
	for _, point := range r.Sizes {
		track := slices.Repeat([]rune{' '}, curveWidth+1)
		if point.Median != nil {
			for i := column(*point.P10); i <= column(*point.P90); i++ {
				track[i] = '─'
			}
		}
		track[column(r.Current)] = '│'
		if point.Median != nil {
			track[column(*point.Median)] = '●'
		}
		rows = append(rows, []piece{
			plain.f("%6d", point.Size), {cyan, string(track)}, optional("%.2f", point.Median),
			optional("%.2f", point.P10), optional("%.2f", point.P90),
			plain.f("%d", point.Undefined),
		})
	}
	p.table("  ", rows)
	p.line(dim.f("  The curve describes this catalog, and is no forecast: a subset never has a higher ceiling than the whole."))
	p.line()
}

func optional(format string, value *float64) piece {
	if value == nil {
		return piece{dim, "-"}
	}
	return plain.f(format, *value)
}

func (p Printer) reach(r calibrate.Result) {
	if r.Sampled == 0 {
		return
	}
	p.line(bold.f("Reach"), plain.f(" at %v: planted duplicates caught, for %d of %s", r.Current, r.Sampled, Count(r.Skills, "skill")))
	p.Linef("  copy %.0f%%, paraphrase %.0f%%, half slice %.0f%%, drifted fork %.0f%%",
		100**r.Reach.Copy, 100**r.Reach.Paraphrase, 100**r.Reach.Slice, 100**r.Reach.Drift)
	shown, more := lists.First(r.Unguarded, shownMembers)
	var rows [][]piece
	for _, skill := range shown {
		rows = append(rows, []piece{plain.f("unguarded:"), {cyan, skill.Path}, {dim, strings.Join(skill.Missed, ", ")}})
	}
	p.table("  ", rows)
	if more > 0 {
		p.line(dim.f("  … and %d more (--json lists all)", more))
	}
	p.line()
}

// CeilingChart plots the ceiling (the highest overlap in actions of any compared pair) for random
// subsets of the catalog, by the size of the subset. A dashed line marks the current max-overlap.
func CeilingChart(r calibrate.Result) chart.Chart {
	ceiling := chart.Series{Name: "median ceiling, 10–90% shaded"}
	current := chart.Series{Name: fmt.Sprint("current max-overlap ", r.Current), Dashed: true, Colour: 1}
	x := chart.Axis{Label: "skills in the subset", Log: true}
	for _, point := range r.Sizes {
		size := float64(max(1, point.Size))
		x.Ticks = append(x.Ticks, size)
		current.Points = append(current.Points, chart.Point{X: size, Y: r.Current})
		if point.Median == nil {
			continue
		}
		drawn := chart.Point{X: size, Y: *point.Median, Low: *point.P10, High: *point.P90}
		if point.Undefined > 0 {
			// Some random subsets (draws) of this size had no pair to measure. Label the point with
			// the number that did, since a median of two is less reliable than a median of forty.
			drawn.Note = Count(r.Trials-point.Undefined, "draw")
		}
		ceiling.Points = append(ceiling.Points, drawn)
	}
	return chart.Chart{
		Title: fmt.Sprintf("Highest containment among judged pairs, over %s of each size", Count(r.Trials, "random subset")),
		X:     x, Y: chart.Axis{Label: "containment", Ticks: []float64{0, 0.25, 0.5, 0.75, 1}},
		Series: []chart.Series{ceiling, current},
	}
}

func (p Printer) outliers(outliers []calibrate.Outlier) {
	if len(outliers) == 0 {
		return
	}
	p.line(yellow.f("%s", Count(len(outliers), "outlier")), plain.f(", left out of the ceiling: merge each pair, or if it is two jobs, label it distinct"))
	shown, more := lists.First(outliers, 2*shownMembers)
	for _, outlier := range shown {
		p.line(dim.f("  %.2f ", outlier.Containment), cyan.f("%s ~ %s", outlier.Pair[0], outlier.Pair[1]))
	}
	if more > 0 {
		p.line(dim.f("  … and %d more (--json lists all)", more))
	}
	p.line()
}

// A sweepLine is one row, such as precision, of the sweep table, which has a column for each
// max-overlap threshold that was tried. The function in the field "of" returns the row's value at
// one threshold, or nil if it has none.
type sweepLine struct {
	name string
	of   func(calibrate.Step) *float64
}

// sweepLines returns the rows (caught, precision and recall) of the table that compares values of
// max-overlap, one for each of steps. It omits a row that has no value at any step.
func sweepLines(steps []calibrate.Step) []sweepLine {
	return lists.Filter([]sweepLine{
		{"caught", func(s calibrate.Step) *float64 { return s.Reach }},
		{"precision", func(s calibrate.Step) *float64 { return s.Precision }},
		{"recall", func(s calibrate.Step) *float64 { return s.Recall }},
	}, func(line sweepLine) bool {
		return slices.ContainsFunc(steps, func(s calibrate.Step) bool { return line.of(s) != nil })
	})
}

func (p Printer) sweep(r calibrate.Result) {
	lines := sweepLines(r.Sweep)
	if len(lines) == 0 {
		return
	}
	p.line(bold.f("Sweep"), plain.f(": the pairs that each threshold would block, and the share of planted paraphrases that it would catch"))
	rows := [][]piece{{{dim, "threshold"}}, {{plain, "blocked"}}}
	for _, line := range lines {
		rows = append(rows, []piece{{plain, line.name}})
	}
	for _, step := range r.Sweep {
		rows[0] = append(rows[0], dim.f("%.2f", step.Threshold))
		rows[1] = append(rows[1], plain.f("%d", step.Blocked))
		for i, line := range lines {
			rows[2+i] = append(rows[2+i], optional("%.2f", line.of(step)))
		}
	}
	p.table("  ", rows)
	p.line()
}

// SweepChart plots the share of planted duplicates that each max-overlap threshold catches, with
// precision and recall if they are known. Each point of the first series is labelled with the number
// of the catalog's own pairs that would block at that threshold.
func SweepChart(r calibrate.Result) chart.Chart {
	c := chart.Chart{
		Title: "Planted duplicates caught by threshold, with the pairs that would block",
		X:     chart.Axis{Label: "max-overlap"}, Y: chart.Axis{Label: "share", Ticks: quarters},
	}
	c.X.Ticks = lists.Map(r.Sweep, func(step calibrate.Step) float64 { return step.Threshold })
	for i, line := range sweepLines(r.Sweep) {
		series := chart.Series{Name: line.name, Colour: i}
		for _, step := range r.Sweep {
			if value := line.of(step); value != nil {
				point := chart.Point{X: step.Threshold, Y: *value}
				if i == 0 {
					point.Note = thousands(step.Blocked)
				}
				series.Points = append(series.Points, point)
			}
		}
		c.Series = append(c.Series, series)
	}
	return c
}

// History writes the commits that the gate would have blocked.
func (p Printer) History(h calibrate.History) {
	commits, removed := 0, 0
	for i, block := range h.Blocked {
		if i == 0 || block.Commit != h.Blocked[i-1].Commit {
			commits++
			p.line(yellow.f("%.10s", block.Commit), plain.f(" %s", shortened(block.Subject, lineWidth)))
		}
		fate := plain.f(" (all still there)")
		if block.SinceRemoved {
			fate, removed = green.f(" (one was removed since)"), removed+1
		}
		p.line(bold.f("  %s", block.Rule), plain.f(": %s", block.Message), fate)
		p.line(dim.f("    %s", brief(block.Members, ", ", 2*lineWidth)))
	}
	if commits > 0 {
		p.line()
	}
	p.Linef("Of the last %s to the catalog, the gate would have blocked %d, with %s; a member of %d was removed since.",
		Count(h.Commits, "commit"), commits, Count(len(h.Blocked), "error"), removed)
}
