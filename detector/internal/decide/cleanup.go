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
	// namersOf maps an entry's lower-case name to the main files (such as SKILL.md) of the entries
	// that mention it.
	namersOf map[string][]string
	// isNeeded holds the paths whose removal would break an entry: the folders above it and, if its
	// main file is a symbolic link, the link's target and the folders above that.
	isNeeded map[string]bool
	contents map[int]*content
	removals []removal
}

// A removal is an entry that can go, and the entry that stays in its place.
type removal struct {
	keep, drop int
	why        string
	rule       finding.Rule
}

// Cleanup returns advice on which entries can be removed. It advises dropping an entry in two cases
// only: an entry that stays has all of its body lines and bundled files, or a person has labelled the
// pair duplicate. isKept reports whether the user wants to keep the entry with the given main file.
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
		namersOf: map[string][]string{}, isNeeded: map[string]bool{}, contents: map[int]*content{},
	}
	for _, d := range r.Decisions {
		p.labels[[2]int{min(d.A, d.B), max(d.A, d.B)}] = d
	}
	for _, e := range r.Catalog {
		p.noteReferences(e)
	}
	return p
}

// noteReferences records the names of the entries that e mentions. It also marks the paths whose
// removal would break e: the folders above it and, if its main file is a symbolic link, the link's
// target and the folders above that.
func (p *planner) noteReferences(e *index.Entry) {
	for _, name := range e.HandOffs {
		p.namersOf[name] = append(p.namersOf[name], e.Path)
	}
	for _, needed := range []string{path.Dir(e.ID), e.Files.Target} {
		// Mark the path and its parent folders. Stop at e's own folder (e.ID), so that a SKILL.md
		// that is a symbolic link to a file beside it does not prevent e's own removal.
		for ; needed != "" && needed != e.ID && !p.isNeeded[needed]; needed = path.Dir(needed) {
			p.isNeeded[needed] = true
		}
	}
}

// maxKeepersTried limits how many entries are tried as the replacement for one entry. It keeps the
// work linear for a finding with thousands of near copies.
const maxKeepersTried = 32

// consider tries to replace each entry of the finding f with another of them, starting with those
// most worth keeping. An entry with no replacement stays, and may replace later ones.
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

// tryRemoval reports whether one of the entries a and b can be dropped in favour of the other. If so,
// it adds that removal to p.removals.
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

// isOnlyJudged reports whether the finding f about entries a and b exists only because a language
// model labelled the pair, and their texts are not copies. Such a finding must never lead to a drop.
func (p *planner) isOnlyJudged(f finding.Finding, a, b int) bool {
	return f.Rule == rules.Labelled && p.labelOf(a, b).ByJudge && !p.Shingles().IsCopy(p.Shingles().Compare(a, b), index.CopyPercent)
}

func (p *planner) labelOf(a, b int) rules.Decision { return p.labels[[2]int{min(a, b), max(a, b)}] }

func (p *planner) isLabelledDuplicate(a, b int) bool {
	label := p.labelOf(a, b)
	return label.Label == rules.Duplicate && !label.ByJudge
}

// bothStay reports whether the entries a and b need no advice. That is so if they are labelled as two
// different jobs, if one is set aside (as test data or an archive, for example), or if one is a
// mirror (a deliberate copy) of the other or a symbolic link to it. It is also so if the pair is
// handled by the run of another pool of entries.
func (p *planner) bothStay(f finding.Finding, a, b int) bool {
	label := p.labelOf(a, b)
	isCleared := label.Label != "" && label.Label != rules.Duplicate && (f.Level != corpus.Error || !label.ByJudge)
	// Deliberate copies (mirrors) both stay, except under --installed, which sets Config.Agent.
	// There the agent loads both copies, so one can go.
	isMirror := p.AreMirrors(a, b) && !p.isLabelledDuplicate(a, b) && p.Config.Agent == ""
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

// losesNothing reports whether the entry keep has every line and bundled file of the entry drop. It
// returns false if drop has no body: its description is then its only content, and descriptions are
// not compared.
func (p *planner) losesNothing(keep, drop int) bool {
	return len(p.Texts[drop].Body) > 0 && p.contains(keep, drop)
}

// servesSameUsers reports whether everyone who can use the entry drop can use the entry keep in its
// place. That is not so if drop can be installed without keep, or if an agent can pick drop by itself
// but cannot pick keep.
func (p *planner) servesSameUsers(keep, drop int) bool {
	kept, dropped := &p.Entries[keep], &p.Entries[drop]
	isTogether, isKeptManual := dropped.Scope == "" || dropped.Scope == kept.Scope, kept.IsManual
	if installed := kept.Files.Installed; installed != nil {
		// Under --installed, an entry that is local to this project cannot replace one that the
		// agent also loads in other projects.
		isTogether = !installed.IsLocal || dropped.Files.Installed.IsLocal
		isKeptManual = !installed.IsPickedWithout(dropped.Files.Installed)
	}
	isPublishedTogether := kept.Files.Owner == dropped.Files.Owner && kept.Files.Tree == dropped.Files.Tree
	canBePicked := dropped.IsManual || !isKeptManual && (kept.Kind == corpus.Skill || kept.Kind == dropped.Kind)
	return isTogether && isPublishedTogether && canBePicked
}

// leave records the entries a and b as a pair of which neither can be dropped. The pair goes under
// Advice.OneSource if it is labelled duplicate or one entry contains the other, and otherwise under
// Advice.Review.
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

// groups returns p.removals grouped by the entry that is kept. It skips conflicting removals, so that
// no kept entry is dropped and no entry is dropped twice.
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

// describe returns the Drop for r. That lists the files and lines that only the dropped entry has,
// and the remaining entries that mention it. isDropped has the main files of all dropped entries.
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
		// The kept entry has the same name, so only references to the dropped one by path, such as
		// skills/x, can break.
		drop.spellings = []string{path.Join(path.Base(path.Dir(e.ID)), e.FolderName)}
		return drop
	}
	drop.NamedBy = append(drop.NamedBy, lists.Filter(p.namers(r.drop), func(namer string) bool { return !isDropped[namer] })...)
	return drop
}

