package rules

import (
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/prose"
)

// versionsOf splits namesakes, which are sorted, by the links between those that share text.
func (p *Pass) versionsOf(skills []int, links []prose.Link) [][]int {
	partition := join.NewPartition(len(skills))
	for _, link := range links {
		a, _ := slices.BinarySearch(skills, link.A)
		b, _ := slices.BinarySearch(skills, link.B)
		partition.Join(a, b)
	}
	versions, _ := partition.Groups()
	for _, version := range versions {
		for i, place := range version {
			version[i] = skills[place]
		}
	}
	return versions
}

// versionLines says which namesakes are identical, which have diverged, and which differ altogether.
func (p *Pass) versionLines(versions [][]int) (lines []finding.Evidence) {
	line := func(how string, skills []int) {
		folders := make([]string, len(skills))
		for i, s := range skills {
			folders[i] = p.Entries[s].ID
		}
		lines = append(lines, finding.Linef("%s: %s", how, strings.Join(folders, ", ")))
	}
	var alone []int
	for _, version := range versions {
		var firsts []int
		identical := map[uint64][]int{}
		for _, s := range version {
			digest := p.Entries[s].Version
			if identical[digest] == nil {
				firsts = append(firsts, s)
			}
			identical[digest] = append(identical[digest], s)
		}
		for _, first := range firsts {
			if same := identical[p.Entries[first].Version]; len(same) > 1 {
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
