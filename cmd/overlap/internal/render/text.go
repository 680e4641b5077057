package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

const (
	shownMembers     = 5
	shownLines       = 30
	lineWidth        = 110
	descriptionWidth = 140
)

// The default text report shows firstWarnings warnings, with firstLines lines of evidence each. It
// shows firstProblems items of each other list: problems with files, and the baseline records,
// waivers and labels that no longer apply.
const firstWarnings, firstLines, firstProblems = 6, 2, 3

// Text writes the report for a person: the outcome (such as "blocked"), then the errors and
// warnings, and last a summary of what was compared.
func (p Printer) Text(r Report) {
	if r.IsFirstScreen && r.Installed != nil && r.Newcomers == nil && r.Outcome != detector.Incomplete {
		p.installedScreen(r)
		return
	}
	p.verdict(r)
	p.line()
	sections, notes, listed := r.forReading(), []section(nil), r.Top
	if r.IsFirstScreen {
		sections, notes = firstScreen(sections)
		listed = firstProblems
	}
	for _, s := range sections {
		p.section(r, s)
	}
	if r.IsFirstScreen {
		p.estimates(r)
		p.savings(r)
	}
	p.noteCounts(notes)
	if r.IsFirstScreen && r.Outcome == detector.Incomplete {
		listed = r.Top
	}
	p.Problems(r.Problems, listed)
	p.staleLists(r, listed)
	if r.DoneLabels > 0 {
		p.line(dim.f("%s done, since a duplicate was dropped. To remove them: %s",
			Count(r.DoneLabels, "label"), commandLine(r.Arguments, "label", "--prune")))
	}
	p.newcomers(r)
	for _, line := range r.coverage() {
		p.line(dim.f("%s", line))
	}
}

func (p Printer) staleLists(r Report, top int) {
	for _, list := range r.stale(top) {
		p.line(bold.f("%s", list.Title), plain.f(": %s", list.Advice))
		for _, entry := range list.Entries {
			p.Linef("  %s", entry)
		}
		p.more(list.More)
		p.line()
	}
}

func (p Printer) verdict(r Report) {
	p.line(outcomeStyles[r.Outcome].f("%s", r.Outcome), plain.f(": %s", r.tally()))
}

// firstScreen splits sections for the default text report into those that are shown, and the notes,
// which are only counted. It shares the limit of firstWarnings warnings evenly among the rules.
// Every rule shows at least one warning, even if that exceeds the limit.
func firstScreen(sections []section) (shown, notes []section) {
	room, counts := firstWarnings, make([]int, len(sections))
	for round := range firstWarnings {
		for i, s := range sections {
			if s.level == corpus.Warning && round < len(s.findings) && (room > 0 || round == 0) {
				room, counts[i] = room-1, counts[i]+1
			}
		}
	}
	for i, s := range sections {
		if s.level == corpus.Note {
			notes = append(notes, s)
			continue
		}
		if !s.isCleared {
			s.keepFirst(counts[i])
		}
		shown = append(shown, s)
	}
	return shown, notes
}

func (p Printer) noteCounts(notes []section) {
	if notes == nil {
		return
	}
	counts := lists.Map(notes, func(s section) string { return thousands(len(s.findings)+s.omitted) + " " + string(s.rule) })
	p.line(cyan.f("notes: "), plain.f("%s", strings.Join(counts, ", ")), dim.f(" (--top 10 shows some of each)"))
	p.line()
}

func (p Printer) section(r Report, s section) {
	p.line(levelStyles[s.level].f("%s", Count(len(s.findings)+s.omitted, string(s.level))),
		bold.f(" %s", s.rule), plain.f(": %s", detector.Define(s.rule).Summary))
	inSameFiles := map[string]int{}
	var fixes []string
	for _, f := range s.findings {
		inSameFiles[f.SameFiles]++
		if !slices.Contains(fixes, f.Fix) {
			fixes = append(fixes, f.Fix)
			p.line(green.f("  fix: "), plain.f("%s", f.Fix))
		}
	}
	lines := shownLines
	if r.IsFirstScreen && s.level == corpus.Warning {
		lines = firstLines
	}
	for _, f := range s.findings {
		switch n := inSameFiles[f.SameFiles]; {
		case f.SameFiles == "" || n == 1:
			p.finding(f, lines)
		case n > 1:
			p.sameFiles(f, n)
			inSameFiles[f.SameFiles] = 0
		default:
			continue
		}
		if purpose, command := r.settling(f); command != "" {
			p.line(green.f("       %s: ", purpose), plain.f("%s", command))
		}
	}
	p.more(s.omitted)
	p.line()
}

