package render

import (
	"fmt"
	"strings"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// maxMarkdownBytes is the size at which the Markdown report stops adding rows. GitHub Actions limits
// a step summary to 1 MiB, and 8 KiB of that is kept for the report's closing lines.
const maxMarkdownBytes = 1<<20 - 8<<10

var markdownEscaper = func() *strings.Replacer {
	// GitHub turns @name, #1 and bare addresses into mentions and links. An invisible word joiner
	// inside them prevents that.
	const joiner = "&#8288;"
	pairs := []string{
		"&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@" + joiner, "#", `\#` + joiner, "://", ":" + joiner + "//", "www.", "www" + joiner + ".",
	}
	for _, sign := range "\\`*_[]|~$!" {
		pairs = append(pairs, string(sign), `\`+string(sign))
	}
	return strings.NewReplacer(pairs...)
}()

func markdownText(text string) string { return markdownEscaper.Replace(Visible(text)) }

// Markdown writes the report as Markdown, for a GitHub Actions step summary or a comment on a pull
// request.
func (p Printer) Markdown(r Report) {
	written, dropped := 0, 0
	write := func(rows int, format string, arguments ...any) {
		text := fmt.Sprintf(format, arguments...)
		written += len(text)
		if written > maxMarkdownBytes {
			dropped += rows
		} else {
			p.WriteString(text)
		}
	}
	more := func(n int) {
		if n > 0 {
			write(n, "\n… and %s more.\n", thousands(n))
		}
	}
	write(0, "## overlap: %s\n\n%s.\n", r.Outcome, r.tally())
	for _, s := range r.forReading() {
		fixes := lists.Unique(lists.Map(s.findings, func(f detector.Finding) string { return markdownText(f.Fix) }))
		write(0, "\n### %s: %s\n\n%s. %s\n\n| score | finding | where | evidence |\n|---|---|---|---|\n",
			Count(len(s.findings)+s.omitted, string(s.level)), s.rule, detector.Define(s.rule).Summary, strings.Join(fixes, "\n\n"))
		for _, f := range s.findings {
			members, others := lists.First(f.Members, shownMembers)
			where := lists.Map(members, location)
			for i, member := range members {
				if !strings.Contains(member.Path, member.Name) {
					where[i] += " " + brief([]string{member.Name}, "", lineWidth)
				}
				where[i] = markdownText(strings.TrimSpace(where[i] + " " + marksOf(member)))
				if member.Description != "" {
					where[i] += ": " + markdownText(shortened(member.Description, descriptionWidth))
				}
			}
			if others > 0 {
				where = append(where, "and "+thousands(others)+" more")
			}
			write(1, "| %.2f | %s | %s | %s |\n", f.Score, markdownText(f.Message),
				strings.Join(where, "<br>"), markdownText(brief(f.Texts(), ", ", 200)))
		}
		more(s.omitted)
	}
	if problems, others := lists.First(foldProblems(r.Problems), r.Top); len(problems) > 0 {
		write(0, "\n### %s reading files\n\n", Count(len(r.Problems), "problem"))
		for _, problem := range problems {
			write(1, "- %s: %s:%d: %s\n", problem.Level, markdownText(problem.Path), problem.Line, markdownText(problem.Text()))
		}
		more(others)
	}
	for _, list := range r.stale(r.Top) {
		write(0, "\n### %s\n\n", list.Title)
		for _, entry := range list.Entries {
			write(1, "- %s\n", markdownText(entry))
		}
		more(list.More)
	}
	if newcomers, others := r.shownNewcomers(); len(newcomers) > 0 {
		write(0, "\n### %s\n\n| skill | outcome | nearest, by likelihood |\n|---|---|---|\n", Count(len(r.Newcomers), r.newNoun()))
		for _, newcomer := range newcomers {
			nearest := lists.Map(newcomer.Nearest, func(near detector.Neighbour) string {
				return fmt.Sprintf("%.2f %s", near.Likelihood, markdownText(near.Path))
			})
			write(1, "| %s | %s | %s |\n", markdownText(newcomer.Path), newcomer.Outcome, strings.Join(nearest, "<br>"))
		}
		more(others)
	}
	if dropped > 0 {
		fmt.Fprintf(p, "\n%s left out: a step summary holds 1 MiB.\n", Count(dropped, "more row"))
	}
	fmt.Fprintf(p, "\n%s\n", strings.Join(r.coverage(), " "))
}
