package rules

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/internal/shape"
	"github.com/overlap-lint/overlap/detector/prose"
)

// SameName is the name of the rule.
const SameName finding.Rule = "same-name"

var sameNameRule = Definition{
	Name:         SameName,
	Summary:      "Skills in different folders have one name",
	Fix:          "If they do one job, keep one. If they do different jobs, rename one.",
	Level:        corpus.Warning,
	IsAboutPair:  true,
	IsAboutNames: true,
	find:         (*Pass).findSameNames,
}

func (p *Pass) findSameNames() []finding.Finding {
	findings := slices.Concat(slices.Concat(parallel.Map(p.Namesakes, p.aboutNamesakes)...), lists.Map(p.Trees, p.aboutTrees), p.findHidden())
	// Under --installed, findLoadedNamesakes reports entries of the same name and says which one
	// the agent loads. So drop the general findings whose entries are all installed.
	return slices.Concat(p.findLoadedNamesakes(), slices.DeleteFunc(findings, p.areAllLoaded), p.findBuiltInNames())
}

// aboutNamesakes returns the findings for a set of entries with the same name. Two folders that
// have many names in common get one finding as a whole, so it skips the entries which that covers.
func (p *Pass) aboutNamesakes(namesakes []int) (findings []finding.Finding) {
	namesakes = lists.Filter(namesakes, func(s int) bool { return !p.Entries[s].IsAsInTree })
	translations, originals := lists.Split(namesakes, func(s int) bool { return p.Entries[s].IsTranslation })
	aside, live := lists.Split(originals, func(s int) bool { return p.IsAside(s) })
	if len(live) > 1 && !p.areOnlyCopies(live) {
		findings = append(findings, p.aboutVersions(live))
	}
	if others := lists.Set(aside, live[:min(len(live), 1)]); aside != nil && len(others) > 1 {
		findings = append(findings, p.aboutVersions(others))
		findings[len(findings)-1].Level = corpus.Note
	}
	return append(findings, lists.Map(lists.SortedGroups(translations, p.MeasuredAs), p.aboutTranslations)...)
}

// areOnlyCopies reports whether entries, which have the same name, are all copies of one text, and
// not deliberate ones (mirrors). The copy rule reports those, so same-name need not.
func (p *Pass) areOnlyCopies(entries []int) bool {
	copyOf := p.Grouping().CopyOf
	return lists.All(entries[1:], func(s int) bool { return copyOf[s] == copyOf[entries[0]] && !p.AreMirrors(s, entries[0]) })
}

// aboutTranslations returns a note-level finding that lists an entry and its translations into
// other languages. All of translations must have the same original.
func (p *Pass) aboutTranslations(translations []int) finding.Finding {
	original := p.Entries[translations[0]].Original
	message := fmt.Sprintf("%s has %d translations", p.Entries[original].Name, len(translations))
	if len(translations) == 1 {
		message = p.Entries[original].Name + " has a translation"
	}
	return finding.Finding{
		Entries: append([]int{original}, translations...), Level: corpus.Note, Weight: -1, Evidence: state("translated"), Message: message,
		Fix: "A translation is not compared with its original: update it when that changes.",
	}
}

// state returns evidence that consists of name, a keyword such as "identical" for programs that
// read the JSON report. Text output omits it, because the message says the same.
func state(name string) []finding.Evidence {
	return []finding.Evidence{{Text: name, IsInMessage: true}}
}

func (p *Pass) aboutTrees(trees shape.Trees) finding.Finding {
	f := finding.Finding{
		Level: corpus.Note, Between: p.members(trees[0][:2]...),
		Fix: "Generate mirror trees from one source, or make them links, so that they cannot drift.",
	}
	f.Entries = lists.Set(trees...)
	f.Parts = lists.Map(trees, func(namesakes []int) []string { return p.Paths(namesakes...) })
	folders := lists.Set(lists.Map(f.Entries, func(s int) string { return path.Dir(p.Entries[s].ID) }))
	names := len(trees)
	identical := names - lists.Count(trees, p.differ)
	f.Score, f.Weight = float64(identical)/float64(names), float64(len(f.Entries))
	f.Evidence = append(state("trees"), finding.Items(folders...)...)
	f.Message = fmt.Sprintf("%d folders mirror each other: of %d names, %d are identical and %d differ", len(folders), names, identical, names-identical)
	return f
}

