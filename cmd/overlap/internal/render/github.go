package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// maxAnnotations is the number of annotations of each level (error, warning or notice) that GitHub
// Actions shows for one workflow step. It drops the rest silently.
const maxAnnotations = 10

var (
	messageEscaper  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

var annotationCommands = map[corpus.Level]string{corpus.Error: "error", corpus.Warning: "warning", corpus.Note: "notice"}

// Annotations writes findings and file problems as GitHub Actions workflow commands, such as
// "::error file=...". It writes at most maxAnnotations of each level, and then says how many it left
// out.
func (p Printer) Annotations(r Report) {
	counts := map[corpus.Level]int{}
	annotate := func(level corpus.Level, path string, line int, title string, message func() string) {
		counts[level]++
		if counts[level] > maxAnnotations {
			return
		}
		fmt.Fprintf(p, "::%s file=%s,line=%d,title=%s::%s\n", annotationCommands[level], Visible(propertyEscaper.Replace(r.fromRepository(path))), line,
			propertyEscaper.Replace("overlap "+title), Visible(messageEscaper.Replace(message())))
	}
	problems := func(level corpus.Level) {
		for _, problem := range r.Problems {
			if problem.Level == level {
				annotate(level, problem.Path, problem.Line, "could not read this file cleanly", func() string { return problem.Message })
			}
		}
	}
	problems(corpus.Error)
	for _, f := range r.Findings {
		// GitHub shows an annotation inline only in a changed file. Annotate just the changed
		// members, which come first. If none is known to have changed, annotate them all.
		members := f.Members
		if old := slices.IndexFunc(members, func(m detector.Member) bool { return !m.New && !m.Edited }); old > 0 {
			members = members[:old]
		}
		if f.Level == corpus.Note {
			members = members[:1]
		}
		for i, member := range members {
			path, line, _ := anchor(member)
			annotate(f.Level, path, line, string(f.Rule), func() string { return annotation(f, i) })
		}
	}
	problems(corpus.Warning)
	for _, level := range []corpus.Level{corpus.Error, corpus.Warning, corpus.Note} {
		if extra := counts[level] - maxAnnotations; extra > 0 {
			p.Linef("%s left out: a step shows only %d of each level.", Count(extra, "more "+string(level)+" annotation"), maxAnnotations)
		}
	}
}

func annotation(f detector.Finding, member int) string {
	others := slices.Delete(lists.Map(f.Members, location), member, member+1)
	if len(others) == 0 {
		return f.Message + ".\n" + f.Fix
	}
	return fmt.Sprintf("%s.\nAlso in: %s\nEvidence: %s\n%s", f.Message, brief(others, ", ", 300), brief(f.Texts(), ", ", 300), f.Fix)
}

// GitHub writes annotations, and a summary for the log.
func (p Printer) GitHub(r Report) {
	p.Annotations(r)
	p.Linef("%s: %s", r.Outcome, r.tally())
	// GitHub limits the number of annotations but not the length of the log, so also list there
	// every possible duplicate that involves a new or edited entry.
	for _, f := range leadsOfChange(r.Findings) {
		p.Linef("%s", briefly(f))
	}
	for _, line := range r.coverage() {
		p.Linef("%s", line)
	}
}
