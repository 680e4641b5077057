package rules

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
)

// Folders that mirror each other are one finding of same-name, and not one for each skill.

type trees struct {
	*Pass
	findings []finding.Finding
	// joined has, for each set of namesakes that is in some tree, the pairs of it that need no finding of their own.
	joined  map[int][][2]int
	drifted map[int][]int // by set: those that differ between trees that are otherwise identical
}

// A forest is folders that mirror each other, be it through a third.
type forest struct {
	entries []int
	differs map[int]bool // by set
}

func (p *Pass) findTrees() trees {
	t := trees{Pass: p, joined: map[int][][2]int{}, drifted: map[int][]int{}}
	pairs := slices.DeleteFunc(index.TreesOf(p.NamesakeIDs()), func(tree index.TreePair) bool {
		_, a, b := t.entriesOf(tree.Pairs[0])
		return !p.AreMirrors(a, b)
	})
	folders, linked := intern.NewStrings(), join.NewPartition(2*len(pairs))
	for _, tree := range pairs {
		linked.Join(int(folders.ID(tree.Folders[0])), int(folders.ID(tree.Folders[1])))
	}
	forests := map[int]*forest{}
	for _, tree := range pairs {
		root := linked.Find(int(folders.ID(tree.Folders[0])))
		if forests[root] == nil {
			forests[root] = &forest{differs: map[int]bool{}}
		}
		t.add(forests[root], tree)
	}
	for _, root := range slices.Sorted(maps.Keys(forests)) {
		t.findings = append(t.findings, t.finding(forests[root]))
	}
	return t
}

func (t trees) entriesOf(pair [3]int) (set, a, b int) {
	return pair[0], t.Namesakes[pair[0]][pair[1]], t.Namesakes[pair[0]][pair[2]]
}

// add takes two trees for copies of each other if most of their skills are identical. The others have then drifted.
func (t trees) add(f *forest, tree index.TreePair) {
	different := slices.DeleteFunc(slices.Clone(tree.Pairs), func(pair [3]int) bool {
		_, a, b := t.entriesOf(pair)
		return t.Entries[a].Version == t.Entries[b].Version
	})
	for _, pair := range tree.Pairs {
		set, a, b := t.entriesOf(pair)
		f.entries = append(f.entries, a, b)
		f.differs[set] = f.differs[set] || t.Entries[a].Version != t.Entries[b].Version
		t.joined[set] = append(t.joined[set], [2]int{pair[1], pair[2]})
	}
	for i := 0; i < len(different) && 2*len(different) < len(tree.Pairs); i++ {
		set, a, b := t.entriesOf(different[i])
		t.drifted[set] = append(t.drifted[set], a, b)
	}
}

func (t trees) finding(f *forest) finding.Finding {
	slices.Sort(f.entries)
	entries, differing := slices.Compact(f.entries), 0
	for _, differs := range f.differs {
		if differs {
			differing++
		}
	}
	var folders []string
	for _, s := range entries {
		folders = append(folders, path.Dir(t.Entries[s].ID))
	}
	slices.Sort(folders)
	folders = slices.Compact(folders)
	first := slices.IndexFunc(entries[1:], func(s int) bool { return t.AreNamesakes(s, entries[0]) }) + 1
	identical := len(f.differs) - differing
	return finding.Finding{
		Entries: entries, IsOfTrees: true, Level: corpus.Note, Score: float64(identical) / float64(len(f.differs)), Weight: float64(len(entries)),
		Between:  t.members(entries[0], entries[first]),
		Evidence: append(state("trees"), finding.Items(folders...)...),
		Message: fmt.Sprintf("%d folders mirror each other: of %d names, %d are identical and %d differ",
			len(folders), len(f.differs), identical, differing),
		Fix: "Generate mirror trees from one source, or make them links, so that they cannot drift.",
	}
}

// leftOver returns the parts of a set of namesakes that still need a finding: those that have drifted,
// and one of each group that trees join, together with those that are in no tree.
func (t trees) leftOver(set int) [][]int {
	entries := t.Namesakes[set]
	joined := join.NewPartition(len(entries))
	for _, pair := range t.joined[set] {
		joined.Join(pair[0], pair[1])
	}
	groups, _ := joined.Groups()
	var apart []int
	for _, group := range groups {
		at := max(0, slices.IndexFunc(group, func(i int) bool { return !t.Entries[entries[i]].IsTranslation }))
		if len(group) == 1 || !t.Entries[entries[group[at]]].IsTranslation {
			apart = append(apart, entries[group[at]])
		}
	}
	slices.Sort(apart)
	return [][]int{slices.Compact(slices.Sorted(slices.Values(t.drifted[set]))), apart}
}
