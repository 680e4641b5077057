package render

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// minFolded is how many problems of one cause under one folder read as one entry.
const minFolded = 3

// A problemEntry is one line in a list of problems. It may represent several problems with the same
// cause.
type problemEntry struct {
	corpus.Problem
	count     int
	folder    string
	skippable []string
}

// foldProblems merges problems that have the same cause and are in the same folder. Each entry
// keeps the position of its first problem.
func foldProblems(problems []corpus.Problem) (entries []problemEntry) {
	causeOf := func(p corpus.Problem) corpus.Problem {
		folder := path.Dir(p.Path)
		if strings.EqualFold(path.Base(p.Path), "SKILL.md") {
			folder = path.Dir(folder)
		}
		return corpus.Problem{Path: folder, Level: p.Level, Message: p.Message}
	}
	counts := map[corpus.Problem]int{}
	skippable := map[corpus.Problem][]string{}
	for _, problem := range problems {
		counts[causeOf(problem)]++
		skippable[causeOf(problem)] = append(skippable[causeOf(problem)], problem.Skippable)
	}
	for _, problem := range problems {
		switch cause := causeOf(problem); {
		case counts[cause] >= minFolded:
			entries = append(entries, problemEntry{problem, counts[cause], cause.Path, slices.Compact(skippable[cause])})
			counts[cause] = 0
		case counts[cause] > 0:
			entries = append(entries, problemEntry{Problem: problem, count: 1, skippable: []string{problem.Skippable}})
		}
	}
	return entries
}

// Text returns the problem's message, with the target of a broken link and a hint on how to exclude
// the file.
func (e problemEntry) Text() string {
	text := e.Message
	if e.Target != "" {
		text += " (to " + e.Target + ")"
	}
	if e.count > 1 {
		text = fmt.Sprintf("%s; and %s more under %s/", text, thousands(e.count-1), e.folder)
	}
	if !filepath.IsLocal(e.Skippable) {
		return text
	}
	globs := lists.Map(e.skippable, func(name string) string {
		// With no slash, a glob would match that name at any depth.
		if !strings.Contains(name, "/") {
			name = "/" + name
		}
		return strconv.Quote(globEscaper.Replace(name))
	})
	return text + ". To skip that, put in the settings: exclude: [" + strings.Join(globs, ", ") + "]"
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)

// Problems lists the files that could not be read, or were read only in part.
func (p Printer) Problems(problems []corpus.Problem, top int) {
	if len(problems) == 0 {
		return
	}
	p.line(bold.f("%s reading files", Count(len(problems), "problem")))
	shown, more := lists.First(foldProblems(problems), top)
	for _, problem := range shown {
		p.line(cyan.f("  %s:%d: ", problem.Path, problem.Line), levelStyles[problem.Level].f("%s", problem.Level), plain.f(": %s", problem.Text()))
	}
	p.more(more)
	p.line()
}

// A staleList lists the baseline records, waivers or labels that no longer apply.
type staleList struct {
	Title, Advice string
	Entries       []string
	More          int
}

// stale returns the lists that are not empty, each cut to top.
func (r Report) stale(top int) (stale []staleList) {
	add := func(title, advice string, entries []string) {
		if shown, more := lists.First(entries, top); len(shown) > 0 {
			stale = append(stale, staleList{title, advice, shown, more})
		}
	}
	add(thousands(len(r.Stale))+" stale in the baseline", "they match nothing now, and --write-baseline drops them",
		lists.Map(r.Stale, func(record detector.Record) string {
			return string(record.Rule) + ": " + brief(record.Paths(), ", ", 160)
		}))
	add(Count(len(r.StaleWaivers), "waiver")+" stale", "they cover nothing that was found; list every member, or delete the entry",
		lists.Map(r.StaleWaivers, func(waiver detector.Waiver) string {
			return string(waiver.Rule) + ": " + brief(waiver.Members, ", ", 160)
		}))
	var labels []string
	for _, label := range r.StaleLabels {
		labels = append(labels, fmt.Sprintf("line %d: %s and %s, %s: %s", label.Line, label.Left, label.Right, label.Label.Label, label.Why))
	}
	add(Count(len(labels), "label")+" stale", "label the pair again, or delete the entry", labels)
	return stale
}
