package render

import (
	"bufio"
	"fmt"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

func printed(t *testing.T, colour bool, write func(Printer)) string {
	t.Helper()
	var out strings.Builder
	p := Printer{Writer: bufio.NewWriter(&out), Colour: colour}
	write(p)
	if err := p.Flush(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// reportOf has n findings of each level, each with seven members.
func reportOf(n int) Report {
	r := Report{Top: 10}
	for _, level := range []corpus.Level{corpus.Error, corpus.Warning, corpus.Note} {
		for i := range n {
			r.Findings = append(r.Findings, detector.Finding{
				Rule: detector.Copy, Level: level, Message: fmt.Sprint("a ", level, " ", i), Members: make([]detector.Member, 7),
			})
		}
	}
	return r
}

func TestWhatTopCuts(t *testing.T) {
	r := reportOf(12)
	text := printed(t, false, func(p Printer) { p.Text(r) })
	for part, want := range map[string]int{"a error": 12, "a warning": 10, "a note": 10, "and 2 more (--top": 2, "  and 2 more\n": 32, "\x1b": 0} {
		if got := strings.Count(text, part); got != want {
			t.Errorf("text has %q %d times, want %d", part, got, want)
		}
	}
	if document := r.Document(); len(document.Findings) != 34 || document.Omitted != 2 {
		t.Errorf("JSON has %d findings, and omits %d", len(document.Findings), document.Omitted)
	}
	if coloured := printed(t, true, func(p Printer) { p.Text(r) }); !strings.Contains(coloured, "\x1b[1;31m12 errors\x1b[0m") {
		t.Errorf("in colour: %.40q", coloured)
	}
}

func TestGitHubsSizeLimitsAreKeptAndSaid(t *testing.T) {
	r := reportOf(13_000)
	r.Top = 0
	if text := printed(t, false, func(p Printer) { p.Markdown(r) }); len(text) > 1<<20 || !strings.Contains(text, "rows left out") {
		t.Errorf("a step summary of %d bytes", len(text))
	}
	for i := range r.Findings {
		r.Findings[i].Members = r.Findings[i].Members[:2]
	}
	text := printed(t, false, func(p Printer) {
		if err := p.SARIF(r); err != nil {
			t.Fatal(err)
		}
	})
	if got := strings.Count(text, `"ruleId"`); got != 25_000 || !strings.Contains(text, "14,000 more findings left out") {
		t.Errorf("SARIF has %d results", got)
	}
}