// differ reports whether namesakes, a list of entries with the same name, are not all identical.
func (p *Pass) differ(namesakes []int) bool {
	return slices.ContainsFunc(namesakes, func(s int) bool { return p.Entries[s].Version != p.Entries[namesakes[0]].Version })
}

// findHidden reports each command that has the same name as a skill in the same scope, such as one
// plugin, because an agent loads only one of the two. Pairs in which one calls the other are
// deliberate, so they get only one note for the whole scope.
func (p *Pass) findHidden() (findings []finding.Finding) {
	type key struct{ scope, name string }
	skills := map[key]int{}
	for _, s := range p.Where(func(e *index.Entry) bool { return e.Kind == corpus.Skill && e.Scope != "" }) {
		skills[key{p.Entries[s].Scope, shape.PlainName(p.Entries[s].Name)}] = s
	}
	// wrappers holds, for each plugin or folder, the pairs of a command and a skill that have the
	// same name and of which one calls the other.
	wrappers := map[string][][]int{}
	for command := range p.Entries {
		e := &p.Entries[command]
		skill, isHidden := skills[key{e.Scope, shape.PlainName(e.Name)}]
		switch pair := []int{min(command, skill), max(command, skill)}; {
		case e.Kind == corpus.Skill || !isHidden:
		case e.CallsNamesake || p.Entries[skill].CallsNamesake:
			wrappers[e.Scope] = append(wrappers[e.Scope], pair)
		default:
			findings = append(findings, finding.Finding{
				Entries: pair, Score: 1, Evidence: state("hidden"),
				Message: fmt.Sprintf("a command and a skill are named %s, so one hides the other", e.Name),
				Fix:     "A skill can be called as a command too. Rename the command, or move what only it has into the skill and delete it.",
			})
		}
	}
	for _, scope := range slices.Sorted(maps.Keys(wrappers)) {
		f := finding.Finding{
			Entries: slices.Concat(wrappers[scope]...), Level: corpus.Note, Score: 1, Evidence: state("wrapped"),
			Message: fmt.Sprintf("in %s, a command and a skill share a name and one calls the other (%d such)", scope, len(wrappers[scope])),
			Fix:     "A skill can be called as a command too, so a command that only calls its skill may not be needed.",
		}
		f.Parts = lists.Map(wrappers[scope], func(pair []int) []string { return p.Paths(pair...) })
		findings = append(findings, f)
	}
	return findings
}

