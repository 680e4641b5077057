package render

import (
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

const (
	shownMembers = 5
	lineWidth    = 110
)

// Text writes the report for a person: errors first, and last what was compared.
func (p Printer) Text(r Report) {
	for _, s := range r.forReading() {
		p.line(styleOf(s.level).f("%s", Count(len(s.findings)+s.omitted, string(s.level))), bold.f(" %s", s.rule), plain.f(": %s", s.rule.Summary()))
		for _, finding := range s.findings {
			p.finding(finding)
		}
		p.more(s.omitted)
		for i, finding := range s.findings {
			if !slices.ContainsFunc(s.findings[:i], func(earlier detector.Finding) bool { return earlier.Fix == finding.Fix }) {
				p.line(green.f("  fix: "), plain.f("%s", finding.Fix))
			}
		}
		p.line()
	}
	p.Problems(r.Problems, r.Top)
	if len(r.Stale) > 0 {
		p.line(bold.f("%s stale in the baseline", thousands(len(r.Stale))), plain.f(": they match nothing now, and --write-baseline drops them"))
		shown, more := first(r.Stale, r.Top)
		for _, entry := range shown {
			p.Linef("  %s", staleText(entry))
		}
		p.more(more)
		p.line()
	}
	outcomeStyle := red
	if r.Outcome == detector.Passed {
		outcomeStyle = green
	}
	p.line(outcomeStyle.f("%s", r.Outcome), plain.f(": %s", r.tally()))
	for _, line := range r.coverage() {
		p.line(dim.f("%s", line))
	}
}

func (p Printer) more(n int) {
	if n > 0 {
		p.line(dim.f("  … and %s more (--top 0 shows all)", thousands(n)))
	}
}

func (p Printer) finding(f detector.Finding) {
	var items, lines []string
	for _, evidence := range f.Typed() {
		if evidence.IsLine {
			lines = append(lines, evidence.Text)
		} else if !evidence.IsInMessage {
			items = append(items, evidence.Text)
		}
	}
	heading := []piece{dim.f("  %.2f ", f.Score), plain.f("%s", f.Message)}
	switch list := brief(items, ", ", lineWidth); {
	case list == "":
	case len(f.Message)+len(list) <= lineWidth+30:
		heading = append(heading, dim.f(" [%s]", list))
	default:
		lines = append([]string{list}, lines...)
	}
	p.line(heading...)
	p.members(f)
	for _, line := range lines {
		p.line(dim.f("       %s", line))
	}
}

// members gives each member of an error or a warning a line; those of a note go two to a line.
func (p Printer) members(f detector.Finding) {
	shown, more := first(f.Members, shownMembers)
	lines := locations(shown)
	if f.Level == corpus.Note {
		var paired []string
		for pair := range slices.Chunk(lines, 2) {
			paired = append(paired, strings.Join(pair, "  "))
		}
		lines = paired
	}
	for i, line := range lines {
		pieces := []piece{cyan.f("       %s", line)}
		switch member := shown[i]; {
		case f.Level == corpus.Note:
		case member.IsScenario:
			pieces = append(pieces, plain.f("  %.*s", lineWidth, member.Name))
		case member.Imported:
			pieces = append(pieces, dim.f("  (imported)"))
		}
		if more > 0 && i == len(lines)-1 {
			pieces = append(pieces, dim.f("  and %s more", thousands(more)))
		}
		p.line(pieces...)
	}
}

// Problems lists the files that were read with doubt, or not at all.
func (p Printer) Problems(problems []corpus.Problem, top int) {
	if len(problems) == 0 {
		return
	}
	p.line(bold.f("%s reading files", Count(len(problems), "problem")))
	shown, more := first(problems, top)
	for _, problem := range shown {
		p.line(cyan.f("  %s:%d: ", problem.Path, problem.Line), styleOf(problem.Level).f("%s", problem.Level), plain.f(": %s", problem.Message))
	}
	p.more(more)
	p.line()
}
