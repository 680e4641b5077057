package render

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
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

// These limits keep the HTML page quick to open, however large the catalog is. JSON output has no such
// limits.
const (
	maxPageText   = 24 << 20 // total bytes of the embedded files that findings name
	maxBundleText = 8 << 20  // total bytes of the bundled files that differ between a finding's members
	maxPageItems  = 100      // items in one finding's evidence, or in the list of what only one entry has
	maxPageIssues = 1000     // items in each list of file problems, clean-up groups or stale records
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
	// Data is embedded in the page as JSON. The page's script uses it to compute a diff when the
	// reader opens one.
	Data struct {
		Files    map[string][]string `json:"files"` // the lines of each file, keyed by path
		Findings []pageFinding       `json:"findings"`
		// Names lists the names of all entries. Bundles has the digests of the files that are
		// bundled with each entry in a finding, keyed by the entry's main file and then by file
		// name.
		Names   []string                     `json:"names"`
		Bundles map[string]map[string]string `json:"bundles"`
		// IsPartial is true if Names does not cover the whole catalog. That happens with a stored
		// index, from which only the entries near the candidates are read.
		IsPartial bool `json:"partial"`
	}
	Style  template.CSS
	Script template.JS

	textLeft int
	files    map[string]corpus.File // the entries' files, keyed by path
	// keeperOf maps the main file of each entry that cleanup would drop to its group of duplicates,
	// which names the entry to keep.
	keeperOf map[string]*detector.CleanupGroup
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
	Where            string // the members' paths; set only if the message does not name them
	Keeper           *detector.CleanupGroup
	Purpose, Command string // the command that resolves the finding, and what it is for
	Items, Lines     []string
	MoreEvidence     int
}

type pageFinding struct {
	Members []pageMember `json:"members"`
	Between [2]int       `json:"between"`
	Actions []string     `json:"actions,omitempty"` // text to highlight in the diff
}

type pageMember struct {
	Names      []string `json:"names"`
	IsScenario bool     `json:"scenario,omitempty"`
	Place      string   `json:"place"`
	File       string   `json:"file"`
	Spans      [][2]int `json:"spans,omitempty"` // line ranges to show; empty means the whole file
	Marked     [][2]int `json:"marked,omitempty"`
	Seen       string   `json:"seen,omitempty"` // the key in Data.Files of the bundled file with the evidence
}

// HTML writes the report as one HTML page, with its styles, scripts and data embedded.
func (p Printer) HTML(r Report) error {
	findings, omitted := r.listed()
	view := &page{
		Report: r, Tally: r.tally(), Coverage: r.coverage(), Classes: pairClasses(r.Coverage), Omitted: omitted, StaleLists: r.stale(maxPageIssues),
		Style: template.CSS(pageStyle), Script: template.JS(diffScript + panelScript + pageScript), textLeft: maxPageText,
	}
	view.Issues, view.MoreIssues = lists.First(foldProblems(r.Problems), maxPageIssues)
	view.Groups, view.MoreGroups = lists.First(r.Plan.Groups, maxPageIssues)
	view.Data.Files, view.Data.Findings = map[string][]string{}, []pageFinding{}
	view.Data.Names = []string{}
	view.Data.Bundles = map[string]map[string]string{}
	view.keeperOf = map[string]*detector.CleanupGroup{}
	view.Data.IsPartial, view.files = r.Coverage.Stored > len(r.Outlines), map[string]corpus.File{}
	for _, main := range slices.Sorted(maps.Keys(r.Outlines)) {
		for _, file := range r.Outlines[main].Files {
			view.files[file.Path] = file
		}
		view.Data.Names = append(view.Data.Names, slices.Compact(lists.Map(r.Outlines[main].Names, Visible))...)
	}
	for i, group := range r.Plan.Groups {
		for _, drop := range group.Drop {
			view.keeperOf[drop.Path] = &r.Plan.Groups[i]
		}
	}
	for _, f := range findings {
		view.add(f)
	}
	view.Levels = choices(findings, func(f detector.Finding) string { return string(f.Level) })
	view.Rules = choices(findings, func(f detector.Finding) string { return string(f.Rule) })
	view.textLeft = maxBundleText
	for _, f := range findings {
		view.embedDifferingFiles(f)
	}
	return pageTemplate().Execute(p, view)
}