// aboutVersions returns the finding for entries with the same name. It says whether they are
// identical, have diverged, or are unrelated. namesakes must be sorted.
func (p *Pass) aboutVersions(namesakes []int) finding.Finding {
	f, links := finding.Finding{Entries: namesakes, Level: corpus.Note}, p.Versions(namesakes)
	versions := p.versionsOf(namesakes, links)
	closest := prose.Link{A: -1} // of the pairs that are not identical, the one with the largest share of common text
	for _, link := range links {
		f.Score = max(f.Score, link.Containment())
		if p.differ([]int{link.A, link.B}) && link.Containment() > closest.Containment() {
			closest = link
		}
	}
	var how string
	switch {
	case len(versions) > 1 && len(links) > 0:
		how = fmt.Sprintf("are %d different texts", len(versions))
		f.Evidence = append(state("mixed"), p.versionLines(versions)...)
		f.Fix = "Carry changes over where they should be the same. Ask whether the different texts do one job before you rename any."
	case len(versions) > 1:
		how, f.Evidence = "differ altogether", state("unrelated")
		f.Score = p.Shingles().Compare(namesakes[0], namesakes[1]).Containment()
		f.Fix = "Where they differ altogether, ask whether they do one job. If so, keep one; only if not, rename one: an agent that loads both sees one name."
	case closest.A >= 0:
		how, f.Evidence = "have diverged", state("diverged")
		f.Score = closest.Containment()
		f.Fix = "If they should be the same, carry each change over, then generate one from the other."
		if len(namesakes) > 2 {
			f.Evidence = append(f.Evidence, p.versionLines(versions)...)
		}
	default:
		how, f.Evidence = "are identical: a mirror", state("identical")
		f.Fix = "Generate one from the other, so that they cannot drift. A link will do unless they are installed separately."
	}
	if a, b := min(closest.A, closest.B), max(closest.A, closest.B); a >= 0 {
		f.Between = p.members(a, b)
		f.Evidence = append(f.Evidence, p.differences(a, b, false)...)
	}
	if p.clash(namesakes, versions) {
		f.Level = corpus.Warning
	} else {
		f.IsLead = p.differWithin(namesakes, func(e *index.Entry) string { return e.Files.Tree })
	}
	f.Weight = 2 - cmp.Or(closest.Containment(), f.Score) // Findings whose entries share the least text are listed first.
	f.Message = fmt.Sprintf("%s are named %s, and %s", p.Counted(namesakes), p.Entries[namesakes[0]].Name, how)
	return f
}

// clash reports whether namesakes, a list of entries with the same name, differ in a way that
// deserves a warning. versions splits them into sets that share text. Different plugins, and
// different folders listed in the setting "parallel", are separate namespaces, so differences
// between them are fine. The exception is an entry outside any plugin that shares text with a
// plugin's entry: that is a copy that has drifted.
func (p *Pass) clash(namesakes []int, versions [][]int) bool {
	if p.differWithin(namesakes, func(e *index.Entry) string { return e.Files.Tree + "\x00" + e.Files.Plugin }) {
		return true
	}
	return slices.ContainsFunc(versions, func(version []int) bool {
		isInNoPlugin := slices.ContainsFunc(version, func(s int) bool { return p.Entries[s].Files.Plugin == "" })
		return isInNoPlugin && p.differWithin(version, func(e *index.Entry) string { return e.Files.Tree })
	})
}

// differWithin reports whether namesakes includes two entries that are not identical, and for which
// namespaceOf returns the same value.
func (p *Pass) differWithin(namesakes []int, namespaceOf func(*index.Entry) string) bool {
	return slices.ContainsFunc(lists.GroupBy(namesakes, func(s int) string { return namespaceOf(&p.Entries[s]) }), p.differ)
}

// versionsOf splits skills, a sorted list of entries with the same name, into sets that share text.
// The sets are the connected components of links.
func (p *Pass) versionsOf(skills []int, links []prose.Link) [][]int {
	partition := join.NewPartition(len(skills))
	position := func(s int) int { return sort.SearchInts(skills, s) }
	for _, link := range links {
		partition.Join(position(link.A), position(link.B))
	}
	return lists.GroupBy(skills, func(s int) int { return partition.Find(position(s)) })
}

// versionLines returns lines of evidence that sort entries with the same name into those that are
// identical, those that have diverged, and those that share no text.
func (p *Pass) versionLines(versions [][]int) (lines []finding.Evidence) {
	line := func(how string, skills []int) {
		lines = append(lines, finding.Linef("%s: %s", how, strings.Join(lists.Map(p.Paths(skills...), corpus.IDOf), ", ")))
	}
	versionOf := func(s int) uint64 { return p.Entries[s].Version }
	for _, version := range versions {
		for _, same := range lists.GroupBy(version, versionOf) {
			if len(same) > 1 {
				line("identical", same)
			}
		}
		if p.differ(version) {
			line("diverged", lists.UniqueBy(version, versionOf))
		}
	}
	if alone := lists.Filter(versions, func(version []int) bool { return len(version) == 1 }); alone != nil {
		line("different altogether", slices.Concat(alone...))
	}
	return lines
}

