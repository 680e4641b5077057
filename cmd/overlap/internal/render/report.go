package render

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// A Report is a detector.Report with the options and paths that are needed to print it.
type Report struct {
	detector.Report
	Top int // how many warnings or notes to show for each rule; 0 shows all
	// IsFirstScreen is true if the user did not pass --top. The text report is then kept short: it
	// shows only a few warnings, and counts the notes instead of listing them.
	IsFirstScreen bool
	// Arguments holds the command-line arguments that select the catalog, such as its path or
	// --demo. They are appended to the commands that the report suggests.
	Arguments []string
	Version   string // the version of overlap
	// Annotates is true if the text report should start with GitHub annotations.
	Annotates bool
	// Working is the working directory, Catalog is the folder that contains every PATH argument, and
	// Repository is the root of the git repository that contains Catalog. Each is an absolute path,
	// or empty if there is no such folder.
	Working, Repository, Catalog string
	// CatalogAsGiven is Catalog as the paths in the report spell it, which may be through a link.
	CatalogAsGiven string
	Plan           Plan // the clean-up advice that the HTML report shows
	// Source returns the text of a file that a finding names.
	Source func(path string) (string, error)
}

// Report writes a report in the given format.
func (p Printer) Report(format string, r Report) error {
	switch format {
	case "json", "toon":
		return p.Data(format, r.Document())
	case "sarif":
		return p.SARIF(r)
	case "html":
		return p.HTML(r)
	case "github":
		p.GitHub(r)
	case "brief":
		p.Brief(r)
	case "markdown":
		p.Markdown(r)
	default:
		if r.Annotates {
			p.Annotations(r)
		}
		p.Text(r)
	}
	return nil
}

// A section is the findings of one rule at one level.
type section struct {
	rule     detector.Rule
	level    corpus.Level
	findings []detector.Finding
	omitted  int
	// isCleared is true if the findings would be errors, had the change under review not also edited
	// the settings or labels. They are reported as warnings, but are always shown in full.
	isCleared bool
}

// sections groups the findings by rule and level. A section whose level is cutFrom or less severe is
// cut to r.Top findings. For example, corpus.Warning cuts warnings and notes, but not errors.
func (r Report) sections(cutFrom corpus.Level) (sections []section) {
	for rest := r.Findings; len(rest) > 0; {
		s, n := section{rule: rest[0].Rule, level: rest[0].Level, isCleared: rest[0].ClearedBy != ""}, 1
		for n < len(rest) && rest[n].Rule == s.rule && rest[n].Level == s.level && rest[n].ClearedBy == rest[0].ClearedBy {
			n++
		}
		s.findings, rest = rest[:n], rest[n:]
		if s.level.Compare(cutFrom) >= 0 && !s.isCleared {
			s.keepFirst(r.Top)
		}
		sections = append(sections, s)
	}
	return sections
}

// keepFirst cuts the section to its first n findings, or keeps all if n is 0. A possible duplicate of
// a new or edited entry is always kept.
func (s *section) keepFirst(n int) {
	kept, more := lists.First(s.findings, n)
	leads := leadsOfChange(s.findings[len(kept):])
	s.findings, s.omitted = slices.Concat(kept, leads), s.omitted+more-len(leads)
}

// leadsOfChange returns the leads (notes about possible duplicates) that involve a candidate, or an
// entry that was added or edited since the base commit.
func leadsOfChange(findings []detector.Finding) []detector.Finding {
	return lists.Filter(findings, func(f detector.Finding) bool { return f.IsLead && f.IsChanged() })
}

// forReading returns the sections in the order for a human reader. The first section of notes from a
// rule that blocks by default is moved to the end, because the settings already accept those pairs.
func (r Report) forReading() []section {
	sections := r.sections(corpus.Warning)
	isSpared := func(s section) bool { return detector.Define(s.rule).Level == corpus.Error && s.level == corpus.Note }
	if i := slices.IndexFunc(sections, isSpared); i >= 0 {
		return slices.Concat(sections[:i], sections[i+1:], sections[i:i+1])
	}
	return sections
}

