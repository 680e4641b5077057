package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/prose"
)

// SameName is the name of the rule.
const SameName finding.Rule = "same-name"

var sameNameRule = Definition{
	Name:        SameName,
	Summary:     "Skills in different folders have one name",
	Fix:         "Keep one and link the others to it. If they do different jobs, rename one.",
	Level:       corpus.Warning,
	IsAboutPair: true,
	find:        (*Pass).findSameNames,
}

func (p *Pass) findSameNames() []finding.Finding {
	trees := p.findTrees()
	findings := make([][]finding.Finding, len(p.Namesakes))
	parallel.For(len(findings), func(set int) {
		for _, entries := range trees.leftOver(set) {
			findings[set] = append(findings[set], p.aboutNamesakes(set, entries)...)
		}
	})
	// Where it is known what an agent does with namesakes, that is what a finding says.
	return slices.Concat(p.findLoadedNamesakes(),
		slices.DeleteFunc(slices.Concat(trees.findings, slices.Concat(findings...), p.findClaims()), p.areAllLoaded))
}

// aboutNamesakes returns the findings for some of one set.
func (p *Pass) aboutNamesakes(set int, entries []int) (findings []finding.Finding) {
	var originals []int
	translations := map[int][]int{}
	for _, s := range entries {
		if skill := &p.Entries[s]; skill.IsTranslation {
			translations[skill.Original] = append(translations[skill.Original], s)
		} else {
			originals = append(originals, s)
		}
	}
	if len(originals) > 1 && !p.areCopies(originals) {
		links := p.Grouping().Diverged[set]
		if len(entries) < len(p.Namesakes[set]) {
			links = p.Versions(originals)
		}
		findings = append(findings, p.sameNameFinding(originals, links))
	}
	for _, original := range slices.Sorted(maps.Keys(translations)) {
		findings = append(findings, p.translationFinding(original, translations[original]))
	}
	return findings
}

// findClaims reports the names that front matter gives to several skills. They are no mirrors, so every other rule applies too.
func (p *Pass) findClaims() (findings []finding.Finding) {
	groupOf := p.Grouping().GroupOf
	for _, claim := range p.Claims() {
		if differ(p, claim.Skills, false, func(s int) string { return p.Entries[s].Kind }) {
			findings = append(findings, p.findHidden(claim)...)
			continue
		}
		if !slices.ContainsFunc(claim.Skills, func(s int) bool { return groupOf[s] != groupOf[claim.Skills[0]] }) {
			continue // All is said by calling them copies.
		}
		f := finding.Finding{
			Entries: claim.Skills, Level: corpus.Note, Evidence: state("declared"),
			Score:   p.Shingles().Compare(claim.Skills[0], claim.Skills[1]).Containment(),
			Message: fmt.Sprintf("%s answer to the name %s, by their front matter", p.Counted(claim.Skills), claim.Name),
			Fix:     "Where front matter gives them one name, ask whether they do one job. If so, keep one; if not, have each declare the name of its own folder or file.",
		}
		// Namesakes that clash have a finding of their own.
		if differ(p, claim.Skills, true, func(s int) string { return index.PlainName(p.Entries[s].Name) }) {
			f.Level = corpus.Warning
		}
		findings = append(findings, f)
	}
	return findings
}

// areCopies reports whether namesakes have one text, and no two are mirrors: then all is said by calling them copies.
func (p *Pass) areCopies(skills []int) bool {
	groupOf := p.Grouping().GroupOf
	return !slices.ContainsFunc(skills[1:], func(s int) bool { return groupOf[s] != groupOf[skills[0]] || p.AreMirrors(s, skills[0]) })
}

func (p *Pass) translationFinding(original int, translations []int) finding.Finding {
	message := fmt.Sprintf("%s has %d translations", p.Entries[original].Name, len(translations))
	if len(translations) == 1 {
		message = p.Entries[original].Name + " has a translation"
	}
	return finding.Finding{
		Entries: append([]int{original}, translations...), Level: corpus.Note, Weight: -1, Evidence: state("translated"), Message: message,
		Fix: "A translation is not compared with its original: update it when that changes.",
	}
}

