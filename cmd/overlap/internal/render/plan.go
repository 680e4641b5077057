package render

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// A Plan is the advice for a clean-up, and what following it would save.
type Plan struct {
	detector.Advice
	Dropped               int `json:"dropped"`
	DescriptionCharacters int `json:"description_characters"`

	// IsInstalled is true if the plan is for the entries that the user's agents have installed
	// (--installed), instead of a catalog that the user maintains.
	IsInstalled bool `json:"-"`

	catalog []string
	dropped []string // the main file, such as SKILL.md, of each entry to drop
}

// NewPlan returns the plan for advice, with the totals of what it drops.
func NewPlan(advice detector.Advice) Plan {
	plan := Plan{Advice: advice}
	for _, group := range advice.Groups {
		for _, drop := range group.Drop {
			plan.dropped = append(plan.dropped, drop.Path)
			plan.DescriptionCharacters += drop.DescriptionCharacters
		}
	}
	plan.Dropped = len(plan.dropped)
	return plan
}

// evidenceOf splits the evidence of a finding into items, which are printed as a comma-separated
// list, and lines, which are printed one to a line. It omits items that the finding's message
// already includes.
func evidenceOf(evidence []detector.Evidence) (items, lines []string) {
	for _, e := range evidence {
		if e.IsLine {
			lines = append(lines, e.Text)
		} else if !e.IsInMessage {
			items = append(items, e.Text)
		}
	}
	return items, lines
}

// WithCommands fills in, for each pair that needs review, the command line that labels it. catalog
// holds the command-line arguments that select the catalog, such as its paths or --installed.
func (p Plan) WithCommands(catalog []string) Plan {
	p.catalog = catalog
	for i, doubt := range p.Review {
		p.Review[i].Command = commandLine(catalog, "label", AsArgument(doubt.Left), AsArgument(doubt.Right), "LABEL")
		if slices.Contains(catalog, "--demo") { // The demo catalog cannot be labelled.
			p.Review[i].Command = commandLine(catalog, "explain", doubt.Left, doubt.Right)
		}
	}
	return p
}

// Total returns a one-line summary of the plan.
func (p Plan) Total() string {
	return fmt.Sprintf("%s, %s to drop: agents would stop loading %s of descriptions.",
		Count(len(p.Groups), "group"), Count(p.Dropped, nounOf(p.dropped)), Count(p.DescriptionCharacters, "character"))
}

// Plan writes clean-up advice. It shows the first top items of each list, or all if top is 0. The
// steps for installed entries are always shown in full.
func (p Printer) Plan(plan Plan, top int) {
	if plan.Steps != nil {
		p.steps(plan)
	} else {
		groups, more := lists.First(plan.Groups, top)
		for _, group := range groups {
			p.group(group, plan.catalog)
		}
		p.more(more)
	}
	if shared, more := lists.First(plan.OneSource, top); len(shared) > 0 {
		if plan.IsInstalled {
			p.line(bold.f("Duplicates that no step removes"), plain.f(": their plugin has other entries, or another agent or project needs them"))
		} else {
			p.line(bold.f("Keep all of these, and make them from one source"), plain.f(": each is installed without the others, or is needed where it is"))
		}
		for _, s := range shared {
			p.line(cyan.f("  %s", s.Source), dim.f(" (%s) ", s.Rule), plain.f("%s", p.list(s.Others, lineWidth)))
		}
		p.more(more)
		p.line()
	}
	if doubts, more := lists.First(plan.Review, top); len(doubts) > 0 {
		p.line(bold.f("%s to review", Count(len(plan.Review), "pair")),
			plain.f(": dropping either would lose something. Read both, then replace LABEL with duplicate, competing or distinct"))
		for _, doubt := range doubts {
			p.line(dim.f("  %.2f %s: ", doubt.Likelihood, doubt.Rule), plain.f("%s", doubt.Command))
		}
		p.more(more)
		p.line()
	}
	p.Linef("%s Nothing was changed.", plan.Total())
	if plan.Dropped > 0 && !plan.IsInstalled {
		p.line(dim.f("Before you drop one, move anything that only it has into the keeper, and update references to it. --json lists every line."))
	}
}