// listed returns every error and warning, and the first r.Top notes of each rule. omitted is the
// number of notes that it left out.
func (r Report) listed() (findings []detector.Finding, omitted int) {
	findings = []detector.Finding{}
	for _, s := range r.sections(corpus.Note) {
		findings = append(findings, s.findings...)
		omitted += s.omitted
	}
	return findings, omitted
}

func (r Report) fromRepository(name string) string { return r.from(r.Repository, name) }

// from converts name, a path relative to the working directory, to a path relative to folder. If
// folder is empty, it returns name unchanged.
func (r Report) from(folder, name string) string {
	absolute := filepath.Join(r.Working, name)
	if below, err := filepath.Rel(r.CatalogAsGiven, name); err == nil && filepath.IsLocal(below) {
		absolute = filepath.Join(r.Catalog, below)
	}
	if relative, err := filepath.Rel(folder, absolute); err == nil && folder != "" {
		return filepath.ToSlash(relative)
	}
	return name
}

// anchor returns the file and lines at which a GitHub annotation or SARIF result about m is placed.
// That is normally m's main file. If m was edited and the evidence is in a bundled file, such as a
// script, it is that file, since the edit may be there.
func anchor(m detector.Member) (path string, line, endLine int) {
	if m.Edited && m.SeenPath != "" {
		return m.SeenPath, m.SeenLine, 0
	}
	return m.Path, m.Line, m.EndLine
}

// location returns the file and line of a member's evidence, as "path:line". The file may be one that
// is bundled with the skill.
func location(m detector.Member) string {
	if m.SeenAt != "" {
		return m.SeenAt
	}
	if m.EndLine > m.Line {
		return fmt.Sprintf("%s:%d-%d", m.Path, m.Line, m.EndLine)
	}
	return fmt.Sprintf("%s:%d", m.Path, m.Line)
}

// marksOf returns a scenario's Gherkin tags, if m has any, followed by notes in brackets such as
// "(new)" and "(imported)".
func marksOf(m detector.Member) string {
	marks := slices.Clone(m.Tags)
	add := func(isSet bool, name string) {
		if isSet {
			marks = append(marks, "("+name+")")
		}
	}
	add(m.Kind != corpus.Skill && !m.IsScenario, m.Kind)
	add(m.New, "new")
	add(m.Edited, "edited")
	add(m.Imported, "imported")
	add(m.SetAside, "set aside")
	return strings.Join(marks, " ")
}

// idOf returns the path that identifies m in labels and messages: the folder of a skill, or the file
// of any other entry.
func idOf(m detector.Member) string { return corpus.IDOf(m.Path) }

// shownNewcomers selects the newcomers (added or candidate entries) to list: all that are blocked,
// and the first r.Top of the others. more is the number left out.
func (r Report) shownNewcomers() (shown []detector.Newcomer, more int) {
	passed := 0
	for _, newcomer := range r.Newcomers {
		if newcomer.Outcome != string(detector.Blocked) {
			passed++
		}
		if newcomer.Outcome == string(detector.Blocked) || r.Top == 0 || passed <= r.Top {
			shown = append(shown, newcomer)
		}
	}
	return shown, len(r.Newcomers) - len(shown)
}

// tally returns the counts for the report's first line, as in "4 errors, 1 warning, 3 notes". It
// does not count notes from the rule "similar", because every catalog has some.
func (r Report) tally() string {
	levels := map[corpus.Level]int{}
	for _, finding := range r.Findings {
		if finding.Rule != detector.Similar || finding.Level != corpus.Note {
			levels[finding.Level]++
		}
	}
	parts := []string{Count(levels[corpus.Error], "error"), Count(levels[corpus.Warning], "warning"), Count(levels[corpus.Note], "note")}
	if r.Known > 0 {
		parts = append(parts, thousands(r.Known)+" known")
	}
	if r.Waived > 0 {
		parts = append(parts, thousands(r.Waived)+" waived")
	}
	if unjudged := lists.Count(r.Problems, corpus.Problem.IsError); unjudged > 0 {
		parts = append(parts, Count(unjudged, "file")+" could not be judged")
	}
	return strings.Join(parts, ", ")
}

