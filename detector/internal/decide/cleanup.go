package decide

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/shape"
)

// A planner collects the clean-up advice for one run. It is not safe for concurrent use.
type planner struct {
	Run
	advice   Advice
	isKept   func(main string) bool
	comparer *likelihood.Comparer
	labels   map[[2]int]rules.Decision
	namersOf map[string][]string // the main files that use a name, by that name in lower case
	isNeeded map[string]bool     // the files and folders that another entry lies in, or links to
	linesOf  map[int]map[string]bool
	removals []removal
}

// A removal is an entry that can go, and the entry that stays in its place.
type removal struct {
	keep, drop int
	why        string
	rule       finding.Rule
}

// Cleanup advises a drop in two cases only: the keeper has every body line and bundled file of the other entry,
// or a person has labelled the pair duplicate. isKept reports whether the user wants a main file kept.
func (r Run) Cleanup(isKept func(main string) bool) Advice {
	p := r.newPlanner(isKept)
	for _, f := range lists.Filter(p.Findings, rules.SaysOverlap) {
		p.consider(f)
	}
	p.advice.Groups = p.groups()
	return p.advice
}

func (r Run) newPlanner(isKept func(main string) bool) *planner {
	p := &planner{
		Run: r, isKept: isKept, comparer: r.Space.Comparer(), labels: map[[2]int]rules.Decision{},
		namersOf: map[string][]string{}, isNeeded: map[string]bool{}, linesOf: map[int]map[string]bool{},
	}
	for _, d := range r.Decisions {
		p.labels[[2]int{min(d.A, d.B), max(d.A, d.B)}] = d
	}
	for _, e := range r.Catalog {
		p.noteReferences(e)
	}
	return p
}

// noteReferences records the names that an entry uses, and the paths that it cannot do without.
func (p *planner) noteReferences(e *index.Entry) {
	for _, name := range e.HandOffs {
		p.namersOf[name] = append(p.namersOf[name], e.Path)
	}
	for _, needed := range []string{path.Dir(e.ID), e.Files.Target} {
		// A link into an entry's own folder is no reason to keep that entry.
		for ; needed != "" && needed != e.ID && !p.isNeeded[needed]; needed = path.Dir(needed) {
			p.isNeeded[needed] = true
		}
	}
}

// maxKeepersTried keeps the work linear for a finding with thousands of near copies.
const maxKeepersTried = 32

// consider looks for an entry that can replace each member of a finding. A member with no
// replacement stays, and may replace later members.
func (p *planner) consider(f finding.Finding) {
	entries := slices.SortedFunc(slices.Values(f.Entries), p.bestFirst)
	staying := entries[:1:1]
	for _, entry := range entries[1:] {
		tried := staying[:min(len(staying), maxKeepersTried)]
		if !slices.ContainsFunc(tried, func(other int) bool { return p.tryRemoval(f, other, entry) }) {
			p.leave(f, staying[0], entry)
			staying = append(staying, entry)
		}
	}
}

// tryRemoval records that one of a pair can go, and reports whether that is so.
func (p *planner) tryRemoval(f finding.Finding, a, b int) bool {
	if p.bothStay(f, a, b) || p.isOnlyJudged(f, a, b) {
		return false
	}
	keep, drop, why := p.choose(a, b)
	if why == EitherCanGo && !p.canRemove(keep, drop) {
		keep, drop = drop, keep
	}
	if !p.canRemove(keep, drop) {
		return false
	}
	p.removals = append(p.removals, removal{keep, drop, why, f.Rule})
	return true
}

// isOnlyJudged reports whether a pair has a finding only because of a model's label. That must never
// lead to a drop.
func (p *planner) isOnlyJudged(f finding.Finding, a, b int) bool {
	return f.Rule == rules.Labelled && p.labelOf(a, b).ByJudge && !p.Shingles().IsCopy(p.Shingles().Compare(a, b), index.CopyPercent)
}

func (p *planner) labelOf(a, b int) rules.Decision { return p.labels[[2]int{min(a, b), max(a, b)}] }

func (p *planner) isLabelledDuplicate(a, b int) bool {
	label := p.labelOf(a, b)
	return label.Label == rules.Duplicate && !label.ByJudge
}

// bothStay reports whether a pair needs no advice. That is so if it is labelled as two different
// jobs, if one entry is set aside, or if one is a mirror of the other or a link to it.
func (p *planner) bothStay(f finding.Finding, a, b int) bool {
	label := p.labelOf(a, b)
	isCleared := label.Label != "" && label.Label != rules.Duplicate && (f.Level != corpus.Error || !label.ByJudge)
	isMirror := p.AreMirrors(a, b) && !p.isLabelledDuplicate(a, b) && p.Config.Agent == "" // Under --installed, the agent loads both mirrors, so one can go.
	isLink := p.Entries[a].Files.Target == p.Entries[b].Path || p.Entries[b].Files.Target == p.Entries[a].Path
	isAside := p.IsAside(a, b) && !p.isLabelledDuplicate(a, b)
	return isCleared || isMirror || isLink || isAside || !p.Owns(a, b)
}