func (view *page) add(f detector.Finding) {
	c, data := card{Finding: f}, pageFinding{Between: f.Compared()}
	evidence, more := lists.First(f.Evidence, maxPageItems)
	c.MoreEvidence = more
	c.Purpose, c.Command = view.settling(f)
	c.Items, c.Lines = evidenceOf(evidence)
	for _, e := range evidence {
		if e.Spelling != "" {
			data.Actions = append(data.Actions, e.Spelling)
		}
	}
	if m := f.Members[0]; m.IsScenario {
		c.Where = fmt.Sprintf("%s · %s", m.Name, location(m))
	} else if len(f.Members) > 2 || !strings.Contains(f.Message, cmp.Or(view.Outlines[m.Path].Name, m.Name)) || f.Rule == detector.SameName {
		c.Where = brief(slices.Compact(lists.Map(f.Members, idOf)), ", ", lineWidth)
	}
	for _, m := range f.Members {
		member := pageMember{
			Names: slices.Compact(lists.Map(append([]string{m.Name}, view.Outlines[m.Path].Names...), Visible)), IsScenario: m.IsScenario,
			Place: Visible(location(m)), File: view.embed(m.Path), Spans: m.Spans, Marked: m.Marked, Seen: view.embed(m.SeenPath),
		}
		if m.EndLine > 0 && !m.IsScenario {
			member.Spans = [][2]int{{m.Line, m.EndLine}}
		}
		data.Members = append(data.Members, member)
		view.embedBundle(m.Path)
		if group := view.keeperOf[m.Path]; group != nil && detector.Define(f.Rule).IsAboutPair && f.Has(group.Keep) {
			c.Keeper = group
		}
	}
	view.Cards = append(view.Cards, c)
	view.Data.Findings = append(view.Data.Findings, data)
}

// embed adds the text of a file to the page, unless it is already there or the size limit has been
// reached. It returns the file's key in Data.Files.
func (view *page) embed(path string) string {
	key := Visible(path)
	if _, isTried := view.Data.Files[key]; isTried || path == "" || view.textLeft <= 0 {
		return key
	}
	text, err := view.textOf(path)
	view.Data.Files[key], view.textLeft = nil, view.textLeft-len(text)
	if err == nil {
		for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
			view.Data.Files[key] = append(view.Data.Files[key], Visible(strings.ReplaceAll(line, "\t", "    ")))
		}
	}
	return key
}

func (view *page) textOf(path string) (string, error) {
	if file, isOfEntry := view.files[path]; isOfEntry {
		return file.Text()
	}
	return view.Source(path)
}

func (view *page) embedBundle(main string) {
	key := Visible(main)
	if digests := view.Outlines[main].Digests; len(digests) > 0 && view.Data.Bundles[key] == nil {
		view.Data.Bundles[key] = map[string]string{}
		for name, digest := range digests {
			view.Data.Bundles[key][Visible(name)] = strconv.FormatUint(digest, 36)
		}
	}
}

// embedDifferingFiles embeds in the page the bundled files that have the same name but different
// contents in two members of f, such as two versions of scripts/run.sh.
func (view *page) embedDifferingFiles(f detector.Finding) {
	digestOf, differs := map[string]uint64{}, map[string]bool{}
	for _, m := range f.Members {
		for name, digest := range view.Outlines[m.Path].Digests {
			if other, exists := digestOf[name]; exists && other != digest {
				differs[name] = true
			}
			digestOf[name] = digest
		}
	}
	for _, name := range slices.Sorted(maps.Keys(differs)) {
		for _, m := range f.Members {
			if _, hasFile := view.Outlines[m.Path].Digests[name]; hasFile {
				view.embed(corpus.IDOf(m.Path) + "/" + name)
			}
		}
	}
}

// firstItems truncates a long list, and adds an item that says how many were left out.
func firstItems(items []string) []string {
	shown, more := lists.First(items, maxPageItems)
	if more > 0 {
		return append(slices.Clip(shown), fmt.Sprintf("… and %s more, which overlap cleanup --json lists", thousands(more)))
	}
	return shown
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

// choices returns the options for one of the HTML report's filters, such as level or rule: each
// distinct result of valueOf, with the number of findings that have it.
func choices(findings []detector.Finding, valueOf func(detector.Finding) string) []choice {
	return lists.Map(lists.GroupBy(findings, valueOf), func(group []detector.Finding) choice { return choice{valueOf(group[0]), len(group)} })
}