// coverage says what was compared and what was not, so that a report without findings is not
// mistaken for proof that there are no duplicates.
func (r Report) coverage() (lines []string) {
	c := r.Coverage
	add := func(applies bool, format string, arguments ...any) {
		if applies {
			lines = append(lines, fmt.Sprintf(format, arguments...))
		}
	}
	add(c.Features > 0, "Compared %s in %s, by their steps and titles.", Count(c.Scenarios, "scenario"), Count(c.Features, "feature file"))
	add(c.InOneFolder, "All are in one folder, so only covered, outline and repeated-steps had pairs to judge; --scope all applies every rule.")
	add(c.Stored > 0, "Looked up the candidates among %s.", Count(c.Stored, "skill"))
	for _, loaded := range r.Installed {
		counts := slices.Insert(otherKinds(loaded.Coverage), 0, Count(loaded.Coverage.Skills, "skill"))
		lines = append(lines, fmt.Sprintf("Read for %s: %s.", loaded.Agent, strings.Join(counts, ", ")))
		if loaded.Budget != nil && loaded.Budget.Used > loaded.Budget.Limit {
			lines = append(lines, overBudget(loaded))
		}
	}
	add(c.Skills > 0, "Compared the text of %s. %s shared enough commands to compare their code too; %s did not.",
		Count(c.Skills, "skill"), Count(c.Judged, "pair"), thousands(c.Pairs-c.Judged))
	for _, count := range otherKinds(c) {
		add(r.Installed == nil, "Compared %s, each with the kinds that it competes with.", count)
	}
	add(lines == nil, "Nothing was read, so nothing was compared.")
	add(c.SetAside > 0, "Set aside %s as test data, examples, archives, build output or old releases; findings about those are notes.",
		Count(c.SetAside, "entry"))
	add(c.Unfollowed > 0, "Not compared: %s behind links that leave PATH; --follow-links reads them.", Count(c.Unfollowed, "skill"))
	add(r.OldProblems > 0, "Not listed: %s reading files that the base had too.", Count(r.OldProblems, "problem"))
	add(c.Skills > 0, "Not checked: the same job in other words. For that, run overlap review.")
	return lines
}

// standingOf returns a phrase that says how an added or candidate entry relates to the catalog:
// "already there", "may overlap with ..." or "no copy found". It never says "new", because the gate
// cannot detect a skill that does the same job in other words.
func standingOf(newcomer detector.Newcomer) (standing string) {
	switch {
	case newcomer.Outcome == "present":
		standing = "already there"
	case len(newcomer.CompetesWith) > 0:
		standing = "may overlap with " + brief(lists.Map(newcomer.CompetesWith, corpus.IDOf), ", ", lineWidth)
	default:
		standing = "no copy found"
	}
	if newcomer.Agent != "" {
		standing += ", for " + newcomer.Agent
	}
	return standing
}

func (r Report) newNoun() string {
	return "new " + nounOf(lists.Map(r.Newcomers, func(n detector.Newcomer) string { return n.Path }))
}

// otherKinds counts the entries that are not skills, as in "3 commands".
func otherKinds(c detector.Coverage) []string {
	plurals := lists.Filter(slices.Sorted(maps.Keys(c.Others)), func(plural string) bool { return c.Others[plural] > 0 })
	return lists.Map(plurals, func(plural string) string { return Count(c.Others[plural], strings.TrimSuffix(plural, "s")) })
}

// minFolded is the smallest number of problems that are merged into one line of the report. They
// must have the same level and message, and be in the same folder.
const minFolded = 3

// A problemEntry is one line in the list of problems with reading files. It may stand for several
// problems with the same level and message.
type problemEntry struct {
	corpus.Problem
	count     int
	folder    string
	skippable []string
}

// foldProblems merges problems with the same level, message and folder into one entry, if there are
// at least minFolded of them. A SKILL.md counts as being in the parent of its skill's folder. The
// entries are in the order of their first problems.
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
		// Anchor a bare name with "/", or the exclude glob would match it at any depth.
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

// stale returns up to three lists, of the baseline records, the waivers and the labels that no
// longer apply. It omits an empty list, and cuts the others to top items unless top is 0.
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
	add(Count(len(r.StaleLabels), "label")+" stale", "label the pair again, or delete the entry",
		lists.Map(r.StaleLabels, func(l detector.StaleLabel) string {
			return fmt.Sprintf("line %d: %s and %s, %s: %s", l.Line, l.Left, l.Right, l.Label.Label, l.Why)
		}))
	return stale
}