// canRemove reports whether drop can go while keep stays.
func (p *planner) canRemove(keep, drop int) bool {
	e := &p.Entries[drop]
	if p.isKept(e.Path) || p.isNeeded[e.ID] {
		return false
	}
	return p.isLabelledDuplicate(keep, drop) || p.servesSameUsers(keep, drop) && p.losesNothing(keep, drop)
}

// losesNothing reports whether keep contains drop. An entry with no body is all description, so no
// keeper contains it.
func (p *planner) losesNothing(keep, drop int) bool {
	return len(p.Texts[drop].Body) > 0 && p.contains(keep, drop)
}

// servesSameUsers reports whether everyone who can use drop can use keep in its place.
// That is not so if drop is installed without keep, or is the only one that an agent can pick.
func (p *planner) servesSameUsers(keep, drop int) bool {
	kept, dropped := &p.Entries[keep], &p.Entries[drop]
	isTogether, isKeptManual := dropped.Scope == "" || dropped.Scope == kept.Scope, kept.IsManual
	if installed := kept.Files.Installed; installed != nil {
		// The agent loads both entries in this project, but in other projects it loads only the one
		// that is not project-specific.
		isTogether = !installed.IsLocal || dropped.Files.Installed.IsLocal
		// If the dropped entry hides the keeper, the keeper is loaded once it is gone.
		isKeptManual = installed.IsManual || installed.HiddenBy != "" && installed.HiddenBy != dropped.Path
	}
	isPublishedTogether := kept.Files.Owner == dropped.Files.Owner && kept.Files.Tree == dropped.Files.Tree
	canBePicked := dropped.IsManual || !isKeptManual && (kept.Kind == corpus.Skill || kept.Kind == dropped.Kind)
	return isTogether && isPublishedTogether && canBePicked
}

// leave records a pair of which neither entry can be dropped. It goes under OneSource if one
// contains the other, and otherwise under Review.
func (p *planner) leave(f finding.Finding, a, b int) {
	if p.bothStay(f, a, b) {
		return
	}
	if keep, drop, _ := p.choose(a, b); p.isLabelledDuplicate(a, b) || p.losesNothing(keep, drop) {
		p.advice.OneSource = append(p.advice.OneSource, Shared{p.Entries[keep].Path, []string{p.Entries[drop].Path}, f.Rule})
		return
	}
	pair, _ := p.comparer.Compare(min(a, b), max(a, b))
	p.advice.Review = append(p.advice.Review, Doubt{Left: p.Entries[pair.A].ID, Right: p.Entries[pair.B].ID, Rule: f.Rule, Likelihood: pair.Likelihood})
}

// groups gathers the removals by keeper, so that no keeper is dropped and no entry is dropped twice.
func (p *planner) groups() (groups []Group) {
	slices.SortStableFunc(p.removals, func(a, b removal) int { return cmp.Or(p.bestFirst(a.keep, b.keep), a.drop-b.drop) })
	byKeeper, isDropped := map[int][]removal{}, map[string]bool{}
	for _, r := range p.removals {
		if !isDropped[p.Entries[r.keep].Path] && !isDropped[p.Entries[r.drop].Path] && byKeeper[r.drop] == nil {
			byKeeper[r.keep] = append(byKeeper[r.keep], r)
			isDropped[p.Entries[r.drop].Path] = true
		}
	}
	for _, keep := range slices.Sorted(maps.Keys(byKeeper)) {
		whys := lists.Unique(lists.Map(byKeeper[keep], func(r removal) string { return r.why }))
		drops := lists.Map(byKeeper[keep], func(r removal) Drop { return p.describe(r, isDropped) })
		groups = append(groups, Group{Keep: p.Entries[keep].Path, Why: strings.Join(whys, "; "), Drop: drops})
	}
	return groups
}

// describe lists what must be carried over before a removal, and which of the remaining entries name
// the dropped one.
func (p *planner) describe(r removal, isDropped map[string]bool) Drop {
	e := &p.Entries[r.drop]
	files := e.Files.FilesNotIn(p.Entries[r.keep].Files)
	drop := Drop{
		Path: e.Path, Rule: r.rule, Sureness: 1, IsLossless: p.losesNothing(r.keep, r.drop),
		OnlyHere: append(append([]string{}, files...), p.linesNotIn(r.drop, r.keep)...), OwnFiles: len(files),
		NamedBy: []string{}, ReferencedIn: []string{}, DescriptionCharacters: utf8.RuneCountInString(e.Description), spellings: e.AllNames,
	}
	if e.Scope != p.Entries[r.keep].Scope && e.Files.Installed == nil {
		drop.LeavesScope = p.Entries[r.drop].Scope
	}
	if p.AreNamesakes(r.keep, r.drop) {
		// The keeper has the same name, so only references by path can break.
		drop.spellings = []string{path.Join(path.Base(path.Dir(e.ID)), e.FolderName)}
		return drop
	}
	drop.NamedBy = append(drop.NamedBy, lists.Filter(p.namers(r.drop), func(namer string) bool { return !isDropped[namer] })...)
	return drop
}