// sameFiles writes one item for a set of feature files that have exactly the same scenarios, in
// place of one finding for each scenario. f is the first of those findings, and the parameter
// findings is their number.
func (p Printer) sameFiles(f detector.Finding, findings int) {
	p.line(dim.f("  %.2f ", f.Score), plain.f("%d files have the same scenarios throughout (%s)", len(f.Members), Count(findings, "finding")))
	shown, more := lists.First(f.Members, shownMembers)
	for _, member := range shown {
		p.line(cyan.f("       %s", member.Path), dim.f("%s", strings.TrimRight("  "+marksOf(member), " ")))
	}
	if more > 0 {
		p.line(dim.f("       and %s more", thousands(more)))
	}
}

func (p Printer) newcomers(r Report) {
	if len(r.Newcomers) == 0 {
		return
	}
	p.line(bold.f("%s", Count(len(r.Newcomers)/max(1, len(r.Installed)), r.newNoun())), plain.f(", each with its nearest by likelihood"))
	shown, more := r.shownNewcomers()
	for _, newcomer := range shown {
		p.line(outcomeStyles[detector.Outcome(newcomer.Outcome)].f("  %-7s ", newcomer.Outcome),
			cyan.f("%s", newcomer.Path), plain.f(": %s", standingOf(newcomer)))
		for _, near := range newcomer.Nearest {
			p.line(dim.f("          %.2f %s", near.Likelihood, near.Path))
		}
	}
	p.more(more)
	p.line()
}

var outcomeStyles = map[detector.Outcome]style{detector.Passed: green, "present": green, detector.Blocked: red, detector.Incomplete: red}

func (p Printer) more(n int) {
	if n > 0 {
		p.line(dim.f("  … and %s more (--top 0 shows all)", thousands(n)))
	}
}

func (p Printer) finding(f detector.Finding, mostLines int) {
	items, lines := evidenceOf(f.Evidence)
	heading := []piece{dim.f("  %.2f ", f.Score), plain.f("%s", f.Message)}
	if f.LoadedBy != nil {
		heading = append(heading, dim.f(" (%s)", strings.Join(f.LoadedBy, ", ")))
	}
	switch list := brief(items, ", ", lineWidth); {
	case list == "":
	case len(f.Message)+len(list) <= lineWidth+30:
		heading = append(heading, dim.f(" [%s]", list))
	case f.Members[0].IsScenario:
		heading = append(heading, dim.f(" [%s]", shortened(strings.Join(items, ", "), max(40, lineWidth+30-len(f.Message)))))
	default:
		lines = append([]string{list}, lines...)
	}
	p.line(heading...)
	p.members(f)
	lines, more := lists.First(lines, mostLines)
	for i, line := range lines {
		line = shortened(line, 3*lineWidth)
		if more > 0 && i == len(lines)-1 {
			line += " (--json has " + Count(more, "more line") + ")"
		}
		p.line(dim.f("       %s", line))
	}
}

// members writes the location of each entry or scenario that f is about, one to a line. If f is a
// note, those that have no description are written two to a line.
func (p Printer) members(f detector.Finding) {
	shown, more := lists.First(f.Members, shownMembers)
	if f.Level == corpus.Note && f.Members[0].IsScenario {
		shown, more = lists.First(f.Members, 2)
	}
	var lines [][]piece
	for i, member := range shown {
		pieces := []piece{cyan.f("%s", location(member))}
		if marks := marksOf(member); marks != "" {
			pieces = append(pieces, dim.f("  %s", marks))
		}
		isBrief := f.Level == corpus.Note && member.Description == ""
		switch {
		case isBrief && i%2 == 1:
			lines[len(lines)-1] = append(append(lines[len(lines)-1], piece{plain, "  "}), pieces...)
			continue
		case member.Description != "":
			pieces = append(pieces, plain.f("  %s", shortened(member.Description, descriptionWidth)))
		case member.IsScenario && !isBrief:
			pieces = append(pieces, plain.f("  %s", shortened(member.Name, lineWidth)))
		}
		lines = append(lines, pieces)
	}
	for i, pieces := range lines {
		if more > 0 && i == len(lines)-1 {
			pieces = append(pieces, dim.f("  and %s more", thousands(more)))
		}
		p.line(append([]piece{{plain, "       "}}, pieces...)...)
	}
}

