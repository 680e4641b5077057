package detector

import (
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A grouping says which skills count as one: copies, and mirrors.
type grouping struct {
	copies    []prose.Link
	namesakes [][]int // skills whose names are equal but for case, "_" and "-"
	groups    [][]int
	groupOf   []int
}

func (c *catalog) group(copies []prose.Link) grouping {
	g := grouping{copies: copies, groupOf: make([]int, len(c.skills))}
	names, first := join.NewPartition(len(c.skills)), make(map[string]int, len(c.skills))
	for i := range c.skills {
		if earlier, seen := first[plainName(c.skills[i].name)]; seen {
			names.Join(earlier, i)
		} else {
			first[plainName(c.skills[i].name)] = i
		}
	}
	g.namesakes, _ = names.Groups()
	g.namesakes = slices.DeleteFunc(g.namesakes, func(skills []int) bool { return len(skills) < 2 })

	links := slices.Clone(copies)
	for _, skills := range g.namesakes {
		if c.countParents(skills) > 1 {
			for _, mirror := range skills[1:] {
				links = append(links, prose.Link{A: skills[0], B: mirror})
			}
		}
	}
	g.groups = c.gate.Stages.Groups(len(c.skills), links)
	for group, skills := range g.groups {
		for _, s := range skills {
			g.groupOf[s] = group
		}
	}
	return g
}

func groupLinked(skills int, links []prose.Link) [][]int {
	partition := join.NewPartition(skills)
	for _, link := range links {
		partition.Join(link.A, link.B)
	}
	groups, _ := partition.Groups()
	return groups
}

func plainName(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

func (c *catalog) countParents(skills []int) int {
	parents := map[string]bool{}
	for _, s := range skills {
		parents[path.Join(c.skills[s].path, "../..")] = true
	}
	return len(parents)
}

// areMirrors reports whether the skills all have one name, each under another parent.
func (c *catalog) areMirrors(skills ...int) bool {
	name := plainName(c.skills[skills[0]].name)
	return !slices.ContainsFunc(skills, func(s int) bool { return plainName(c.skills[s].name) != name }) && c.countParents(skills) == len(skills)
}

// groupPairs is a set of pairs of groups.
type groupPairs map[groupPair]bool

type groupPair struct{ low, high int }

func (g grouping) pairOf(a, b int) groupPair {
	return groupPair{min(g.groupOf[a], g.groupOf[b]), max(g.groupOf[a], g.groupOf[b])}
}
