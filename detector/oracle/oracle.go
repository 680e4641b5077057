// Package oracle pairs each fast algorithm of the gate with a slow, simple one that looks at every
// pair. Tests, the self-test and benchmarks compare their results. The slow versions are not stages
// of the gate, so a mutant cannot break both sides at once.
package oracle

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/prose"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// An Edge is one fact about two skills or scenarios, by their positions.
type Edge struct{ A, B, Value int }

// A Twin is a fast and a slow way to compute the same sorted result. Both start from the same data,
// and use every core.
type Twin struct {
	Name       string
	Fast, Slow func() []Edge
}

// A Catalog is read, parsed and interned, so that a twin's time is only its own work.
type Catalog struct {
	names      []string
	markdown   [][]string // by skill: the texts that can hold a hand-off
	signatures [][]uint32
	actions    int
	texts      []prose.Text
	lexicon    *intern.Strings
	scenarios  []scenario.Fingerprint
}

// Load reads the files of a listing, leaving out those that cannot be judged.
func Load(listing corpus.Listing) *Catalog {
	c := &Catalog{lexicon: intern.NewStrings()}
	actions, reader := intern.NewStrings(), prose.NewReader(c.lexicon)
	for _, files := range listing.Entries {
		skill, contents := read(files)
		if skill.Name == "" {
			continue
		}
		sightings, _ := action.Read(contents)
		var signature []uint32
		for _, sighting := range sightings {
			if !action.Platform().Match(sighting.Action) {
				signature = append(signature, actions.ID(sighting.Action))
			}
		}
		slices.Sort(signature)
		c.names = append(c.names, skill.Name)
		c.markdown = append(c.markdown, markdownOf(skill, contents))
		text, _, _ := reader.Split(skill, nil, nil)
		c.signatures = append(c.signatures, signature)
		c.texts = append(c.texts, text)
	}
	c.actions = actions.Len()
	for _, file := range listing.Features {
		scenarios, _ := corpus.ReadFeature(file, "")
		c.scenarios = append(c.scenarios, scenario.Fingerprints(scenarios)...)
	}
	return c
}

// Skills is the number of skills that were read.
func (c *Catalog) Skills() int { return len(c.names) }

// Scenarios is the number of scenarios that were read.
func (c *Catalog) Scenarios() int { return len(c.scenarios) }

// Twins returns the twins that apply to the catalog: those for skills, those for scenarios, or
// both.
func (c *Catalog) Twins() (twins []Twin) {
	if len(c.names) > 0 {
		twins = append(twins, c.handOffs(), c.judgedPairs(), c.copies(), c.cosines())
	}
	if len(c.scenarios) > 0 {
		twins = append(twins, c.duplicateScenarios())
	}
	return twins
}

func read(files corpus.Entry) (skill corpus.Source, contents []corpus.Content) {
	skill, _ = corpus.ReadEntry(files)
	for _, document := range append([]corpus.Document{skill.Body}, skill.Bundle...) {
		content, _ := corpus.Parse(document, corpus.Warning)
		contents = append(contents, content)
	}
	return skill, contents
}

// eachRow gathers the edges that start at each number below n.
func eachRow(n int, row func(a int) []Edge) []Edge {
	rows := make([][]Edge, n)
	parallel.For(n, func(a int) { rows[a] = row(a) })
	return sorted(slices.Concat(rows...))
}

// allPairs asks about every a < b.
func allPairs(n int, measure func(a, b int) (value int, keep bool)) []Edge {
	return eachRow(n, func(a int) (edges []Edge) {
		for b := a + 1; b < n; b++ {
			if value, keep := measure(a, b); keep {
				edges = append(edges, Edge{a, b, value})
			}
		}
		return edges
	})
}

func sorted(edges []Edge) []Edge {
	slices.SortFunc(edges, func(x, y Edge) int { return cmp.Or(x.A-y.A, x.B-y.B) })
	return slices.Compact(edges)
}

// merge visits the items that two sorted lists have in common.
func merge(a, b []uint32, visit func(item uint32)) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			visit(a[0])
			a, b = a[1:], b[1:]
		}
	}
}