// Cleared writes a line for each finding that would be an error, had the change not also edited the
// settings or labels.
func (p Printer) Cleared(findings []detector.Finding) {
	for _, f := range lists.Filter(findings, func(f detector.Finding) bool { return f.ClearedBy != "" }) {
		p.Linef("%s", briefly(f))
	}
}

// firstLeads is how many possible duplicates, or suggestions for a Gherkin suite, the text report
// lists by default.
const firstLeads = 5

// likeliestPairs returns the possible duplicates that the default text report lists, the likeliest
// first. If the run checks a change or a candidate, it returns all that involve a new or edited
// entry. For a whole catalog, it returns the five notes with the highest likelihood.
func (r Report) likeliestPairs() []detector.Finding {
	findings, most := leadsOfChange(r.Findings), 0
	if r.Newcomers == nil {
		findings, most = r.Findings, firstLeads
	}
	// Sort indexes into findings, since a large catalog has too many findings to copy.
	positions := lists.Where(len(findings), func(i int) bool { return findings[i].Likelihood > 0 || r.Newcomers != nil })
	slices.SortStableFunc(positions, func(a, b int) int { return cmp.Compare(findings[b].Likelihood, findings[a].Likelihood) })
	positions, _ = lists.First(positions, most)
	return lists.Map(positions, func(i int) detector.Finding { return findings[i] })
}

func (p Printer) estimates(r Report) {
	pairs := r.likeliestPairs()
	if len(pairs) == 0 {
		return
	}
	p.line(cyan.f("likeliest pairs"), plain.f(": these are estimates, for you or your agent to read (%s)", commandLine(r.Arguments, "review")))
	for _, f := range pairs {
		at := f.Compared()
		p.line(dim.f("  %.2f ", f.Likelihood), cyan.f("%s", corpus.IDOf(f.Members[at[0]].Path)), plain.f(" and "),
			cyan.f("%s", corpus.IDOf(f.Members[at[1]].Path)), dim.f(" (%s)", f.Rule))
	}
	p.line()
}

// savings writes the notes about a Gherkin suite whose advice, if followed, would remove the most
// repeated steps.
func (p Printer) savings(r Report) {
	notes := lists.Filter(r.Findings, func(f detector.Finding) bool {
		return f.Level == corpus.Note && f.SavedSteps > 0 && !f.Members[0].SetAside
	})
	if notes == nil {
		return
	}
	slices.SortStableFunc(notes, func(a, b detector.Finding) int { return b.SavedSteps - a.SavedSteps })
	notes, _ = lists.First(notes, firstLeads)
	p.line(cyan.f("largest savings"), plain.f(": steps that could be written once"))
	for _, f := range notes {
		p.line(dim.f("  %5s ", thousands(f.SavedSteps)), plain.f("%s ", f.Message), cyan.f("%s", location(f.Members[0])))
	}
	p.line()
}

// AsArgument returns path in a form that is safe to use as a command-line argument. It puts "./"
// before a path that starts with "-", which would otherwise be read as a flag.
func AsArgument(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}

// commandLine returns an overlap command that can be pasted into a shell. catalog holds the
// arguments that select the catalog.
func commandLine(catalog []string, words ...string) string {
	return "overlap " + shellquote.Join(slices.Concat(words, catalog)...)
}

func idArgument(main string) string { return AsArgument(corpus.IDOf(main)) }

// settling returns the command that helps to resolve a finding, and a short description of it. Both
// are empty if there is no such command.
func (r Report) settling(f detector.Finding) (purpose, command string) {
	pair := f.Compared()
	a, b := f.Members[pair[0]], f.Members[pair[1]]
	place := func(m detector.Member) string { return fmt.Sprintf("%s:%d", AsArgument(m.Path), m.ScenarioLine) }
	switch {
	case f.Level == corpus.Note || f.ClearedBy != "" || a.Path == b.Path && a.ScenarioLine == b.ScenarioLine:
		return "", ""
	case a.IsScenario:
		return "compare them", commandLine(r.Arguments, "explain", place(a), place(b))
	case f.Rule == detector.Copy || f.Rule == detector.Labelled && f.Level == corpus.Error:
		return "see whether one can go", commandLine(r.Arguments, "cleanup")
	case !detector.Define(f.Rule).IsAboutPair || f.Rule == detector.SameName || f.Rule == detector.Labelled || slices.Contains(r.Arguments, "--demo"):
		return "compare them", commandLine(r.Arguments, "explain", idArgument(a.Path), idArgument(b.Path))
	default:
		return "if they do different jobs", commandLine(r.Arguments, "label", idArgument(a.Path), idArgument(b.Path), "distinct")
	}
}
