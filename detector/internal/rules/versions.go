package rules

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/prose"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// aboutVersions returns the finding for entries with the same name. It says whether they are
// identical, have diverged, or are unrelated. namesakes must be sorted.
func (p *Pass) aboutVersions(namesakes []int) finding.Finding {
	f, links := finding.Finding{Entries: namesakes, Level: corpus.Note}, p.Versions(namesakes)
	versions := p.versionsOf(namesakes, links)
	closest := prose.Link{A: -1} // the closest of the pairs that are not identical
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
	f.Weight = 2 - cmp.Or(closest.Containment(), f.Score) // Those that have drifted furthest come first.
	f.Message = fmt.Sprintf("%s are named %s, and %s", p.Counted(namesakes), p.Entries[namesakes[0]].Name, how)
	return f
}

// clash reports whether entries with the same name differ in a way that deserves a warning.
// Different plugins, and different trees listed under the parallel setting, are separate
// namespaces, so differences between them are fine. The exception is an entry outside any plugin
// that shares text with a plugin's entry: that is a mirror that has drifted.
func (p *Pass) clash(namesakes []int, versions [][]int) bool {
	if p.differWithin(namesakes, func(e *index.Entry) string { return e.Files.Tree + "\x00" + e.Files.Plugin }) {
		return true
	}
	return slices.ContainsFunc(versions, func(version []int) bool {
		isInNoPlugin := slices.ContainsFunc(version, func(s int) bool { return p.Entries[s].Files.Plugin == "" })
		return isInNoPlugin && p.differWithin(version, func(e *index.Entry) string { return e.Files.Tree })
	})
}

// differWithin reports whether two of some namesakes have the same namespace, and are not identical.
func (p *Pass) differWithin(namesakes []int, namespaceOf func(*index.Entry) string) bool {
	return slices.ContainsFunc(lists.GroupBy(namesakes, func(s int) string { return namespaceOf(&p.Entries[s]) }), p.differ)
}

func scenarioMember(s scenario.Fingerprint) finding.Member {
	return finding.Member{
		Kind: "scenario", Name: s.Title, Path: s.Path, Line: s.Line, Tags: s.Tags(), IsScenario: true, ScenarioLine: s.Line,
		Spans: s.Source.Spans,
	}
}

// versionsOf splits skills, a sorted list of entries with the same name, into the sets that links
// connect.
func (p *Pass) versionsOf(skills []int, links []prose.Link) [][]int {
	partition := join.NewPartition(len(skills))
	position := func(s int) int { return sort.SearchInts(skills, s) }
	for _, link := range links {
		partition.Join(position(link.A), position(link.B))
	}
	return lists.GroupBy(skills, func(s int) int { return partition.Find(position(s)) })
}

// versionLines says which namesakes are identical, which have diverged, and which differ altogether.
func (p *Pass) versionLines(versions [][]int) (lines []finding.Evidence) {
	line := func(how string, skills []int) {
		folders := lists.Map(skills, func(s int) string { return p.Entries[s].ID })
		lines = append(lines, finding.Linef("%s: %s", how, strings.Join(folders, ", ")))
	}
	var alone []int
	for _, version := range versions {
		var firsts []int
		for _, same := range lists.GroupBy(version, func(s int) uint64 { return p.Entries[s].Version }) {
			firsts = append(firsts, same[0])
			if len(same) > 1 {
				line("identical", same)
			}
		}
		if len(firsts) > 1 {
			line("diverged", firsts)
		} else if len(version) == 1 {
			alone = append(alone, version[0])
		}
	}
	if alone != nil {
		line("different altogether", alone)
	}
	return lines
}
