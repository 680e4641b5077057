package rules

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/shape"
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
	bySet := make([][]finding.Finding, len(p.Namesakes))
	parallel.For(len(bySet), func(set int) { bySet[set] = p.aboutNamesakes(p.Namesakes[set]) })
	findings := slices.Concat(bySet...)
	for _, trees := range p.Trees {
		findings = append(findings, p.aboutTrees(trees))
	}
	findings = append(findings, p.findHidden()...)
	// For installed entries, the finding that says which one the agent loads replaces the general
	// one.
	return slices.Concat(p.findLoadedNamesakes(), slices.DeleteFunc(findings, p.areAllLoaded), p.findBuiltInNames())
}

// aboutNamesakes returns the findings for one name, apart from what a finding about mirror trees says.
func (p *Pass) aboutNamesakes(namesakes []int) (findings []finding.Finding) {
	var live, aside []int
	translations := map[int][]int{} // the translations of each original
	for _, s := range namesakes {
		switch e := &p.Entries[s]; {
		case e.IsAsInTree:
		case e.IsTranslation:
			translations[e.Original] = append(translations[e.Original], s)
		case p.IsAside(s):
			aside = append(aside, s)
		default:
			live = append(live, s)
		}
	}
	if len(live) > 1 && !p.areOnlyCopies(live) {
		findings = append(findings, p.aboutVersions(live))
	}
	if others := lists.Set(aside, live[:min(len(live), 1)]); aside != nil && len(others) > 1 {
		findings = append(findings, p.aboutVersions(others))
		findings[len(findings)-1].Level = corpus.Note
	}
	for _, original := range slices.Sorted(maps.Keys(translations)) {
		findings = append(findings, p.aboutTranslations(original, translations[original]))
	}
	return findings
}

// areOnlyCopies reports whether entries, which have the same name, are all copies of one text and
// not mirrors. The copy rule reports those, so same-name need not.
func (p *Pass) areOnlyCopies(entries []int) bool {
	copyOf := p.Grouping().CopyOf
	return lists.All(entries[1:], func(s int) bool { return copyOf[s] == copyOf[entries[0]] && !p.AreMirrors(s, entries[0]) })
}

func (p *Pass) aboutTranslations(original int, translations []int) finding.Finding {
	message := fmt.Sprintf("%s has %d translations", p.Entries[original].Name, len(translations))
	if len(translations) == 1 {
		message = p.Entries[original].Name + " has a translation"
	}
	return finding.Finding{
		Entries: append([]int{original}, translations...), Level: corpus.Note, Weight: -1, Evidence: state("translated"), Message: message,
		Fix: "A translation is not compared with its original: update it when that changes.",
	}
}

// state returns evidence that holds a keyword for programs, such as "identical". Text output omits
// it, because the message says the same.
func state(name string) []finding.Evidence {
	return []finding.Evidence{{Text: name, IsInMessage: true}}
}

func (p *Pass) aboutTrees(trees shape.Trees) finding.Finding {
	f := finding.Finding{
		Level: corpus.Note, Between: p.members(trees.Namesakes[0][:2]...),
		Fix: "Generate mirror trees from one source, or make them links, so that they cannot drift.",
	}
	identical, folders := 0, map[string]bool{}
	for _, namesakes := range trees.Namesakes {
		f.Entries = append(f.Entries, namesakes...)
		f.Parts = append(f.Parts, p.Paths(namesakes...))
		if !p.differ(namesakes) {
			identical++
		}
		for _, s := range namesakes {
			folders[path.Dir(p.Entries[s].ID)] = true
		}
	}
	slices.Sort(f.Entries)
	names := len(trees.Namesakes)
	f.Score, f.Weight = float64(identical)/float64(names), float64(len(f.Entries))
	f.Evidence = append(state("trees"), finding.Items(slices.Sorted(maps.Keys(folders))...)...)
	f.Message = fmt.Sprintf("%d folders mirror each other: of %d names, %d are identical and %d differ", len(folders), names, identical, names-identical)
	return f
}

// differ reports whether any of namesakes differs from the others.
func (p *Pass) differ(namesakes []int) bool {
	return slices.ContainsFunc(namesakes, func(s int) bool { return p.Entries[s].Version != p.Entries[namesakes[0]].Version })
}

// findHidden reports the commands that have the name of a skill in their own scope: an agent loads only one of the two.
// Where one only calls the other, that is the author's design, and the whole scope gets one note.
func (p *Pass) findHidden() (findings []finding.Finding) {
	type key struct{ scope, name string }
	skills := map[key]int{}
	for s := range p.Entries {
		if e := &p.Entries[s]; e.Kind == corpus.Skill && e.Scope != "" {
			skills[key{e.Scope, shape.PlainName(e.Name)}] = s
		}
	}
	wrappers := map[string][][]int{} // commands that only call a skill, keyed by scope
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
