package render

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// This file writes the default report for installed entries. Its reader uses skills and does not
// maintain them, so it only says which entries overlap, without evidence, and points to cleanup.
const (
	screenWidth       = 100
	installedFindings = 4
)

func (p Printer) installedScreen(r Report) {
	p.verdict(r)
	shown, more := 0, 0
	for _, f := range r.Findings {
		switch {
		case f.Level == corpus.Note:
		case shown >= installedFindings && f.Level != corpus.Error:
			more++
		default:
			shown++
			p.wrapped(levelStyles[f.Level], fmt.Sprintf("%s %s: %s%s", f.Level, f.Rule, f.Message, r.membersNotNamed(f)))
		}
	}
	p.more(more)
	if shown > 0 {
		p.line(green.f("What can go, and how: "), plain.f("%s", commandLine(r.Arguments, "cleanup")))
	}
	if len(r.likeliestPairs()) > 0 {
		p.line(green.f("Pairs that may do one job (estimates): "), plain.f("%s", commandLine(r.Arguments, "review")))
	}
	problems, more := lists.First(foldProblems(r.Problems), firstProblems)
	for _, problem := range problems {
		p.wrapped(plain, fmt.Sprintf("%s:%d: %s: %s", problem.Path, problem.Line, problem.Level, problem.Text()))
	}
	p.more(more)
	p.staleLists(r, firstProblems)
	for _, line := range r.coverage() {
		p.wrapped(dim, line)
	}
}

// membersNotNamed lists a finding's members in brackets, unless its message names them all, and then the agents if there are several.
func (r Report) membersNotNamed(f detector.Finding) (text string) {
	if f.Rule == detector.SameName || slices.ContainsFunc(f.Members, func(m detector.Member) bool { return !strings.Contains(f.Message, m.Called) }) {
		shown, more := lists.First(lists.Map(f.Members, idOf), 3)
		text = strings.Join(shown, ", ")
		if more > 0 {
			text += fmt.Sprintf(" and %d more", more)
		}
		text = " [" + text + "]"
	}
	if len(r.Installed) > 1 {
		text += " (" + strings.Join(f.LoadedBy, ", ") + ")"
	}
	return text
}

// wrapped writes text on lines that fit the screen, of which all but the first are indented.
func (p Printer) wrapped(s style, text string) {
	line := ""
	for word := range strings.FieldsSeq(p.Shown(text)) {
		switch {
		case line == "":
			line = word
		case utf8.RuneCountInString(line+" "+word) > screenWidth:
			p.line(piece{s, line})
			line = "    " + word
		default:
			line += " " + word
		}
	}
	p.line(piece{s, line})
}

// overBudget says that an agent cannot show all its descriptions, and which plugins take most of the room.
func overBudget(loaded detector.AgentCoverage) string {
	line := fmt.Sprintf("Over budget: %s has room for %s characters of descriptions, and these take %s, so it sends some skills as bare names.",
		loaded.Agent, thousands(loaded.Budget.Limit), thousands(loaded.Budget.Used))
	largest, _ := lists.First(loaded.Budget.Plugins, 3)
	if len(largest) == 0 {
		return line
	}
	usages := lists.Map(largest, func(usage agent.Usage) string {
		return fmt.Sprintf("%s (%s)", usage.Plugin, thousands(usage.Characters))
	})
	return line + " The largest plugins: " + strings.Join(usages, ", ") + "."
}

// steps writes a clean-up of installed entries: each step, and below it the entries that it drops.
func (p Printer) steps(plan Plan) {
	verbatim := p
	verbatim.Names = nil // A command needs its real path.
	for i, step := range plan.Steps {
		verbatim.line(bold.f("%d. %s: ", i+1, step.Agent), green.f("%s", step.Command))
		for _, drop := range step.Drops {
			p.line(yellow.f("  drop "), cyan.f("%s", corpus.IDOf(drop.Path)), plain.f(", keep "), cyan.f("%s", corpus.IDOf(drop.Keep)))
			if !drop.IsLossless {
				p.Linef("    %s", groundOf(drop.Drop))
			}
			p.losses(drop.Drop, drop.Keep, plan.catalog)
		}
		if step.AlsoLost != nil {
			p.line(red.f("  also lost: "), plain.f("the plugin's %s", strings.Join(step.AlsoLost, ", ")))
		}
		p.line()
	}
}
