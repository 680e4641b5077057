package render

import (
	_ "embed"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strings"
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
	//go:embed diff.js
	diffScript string
	//go:embed panels.js
	panelScript string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"visible": Visible, "location": location, "marks": marksOf, "standing": standingOf, "shown": firstItems}
	return template.Must(template.New("report").Funcs(functions).Parse(pageSource))
})

// These keep the page quick to open whatever the catalog. JSON has everything.
const (
	maxPageText   = 24 << 20 // bytes of the files that findings name
	maxPageItems  = 100      // pieces of evidence of one finding
	maxPageIssues = 1000     // problems, groups, or stale entries
)

type page struct {
	Report
	Tally      string
	Coverage   []string
	Classes    []pairClass
	Levels     []choice
	Rules      []choice
	Cards      []card
	Omitted    int
	Groups     []detector.CleanupGroup
	MoreGroups int
	Issues     []problemEntry
	MoreIssues int
	StaleLists []staleList
	// Data is for the script, which makes a diff when it is asked for.
	Data struct {
		Files    map[string][]string `json:"files"` // by path: the lines
		Findings []pageFinding       `json:"findings"`
		// Names has those of every entry, and Bundles a digest of each bundled file of the members, by main file.
		Names   []string                     `json:"names"`
		Bundles map[string]map[string]string `json:"bundles"`
	}
	Style  template.CSS
	Script template.JS

	textLeft int
	keeperOf map[string]*detector.CleanupGroup // by what it drops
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
	Where            string // for a finding whose message names no member
	Keeper           *detector.CleanupGroup
	Purpose, Command string // that settles it
	Items, Lines     []string
	MoreEvidence     int
}

type pageFinding struct {
	Members []pageMember `json:"members"`
	Between [2]int       `json:"between"`
	Actions []string     `json:"actions,omitempty"` // to mark where they are spelt
}

type pageMember struct {
	Names      []string `json:"names"`
	IsScenario bool     `json:"scenario,omitempty"`
	Place      string   `json:"place"`
	File       string   `json:"file"`
	Spans      [][2]int `json:"spans,omitempty"` // none is the whole file
	Seen       string   `json:"seen,omitempty"`  // the bundled file that has the evidence
}

// HTML writes one self-contained page.
func (p Printer) HTML(r Report) error {
	findings, omitted := r.listed()
	view := &page{
		Report: r, Tally: r.tally(), Coverage: r.coverage(), Classes: pairClasses(r.Coverage), Omitted: omitted, StaleLists: r.stale(maxPageIssues),
		Style: template.CSS(pageStyle), Script: template.JS(diffScript + panelScript + pageScript), textLeft: maxPageText,
	}
	view.Issues, view.MoreIssues = first(foldProblems(r.Problems), maxPageIssues)
	view.Groups, view.MoreGroups = first(r.Plan.Groups, maxPageIssues)
	view.Data.Files, view.Data.Findings = map[string][]string{}, []pageFinding{}
	view.Data.Names, view.Data.Bundles, view.keeperOf = []string{}, map[string]map[string]string{}, map[string]*detector.CleanupGroup{}
	for _, main := range slices.Sorted(maps.Keys(r.Entries)) {
		view.Data.Names = append(view.Data.Names, visibleAll(r.Entries[main].Names)...)
	}
	for i, group := range r.Plan.Groups {
		for _, drop := range group.Drop {
			view.keeperOf[drop.Path] = &r.Plan.Groups[i]
		}
	}
	for _, f := range findings {
		view.add(f)
	}
	return pageTemplate().Execute(p, view)
}

func (view *page) add(f detector.Finding) {
	c, data := card{Finding: f}, pageFinding{Between: f.Compared()}
	evidence, more := first(f.Evidence, maxPageItems)
	c.MoreEvidence = more
	c.Purpose, c.Command = view.settling(f)
	for _, e := range evidence {
		switch {
		case e.IsLine:
			c.Lines = append(c.Lines, e.Text)
		case !e.IsInMessage:
			c.Items = append(c.Items, e.Text)
		}
		if e.Spelling != "" {
			data.Actions = append(data.Actions, e.Spelling)
		}
	}
	if m := f.Members[0]; m.IsScenario {
		c.Where = fmt.Sprintf("%s · %s", m.Name, location(m))
	}
	for _, m := range f.Members {
		member := pageMember{
			Names: visibleAll(append([]string{m.Name}, view.Entries[m.Path].Names...)), IsScenario: m.IsScenario,
			Place: Visible(location(m)), File: view.embed(m.Path), Spans: m.Spans, Seen: view.embed(m.SeenPath),
		}
		if m.EndLine > 0 {
			member.Spans = [][2]int{{m.Line, m.EndLine}}
		}
		data.Members = append(data.Members, member)
		view.embedBundle(m.Path)
		if group := view.keeperOf[m.Path]; group != nil && detector.Define(f.Rule).IsAboutPair && f.Has(group.Keep) {
			c.Keeper = group
		}
	}
	view.Cards, view.Data.Findings = append(view.Cards, c), append(view.Data.Findings, data)
	view.Levels, view.Rules = tallied(view.Levels, f.Level), tallied(view.Rules, f.Rule)
}

// embed puts a file in the page once, if there is room, and returns its key.
func (view *page) embed(path string) string {
	key := Visible(path)
	if _, isTried := view.Data.Files[key]; isTried || path == "" || view.textLeft <= 0 {
		return key
	}
	text, err := view.Source(path)
	view.Data.Files[key], view.textLeft = nil, view.textLeft-len(text)
	if err == nil {
		for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
			view.Data.Files[key] = append(view.Data.Files[key], Visible(strings.ReplaceAll(line, "\t", "    ")))
		}
	}
	return key
}

func (view *page) embedBundle(main string) {
	key := Visible(main)
	if files := view.Entries[main].Files; len(files) > 0 && view.Data.Bundles[key] == nil {
		view.Data.Bundles[key] = map[string]string{}
		for name, digest := range files {
			view.Data.Bundles[key][Visible(name)] = digest
		}
	}
}

// firstItems cuts a long list, and counts the rest in one more item.
func firstItems(items []string) []string {
	shown, more := first(items, maxPageItems)
	if more > 0 {
		return append(slices.Clip(shown), fmt.Sprintf("… and %s more, which overlap cleanup --json lists", thousands(more)))
	}
	return shown
}

func visibleAll(texts []string) []string {
	visible := make([]string, len(texts))
	for i, text := range texts {
		visible[i] = Visible(text)
	}
	return slices.Compact(visible)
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