func state(name string) []finding.Evidence {
	return []finding.Evidence{{Text: name, IsInMessage: true}}
}

func (p *Pass) sameNameFinding(skills []int, links []prose.Link) finding.Finding {
	f := finding.Finding{Entries: skills, Level: corpus.Note}
	versions := p.versionsOf(skills, links)
	closest := prose.Link{A: -1}
	for _, link := range links {
		f.Score = max(f.Score, link.Containment())
		if p.Entries[link.A].Version != p.Entries[link.B].Version && link.Containment() > closest.Containment() {
			closest = link
		}
	}
	var how string
	switch {
	case len(versions) > 1 && len(links) > 0:
		how, f.Evidence = fmt.Sprintf("are %d different texts", len(versions)), append(state("mixed"), p.versionLines(versions)...)
		f.Fix = "Make those that are identical links to one, and carry changes over where they have diverged. Ask whether the different texts do one job before you rename any."
	case len(versions) > 1:
		how, f.Evidence, f.Score = "differ altogether", state("unrelated"), p.Shingles().Compare(skills[0], skills[1]).Containment()
		f.Fix = "Where they differ altogether, ask whether they do one job. If so, keep one; only if not, rename one: an agent that loads both sees one name."
	case closest.A >= 0:
		how, f.Evidence, f.Score = "have diverged", state("diverged"), closest.Containment()
		f.Fix = "If they should be the same, carry each change over, then generate one from the other."
		if len(skills) > 2 {
			f.Evidence = append(f.Evidence, p.versionLines(versions)...)
		}
	default:
		how, f.Evidence = "are identical: a mirror", state("identical")
		f.Fix = "Generate one from the other, so that they cannot drift. A link will do unless they are installed separately."
	}
	if closest.A >= 0 {
		f.Between = p.members(min(closest.A, closest.B), max(closest.A, closest.B))
		f.Evidence = append(f.Evidence, p.differences(min(closest.A, closest.B), max(closest.A, closest.B), false)...)
	}
	digestOf := func(s int) uint64 { return p.Entries[s].Version }
	hasDiverged := func(version []int) bool { return differ(p, version, false, digestOf) }
	if differ(p, skills, true, digestOf) || slices.ContainsFunc(versions, hasDiverged) {
		f.Level = corpus.Warning
	}
	f.Weight = 2 - cmp.Or(closest.Containment(), f.Score) // Those that have drifted furthest come first.
	f.Message = fmt.Sprintf("%s are named %s, and %s", p.Counted(skills), p.Entries[skills[0]].Name, how)
	return f
}

// differ reports whether two skills of one tree differ in some way. byPlugin asks for one plugin and one group of commands too: those are namespaces.
func differ[T comparable](p *Pass, skills []int, byPlugin bool, way func(s int) T) bool {
	first := map[[2]string]T{}
	for _, s := range skills {
		scope := [2]string{p.Entries[s].Files.Tree}
		if byPlugin {
			scope[1] = p.Entries[s].Files.Plugin + "\x00" + index.PlainName(p.Entries[s].Files.Called)
		}
		if earlier, seen := first[scope]; seen && earlier != way(s) {
			return true
		}
		first[scope] = way(s)
	}
	return false
}

// findHidden reports entries of several kinds that have one name in one scope: an agent loads only one of them.
func (p *Pass) findHidden(claim index.Claim) (findings []finding.Finding) {
	byScope := map[string][]int{}
	for _, s := range claim.Skills {
		byScope[p.Entries[s].Files.Scope] = append(byScope[p.Entries[s].Files.Scope], s)
	}
	for _, scope := range slices.Sorted(maps.Keys(byScope)) {
		entries := byScope[scope]
		if first := &p.Entries[entries[0]]; slices.ContainsFunc(entries, func(s int) bool { return p.Entries[s].Kind != first.Kind }) {
			findings = append(findings, finding.Finding{
				Entries: entries, Score: 1, Evidence: state("hidden"),
				Message: fmt.Sprintf("%s of different kinds are named %s, so one hides the other", p.Counted(entries), claim.Name),
				Fix:     "A skill can be called as a command too. Rename the command, or move what only it has into the skill and delete it.",
			})
		}
	}
	return findings
}
