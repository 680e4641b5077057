// Package chart draws a line chart as a self-contained SVG.
package chart

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Chart is a line chart with a title, two axes and a legend.
type Chart struct {
	Title  string
	X, Y   Axis
	Series []Series
}

// An Axis is the X or Y axis of a chart. It covers the values from its first tick to its last.
type Axis struct {
	Label string
	Ticks []float64 // ascending
	Log   bool
}

// A Series is one line of a chart, with its name in the legend.
type Series struct {
	Name   string
	Points []Point
	Colour int // an index into the palette
	Dashed bool
}

// A Point is one point of a Series. If High is set, the range from Low to High is shaded around the
// line.
type Point struct {
	X, Y, Low, High float64
	Note            string // text to draw above the point
}

const (
	width, height            = 900, 440
	left, right, top, bottom = 70, 650, 45, 385
)

// The Okabe-Ito colours, which colour-blind readers can tell apart.
var colours = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#000000"}

func (a Axis) scale(value, from, to float64) float64 {
	low, high := a.Ticks[0], a.Ticks[len(a.Ticks)-1]
	if a.Log {
		value, low, high = math.Log(value), math.Log(low), math.Log(high)
	}
	if low == high {
		return (from + to) / 2
	}
	return math.Round(10*(from+(to-from)*(value-low)/(high-low))) / 10
}

func (c Chart) x(value float64) float64 { return c.X.scale(value, left+20, right-20) }
func (c Chart) y(value float64) float64 { return c.Y.scale(value, bottom, top) }

// SVG returns the chart as an SVG document. Each axis must have at least one tick.
func (c Chart) SVG() []byte {
	var svg bytes.Buffer
	text := func(x, y float64, attributes, content string) {
		fmt.Fprintf(&svg, "<text x=\"%v\" y=\"%v\" %s>%s</text>\n", x, y, attributes, html.EscapeString(content))
	}
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d" font-family="sans-serif" font-size="13" role="img">`,
		width, height)
	fmt.Fprintf(&svg, "\n<title>%s</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n", html.EscapeString(c.Title))
	text(left, 24, `font-size="15" font-weight="bold"`, c.Title)
	for _, tick := range c.Y.Ticks {
		fmt.Fprintf(&svg, "<path d=\"M%d %vH%d\" stroke=\"#ddd\"/>\n", left, c.y(tick), right)
		text(left-8, c.y(tick)+4, `text-anchor="end"`, strconv.FormatFloat(tick, 'f', -1, 64))
	}
	next := math.Inf(1)
	for _, tick := range slices.Backward(c.X.Ticks) {
		fmt.Fprintf(&svg, "<path d=\"M%v %dv5\" stroke=\"#555\"/>\n", c.x(tick), bottom)
		if label := strconv.FormatFloat(tick, 'f', -1, 64); next-c.x(tick) > 9*float64(len(label)) {
			text(c.x(tick), bottom+19, `text-anchor="middle"`, label)
			next = c.x(tick)
		}
	}
	text((left+right)/2, bottom+42, `text-anchor="middle" fill="#555"`, c.X.Label)
	text(-(top+bottom)/2, 16, `text-anchor="middle" fill="#555" transform="rotate(-90)"`, c.Y.Label)
	for i, series := range c.Series {
		stroke := c.draw(&svg, series)
		fmt.Fprintf(&svg, "<path d=\"M%d %dh24\" %s/>\n", right+12, top+6+20*i, stroke)
		text(right+42, float64(top+10+20*i), `font-size="12"`, series.Name)
	}
	svg.WriteString("</svg>\n")
	return svg.Bytes()
}

// draw writes one series to svg. It returns the SVG attributes of the line, so that the legend can
// draw the same style.
func (c Chart) draw(svg *bytes.Buffer, s Series) string {
	colour := colours[s.Colour%len(colours)]
	stroke := `fill="none" stroke-width="2" stroke="` + colour + `"`
	if s.Dashed {
		stroke += ` stroke-dasharray="6 4"`
	}
	var line, band []string
	for _, p := range s.Points {
		at := func(y float64) string { return fmt.Sprint(c.x(p.X), ",", c.y(y)) }
		line = append(line, at(p.Y))
		if p.High > 0 {
			band = slices.Concat([]string{at(p.High)}, band, []string{at(p.Low)})
		}
		if p.Note != "" {
			fmt.Fprintf(svg, "<text x=\"%v\" y=\"%v\" text-anchor=\"middle\" font-size=\"11\">%s</text>\n",
				c.x(p.X), c.y(p.Y)-9, html.EscapeString(p.Note))
		}
		if !s.Dashed || len(s.Points) == 1 {
			fmt.Fprintf(svg, "<circle cx=\"%v\" cy=\"%v\" r=\"3\" fill=\"%s\"/>\n", c.x(p.X), c.y(p.Y), colour)
		}
	}
	if band != nil {
		fmt.Fprintf(svg, "<polygon points=\"%s\" fill=\"%s\" fill-opacity=\"0.18\"/>\n", strings.Join(band, " "), colour)
	}
	fmt.Fprintf(svg, "<polyline points=\"%s\" %s/>\n", strings.Join(line, " "), stroke)
	return stroke
}

// Stacked draws charts one above the other, in one SVG.
func Stacked(charts ...Chart) []byte {
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d">`+"\n",
		width, height*len(charts))
	for i, c := range charts {
		svg = fmt.Appendf(svg, "<g transform=\"translate(0 %d)\">\n%s</g>\n", height*i, c.SVG())
	}
	return append(svg, "</svg>\n"...)
}

// IsChart reports whether head, the first bytes of a file, looks like the output of Chart.SVG or
// Stacked.
func IsChart(head []byte) bool { return chartStart.Match(head) }

var chartStart = regexp.MustCompile(`^(<svg [^>]*>\s*<g transform="translate\(0 0\)">\s*)?` +
	`<svg xmlns="[^"]*" viewBox="0 0 900 440" width="900" height="440" font-family="sans-serif" font-size="13" role="img">\s*<title>`)