// EitherCanGo is the value of Group.Why if there is no reason to prefer the kept entry to the dropped
// one.
const EitherCanGo = "nothing tells them apart, so either can go"

// choose returns which of the entries a and b to keep, which to drop, and the reason. If no reason
// decides, it keeps a. More reasons would not help: with eighteen of them, the choice matched what
// real maintainers had kept in only 7 of 14 cases.
func (p *planner) choose(a, b int) (keep, drop int, why string) {
	for _, reason := range []struct {
		// order is negative to keep a, positive to keep b, and 0 if this reason does not decide. It is
		// a function so that files are compared only if the earlier reasons do not decide.
		order func() int
		text  string
	}{
		{func() int { return lists.TrueFirst(p.isKept(p.Entries[a].Path), p.isKept(p.Entries[b].Path)) }, "--keep names it"},
		{func() int { return p.standing(b) - p.standing(a) }, "its role is closer to a source"},
		{func() int { return lists.TrueFirst(p.contains(a, b), p.contains(b, a)) }, "it has everything that the other has, and more"},
		{func() int { return len(p.namers(b)) - len(p.namers(a)) }, "more entries name it"},
	} {
		if order := reason.order(); order < 0 {
			return a, b, reason.text
		} else if order > 0 {
			return b, a, reason.text
		}
	}
	return a, b, EitherCanGo
}

// bestFirst is a comparison function that sorts the entries most worth keeping first. It prefers the
// larger entry, instead of the one that contains the other, because containment is not a total order.
func (p *planner) bestFirst(a, b int) int {
	size := func(s int) int { return len(p.contentOf(s).lines) + len(p.Entries[s].Bundle) }
	return cmp.Or(lists.TrueFirst(p.isKept(p.Entries[a].Path), p.isKept(p.Entries[b].Path)),
		p.standing(b)-p.standing(a), size(b)-size(a), len(p.namers(b))-len(p.namers(a)), a-b)
}

// standing returns how much entry s is worth keeping, judged by its role in the catalog: from 0 for
// one that is set aside, such as test data, to 4 for an original.
func (p *planner) standing(s int) int {
	return slices.Index([]shape.Role{shape.SetAside, shape.Pointer, shape.Import, shape.Mirror, shape.Source}, p.Entries[s].Role)
}

// namers returns the main files of the other entries that mention entry s by name.
func (p *planner) namers(s int) []string {
	byName := lists.Map(p.Entries[s].AllNames, func(name string) []string { return p.namersOf[strings.ToLower(name)] })
	return lists.Filter(lists.Set(byName...), func(namer string) bool { return namer != p.Entries[s].Path })
}

// contains reports whether the entry whole has every line and every bundled file of the entry part,
// and the same settings.
func (p *planner) contains(whole, part int) bool {
	lines := p.contentOf(whole).lines
	for line := range p.contentOf(part).lines {
		if !lines[line] {
			return false
		}
	}
	return slices.Equal(p.contentOf(whole).settings, p.contentOf(part).settings) && len(p.Entries[part].Files.FilesNotIn(p.Entries[whole].Files)) == 0
}

// A content is what two entries' main files are compared by.
type content struct {
	lines    map[string]bool // the set of lines in the body
	settings []string        // see settingsIn
}

// contentOf returns the content of entry s. It reads each entry's main file only once.
func (p *planner) contentOf(s int) *content {
	if p.contents[s] == nil {
		source := p.mainFile(s)
		p.contents[s] = &content{lineSet(source.Body.Text), settingsIn(source.FrontMatter)}
	}
	return p.contents[s]
}

// settingsIn returns the keys of an entry's front matter, each with its whole value, in sorted order.
// It leaves out the keys that only describe the entry. The others change behaviour: an agent with
// "tools: Read" cannot replace one that may use every tool, nor the other way round.
func settingsIn(frontMatter string) []string {
	const separator = "\x00"
	text := describingKey.ReplaceAllString(frontMatter, "")
	return lists.Set(lists.Map(strings.Split(keyStart.ReplaceAllString(text, separator+"$0"), separator), strings.TrimSpace))
}

var (
	// describingKey matches the "---" around front matter, or a key that only describes the entry and
	// does not configure it, together with the indented lines of its value.
	describingKey = regexp.MustCompile(`(?m)^(---|(name|description|when_to_use|metadata):.*(\n([ \t].*|$))*)`)
	// keyStart matches the first character of a top-level key of front matter.
	keyStart = regexp.MustCompile(`(?m)^[^\s#-]`)
)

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

// trimEnd removes trailing white space. Indentation is kept, since it matters in code and in lists.
func trimEnd(line string) string { return strings.TrimRightFunc(line, unicode.IsSpace) }

// linesNotIn returns the lines that are in the main file of entry s but not in that of entry keeper,
// each as "path:line: text". It includes the front matter, apart from the name, because a description
// or a list of tools may be worth copying to keeper.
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