func (p Printer) group(group detector.CleanupGroup, catalog []string) {
	p.line(green.f("keep "), cyan.f("%s", group.Keep), plain.f(": %s", group.Why))
	for _, drop := range group.Drop {
		p.line(yellow.f("  drop "), cyan.f("%s", drop.Path), plain.f(": %s", groundOf(drop)))
		p.losses(drop, group.Keep, catalog)
	}
	p.line()
}

// losses writes what would be lost or broken if the entry in drop were deleted. keeper is the main
// file of the duplicate that stays.
func (p Printer) losses(drop detector.Drop, keeper string, catalog []string) {
	const shownOwnLines = 4
	if drop.LeavesScope != "" {
		p.Linef("    whoever has only %s will have neither", drop.LeavesScope)
	}
	if len(drop.NamedBy) > 0 {
		p.Linef("    named by %s", p.list(drop.NamedBy, 2*lineWidth))
	}
	if len(drop.ReferencedIn) > 0 {
		p.Linef("    referred to in %s", p.list(drop.ReferencedIn, 2*lineWidth))
	}
	own := lists.Map(drop.OnlyHere, func(item string) string { return strings.TrimPrefix(item, path.Dir(drop.Path)+"/") })
	if drop.OwnFiles > 0 {
		p.Linef("    files that the keeper lacks, or has with other content: %s", p.list(own[:drop.OwnFiles], 4*lineWidth))
	}
	lines, more := lists.First(own[drop.OwnFiles:], shownOwnLines)
	for _, line := range lines {
		p.line(dim.f("    only here: %s", shortened(line, lineWidth)))
	}
	if more > 0 {
		p.line(dim.f("    … and %s: %s", Count(more, "more line"), commandLine(catalog, "explain", idArgument(keeper), idArgument(drop.Path), "--diff")))
	}
}

// groundOf returns the reason why an entry can be deleted: either the duplicate that stays has all
// of its content, or the pair has been labelled duplicate.
func groundOf(drop detector.Drop) string {
	if drop.IsLossless {
		return "the keeper has every line of its body, and every file"
	}
	return "labelled duplicate; first carry over what only it has"
}

// BriefPlan writes clean-up advice in the brief format. It has one line for each command to run,
// each entry to delete, each set of duplicates that should be generated from one source, and each
// pair to review.
func (p Printer) BriefPlan(plan Plan) {
	verbatim := p
	verbatim.Names = nil
	for _, step := range plan.Steps {
		verbatim.Linef("%s for %s: %s", step.Action, step.Agent, step.Command)
	}
	for _, group := range plan.Groups {
		for _, drop := range group.Drop {
			p.Linef("drop %s keep %s: %s", corpus.IDOf(drop.Path), corpus.IDOf(group.Keep), groundOf(drop))
		}
	}
	for _, shared := range plan.OneSource {
		p.Linef("one-source %s %s", corpus.IDOf(shared.Source), strings.Join(lists.Map(shared.Others, corpus.IDOf), " "))
	}
	for _, doubt := range plan.Review {
		p.Linef("review %s %s %s", doubt.Rule, doubt.Left, doubt.Right)
	}
	p.Linef("%s Nothing was changed.", plan.Total())
}

// The functions below write the default report for installed entries. Its reader uses skills and does not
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

// membersNotNamed returns the text to append to f's message. It lists the first few members in
// brackets, unless the message already identifies them all. If the report covers several agents, it
// also lists those that the finding applies to.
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

// overBudget returns a warning that the descriptions of the installed skills exceed the number of
// characters that the agent allows for them. It names the three plugins that use the most.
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

// steps writes the clean-up plan for installed entries as numbered commands for the user to run.
// Below each command it lists the entries that the command removes.
func (p Printer) steps(plan Plan) {
	verbatim := p
	verbatim.Names = nil // Do not shorten the paths in a command that the user will run.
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