// EitherCanGo is the reason given for a keeper that is no better than the entry dropped for it.
const EitherCanGo = "nothing tells them apart, so either can go"

// choose returns the entry of a pair to keep, the other one, and the reason. If no reason decides, it
// keeps a. A longer list of reasons did not help: with eighteen, the choice matched the maintainers'
// own in only 7 of 14 cases.
func (p *planner) choose(a, b int) (keep, drop int, why string) {
	for _, reason := range []struct {
		order int // negative if a is the better keeper
		text  string
	}{
		{lists.TrueFirst(p.isKept(p.Entries[a].Path), p.isKept(p.Entries[b].Path)), "--keep names it"},
		{p.standing(b) - p.standing(a), "its role is closer to a source"},
		{lists.TrueFirst(p.contains(a, b), p.contains(b, a)), "it has everything that the other has, and more"},
		{len(p.namers(b)) - len(p.namers(a)), "more entries name it"},
	} {
		if reason.order < 0 {
			return a, b, reason.text
		} else if reason.order > 0 {
			return b, a, reason.text
		}
	}
	return a, b, EitherCanGo
}

// bestFirst orders entries so that likely keepers come first. It compares sizes instead of
// containment, because containment is not a total order.
func (p *planner) bestFirst(a, b int) int {
	size := func(s int) int { return len(p.lines(s)) + len(p.Entries[s].Bundle) }
	return cmp.Or(lists.TrueFirst(p.isKept(p.Entries[a].Path), p.isKept(p.Entries[b].Path)),
		p.standing(b)-p.standing(a), size(b)-size(a), len(p.namers(b))-len(p.namers(a)), a-b)
}

// standing ranks an entry by its role. Higher ranks are more worth keeping.
func (p *planner) standing(s int) int {
	return slices.Index([]shape.Role{shape.SetAside, shape.Pointer, shape.Import, shape.Mirror, shape.Source}, p.Entries[s].Role)
}

// namers lists the main files of the other entries that name an entry.
func (p *planner) namers(s int) []string {
	byName := lists.Map(p.Entries[s].AllNames, func(name string) []string { return p.namersOf[strings.ToLower(name)] })
	return lists.Filter(lists.Set(byName...), func(namer string) bool { return namer != p.Entries[s].Path })
}

// contains reports whether whole has every line and every bundled file of part.
func (p *planner) contains(whole, part int) bool {
	lines := p.lines(whole)
	for line := range p.lines(part) {
		if !lines[line] {
			return false
		}
	}
	return len(p.Entries[part].Files.FilesNotIn(p.Entries[whole].Files)) == 0
}

// lines returns the set of lines in an entry's body, with those of its front matter that are settings.
// Two agents with one body may differ only in "model:", and neither can replace the other.
func (p *planner) lines(s int) map[string]bool {
	if p.linesOf[s] == nil {
		source := p.mainFile(s)
		p.linesOf[s] = lineSet(describingKey.ReplaceAllString(source.FrontMatter, "") + source.Body.Text)
	}
	return p.linesOf[s]
}

// describingKey matches a delimiter of front matter, or a key that only describes the entry, with its
// indented lines.
var describingKey = regexp.MustCompile(`(?m)^(---|(name|description|when_to_use|metadata):.*(\n([ \t].*|$))*)`)

func lineSet(text string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(text) {
		line = trimEnd(line)
		if line != "" {
			lines[line] = true
		}
	}
	return lines
}

// trimEnd keeps a line's indentation, which has a meaning in code and in lists.
func trimEnd(line string) string { return strings.TrimRightFunc(line, unicode.IsSpace) }

// linesNotIn lists the lines of an entry's main file that the keeper's lacks, each as "path:line:
// text". It includes the front matter, apart from the name: a description or a list of tools may be
// worth carrying over.
func (p *planner) linesNotIn(s, keeper int) (lines []string) {
	const quotedRunes = 200
	own, kept := p.mainFile(s), p.mainFile(keeper)
	isKept := lineSet(kept.FrontMatter + kept.Body.Text)
	for i, line := range strings.Split(own.FrontMatter+own.Body.Text, "\n") {
		isName := i+1 < own.Body.Line && strings.HasPrefix(line, "name:")
		line = trimEnd(line)
		if line != "" && !isKept[line] && !isName {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", own.Body.Path, i+1, rules.Cut(strings.TrimSpace(line), quotedRunes)))
		}
	}
	return lines
}
