package render

import (
	_ "embed"
	"html/template"
	"slices"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

var (
	//go:embed report.html
	pageSource string
	//go:embed report.css
	pageStyle string
	//go:embed report.js
	pageScript string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("report").Funcs(template.FuncMap{"visible": Visible, "location": location}).Parse(pageSource))
})

// These keep the page quick to open whatever the catalog. JSON has everything.
const (
	maxExcerpted  = 1500 // findings
	maxPageItems  = 100  // members or pieces of evidence of one finding
	maxPageIssues = 1000 // problems, or stale entries
)

type page struct {
	Report
	Tally    string
	Coverage []string
	Classes  []pairClass
	Levels   []choice
	Rules    []choice
	Tiles    []tile
	Untiled  int
	Cards    []card
	Omitted  int
	Style    template.CSS
	Script   template.JS
}

type choice struct {
	Name  string
	Count int
}

type pairClass struct {
	Name, Count string
	Percent     float64
}

type card struct {
	detector.Finding
	MoreMembers, MoreEvidence int
	Tile                      int
	Excerpts                  []excerpt
}

// HTML writes one self-contained page.
func (p Printer) HTML(r Report) error {
	findings, omitted := r.listed()
	view := page{
		Report: r, Tally: r.tally(), Coverage: r.coverage(), Classes: pairClasses(r.Coverage), Omitted: omitted,
		Style: template.CSS(pageStyle), Script: template.JS(pageScript),
	}
	view.Problems, _ = first(r.Problems, maxPageIssues)
	view.Stale, _ = first(r.Stale, maxPageIssues)
	tiles, tileOf := mapOf(findings)
	view.Tiles, view.Untiled = first(tiles, maxTiles)
	for i, f := range findings {
		c := card{Finding: f, Tile: tileOf[i]}
		c.Members, c.MoreMembers = first(f.Members, maxPageItems)
		c.Evidence, c.MoreEvidence = first(f.Evidence, maxPageItems)
		if i < maxExcerpted {
			c.Excerpts = r.excerpts(f)
		}
		view.Cards = append(view.Cards, c)
		view.Levels, view.Rules = tallied(view.Levels, f.Level), tallied(view.Rules, f.Rule)
	}
	return pageTemplate().Execute(p, view)
}

func tallied[T corpus.Level | detector.Rule](choices []choice, name T) []choice {
	i := slices.IndexFunc(choices, func(c choice) bool { return c.Name == string(name) })
	if i < 0 {
		return append(choices, choice{string(name), 1})
	}
	choices[i].Count++
	return choices
}

func pairClasses(c detector.Coverage) (classes []pairClass) {
	if c.Pairs == 0 {
		return nil
	}
	add := func(name string, pairs int64) {
		classes = append(classes, pairClass{name, thousands(pairs), 100 * float64(pairs) / float64(c.Pairs)})
	}
	add("judged", c.Judged)
	if c.Family != nil {
		add("only common actions shared", *c.Family)
		add("too few shared", *c.UnderMinShared)
	} else {
		add("too few distinctive actions shared", c.NotJudged)
	}
	add("too little code", c.UnderFloor)
	return classes
}