// The functions below are the part of the rule that applies under --installed, to the entries that an
// agent has loaded.

func (p *Pass) areAllLoaded(f finding.Finding) bool {
	return lists.All(f.Entries, func(s int) bool { return p.Entries[s].Files.Installed != nil })
}

func (p *Pass) findLoadedNamesakes() []finding.Finding {
	loaded := p.Where(func(e *index.Entry) bool { return e.Files.Installed != nil })
	byName := lists.SortedGroups(loaded, func(s int) string { return p.Entries[s].Files.Installed.Name })
	return lists.Map(lists.Filter(byName, func(entries []int) bool { return len(entries) > 1 }), p.aboutLoaded)
}

func (p *Pass) aboutLoaded(entries []int) finding.Finding {
	agent, name := p.Entries[entries[0]].Files.Installed.Agent, p.Entries[entries[0]].Files.Installed.Name
	winner := slices.Max(lists.Map(entries, func(s int) string { return p.Entries[s].Files.Installed.HiddenBy }))
	how := "identical"
	if p.differ(entries) {
		how = "different"
	}
	f := finding.Finding{
		Entries: entries, Level: corpus.Warning, Score: p.Shingles().Compare(entries[0], entries[1]).Containment(), Evidence: state(how),
		Message: fmt.Sprintf("%s named %s are installed, and are %s; ", p.Counted(entries), path.Base(name), how),
		Fix:     "Remove or disable the one that you do not use, or rename it.",
	}
	if winner == "" {
		f.Message += "none wins, so " + agent + " may pick any"
	} else {
		f.Message += fmt.Sprintf("in %s, %s wins", agent, corpus.IDOf(winner))
	}
	hasPrefix := func(s int) bool {
		return p.Entries[s].Files.Installed.Plugin != "" && !p.Entries[s].IsManual && p.Entries[s].Path != winner
	}
	if winner != "" && slices.ContainsFunc(entries, hasPrefix) {
		f.Message += ", and a plugin's is offered besides"
	}
	return f
}

// findBuiltInNames reports each skill or command that takes the name of a skill that comes with an agent.
func (p *Pass) findBuiltInNames() (findings []finding.Finding) {
	agentsWith := map[string][]string{}
	for _, a := range agent.All() {
		for _, name := range a.BuiltIn {
			if p.Config.Agent == "" || p.Config.Agent == a.ID {
				agentsWith[name] = append(agentsWith[name], a.Name)
			}
		}
	}
	for s := range p.Entries {
		// A built-in skill that exists on disk is compared like any other skill, so it needs no
		// finding here.
		if installed := p.Entries[s].Files.Installed; installed != nil && installed.IsBuiltIn {
			delete(agentsWith, installed.Name)
		}
	}
	for s := range p.Entries {
		e := &p.Entries[s]
		name, isReported := e.Name, e.Original == s && !p.IsAside(s) && (e.Kind == corpus.Skill || e.Files.Plugin == "")
		if installed := e.Files.Installed; installed != nil {
			name, isReported = installed.Called, installed.HiddenBy == ""
		}
		if agentsWith[name] == nil || !isReported || e.Kind == "agent" {
			continue
		}
		f := finding.Finding{
			Entries: []int{s}, Score: 1, Weight: -2, Evidence: state("built-in"),
			Message: fmt.Sprintf("%s has the name of a skill that is built into %s", name, strings.Join(agentsWith[name], " and ")),
			Fix:     "Only one of the two can be called by that name. Rename yours, unless it is meant to replace the built-in one.",
		}
		if p.Config.Agent == "" {
			f.Level = corpus.Note
		}
		findings = append(findings, f)
	}
	return findings
}
