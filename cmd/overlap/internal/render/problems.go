package render

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
)

// minFolded is how many problems of one cause under one folder read as one entry.
const minFolded = 3

// A problemEntry is a problem, which may stand for more like it.
type problemEntry struct {
	corpus.Problem
	count  int
	folder string
}

// foldProblems keeps the order of each entry's first problem.
func foldProblems(problems []corpus.Problem) (entries []problemEntry) {
	causeOf := func(p corpus.Problem) corpus.Problem {
		folder := path.Dir(p.Path)
		if strings.EqualFold(path.Base(p.Path), "SKILL.md") {
			folder = path.Dir(folder)
		}
		return corpus.Problem{Path: folder, Level: p.Level, Message: p.Message}
	}
	counts := map[corpus.Problem]int{}
	for _, problem := range problems {
		counts[causeOf(problem)]++
	}
	for _, problem := range problems {
		switch cause := causeOf(problem); {
		case counts[cause] >= minFolded:
			entries, counts[cause] = append(entries, problemEntry{problem, counts[cause], cause.Path}), 0
		case counts[cause] > 0:
			entries = append(entries, problemEntry{Problem: problem, count: 1})
		}
	}
	return entries
}

// Text is the message, with a link's target and how to skip what cannot be mended.
func (e problemEntry) Text() string {
	text, skipped := e.Message, e.Path
	if e.Target != "" {
		text += " (to " + e.Target + ")"
	}
	if e.count > 1 {
		text, skipped = fmt.Sprintf("%s; and %s more under %s/", text, thousands(e.count-1), e.folder), e.folder
	}
	if (e.count > 1 || e.Target != "") && skipped != "." && filepath.IsLocal(skipped) {
		text += fmt.Sprintf(". To skip all of that, put in the settings: exclude: [%q]", globEscaper.Replace(skipped))
	}
	return text
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)

// Problems lists the files that were read with doubt, or not at all.
func (p Printer) Problems(problems []corpus.Problem, top int) {
	if len(problems) == 0 {
		return
	}
	p.line(bold.f("%s reading files", Count(len(problems), "problem")))
	shown, more := first(foldProblems(problems), top)
	for _, problem := range shown {
		p.line(cyan.f("  %s:%d: ", problem.Path, problem.Line), styleOf(problem.Level).f("%s", problem.Level), plain.f(": %s", problem.Text()))
	}
	p.more(more)
	p.line()
}
