package index

import (
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/prose"
)

// CopyPercent is how much of the shorter body must stand in the other.
const CopyPercent = 90

// A Grouping says which skills count as one: copies, and mirrors.
type Grouping struct {
	Copies    []prose.Link
	Namesakes [][]int // skills whose names are equal but for case, "_" and "-"
	Groups    [][]int
	GroupOf   []int
}

func (x *Index) group() *Grouping {
	g := &Grouping{Copies: x.Config.Copies(x.Shingles(), CopyPercent), GroupOf: make([]int, len(x.Skills))}
	names, first := join.NewPartition(len(x.Skills)), make(map[string]int, len(x.Skills))
	for i := range x.Skills {
		if earlier, seen := first[plainName(x.Skills[i].Name)]; seen {
			names.Join(earlier, i)
		} else {
			first[plainName(x.Skills[i].Name)] = i
		}
	}
	g.Namesakes, _ = names.Groups()
	g.Namesakes = slices.DeleteFunc(g.Namesakes, func(skills []int) bool { return len(skills) < 2 })

	links := slices.Clone(g.Copies)
	for _, skills := range g.Namesakes {
		if x.CountParents(skills) > 1 {
			for _, mirror := range skills[1:] {
				links = append(links, prose.Link{A: skills[0], B: mirror})
			}
		}
	}
	g.Groups = x.Config.Groups(len(x.Skills), links)
	for group, skills := range g.Groups {
		for _, s := range skills {
			g.GroupOf[s] = group
		}
	}
	return g
}

// GroupLinked returns the sets of skills that links connect.
func GroupLinked(skills int, links []prose.Link) [][]int {
	partition := join.NewPartition(skills)
	for _, link := range links {
		partition.Join(link.A, link.B)
	}
	groups, _ := partition.Groups()
	return groups
}

func plainName(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

// CountParents counts the folders that hold the skills.
func (x *Index) CountParents(skills []int) int {
	parents := map[string]bool{}
	for _, s := range skills {
		parents[path.Join(x.Skills[s].Path, "../..")] = true
	}
	return len(parents)
}

// AreNamesakes reports whether two skills have one name.
func (x *Index) AreNamesakes(a, b int) bool {
	return plainName(x.Skills[a].Name) == plainName(x.Skills[b].Name)
}

// AreMirrors reports whether the skills all have one name, each under another parent.
func (x *Index) AreMirrors(skills ...int) bool {
	return !slices.ContainsFunc(skills, func(s int) bool { return !x.AreNamesakes(s, skills[0]) }) && x.CountParents(skills) == len(skills)
}

// A GroupPair is two groups, or one twice.
type GroupPair struct{ Low, High int }

// PairOf returns the groups of two skills.
func (g *Grouping) PairOf(a, b int) GroupPair {
	return GroupPair{min(g.GroupOf[a], g.GroupOf[b]), max(g.GroupOf[a], g.GroupOf[b])}
}

// SharedText is the share of the shorter body that stands in the other.
func (x *Index) SharedText(a, b int) float64 {
	if link := x.Shingles().Compare(a, b); link.Shorter > 0 {
		return link.Containment()
	}
	return prose.SharedText(&x.Texts[a], &x.Texts[b])
}
