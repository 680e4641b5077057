// Package synth generates catalogs of any size for benchmarks and property tests. A seed determines
// the files. Their sizes and vocabulary resemble public catalogs, and Plants lists the duplicates
// that were built in.
package synth

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/corpus/plant"
)

// A Shape is a kind of catalog.
type Shape string

// Catalog.Size counts skills for Ordinary and Template, and scenarios for the other two shapes.
const (
	Ordinary    Shape = "ordinary"
	Template    Shape = "template"     // all skills share most of their text, from one template
	Scenarios   Shape = "scenarios"    // an ordinary suite
	OneScenario Shape = "one-scenario" // the same scenario throughout
)

// A Catalog describes a catalog to generate. Equal values generate identical files.
type Catalog struct {
	Shape Shape
	Size  int
	Seed  uint64
}

// A Plant is a duplicate that was built into a generated catalog, and that overlap must report
// under the rule named by Rule.
type Plant struct {
	Rule    string
	Names   [2]string // the names of two of the skills or scenarios in the finding
	Folders [2]string // the skills' folders; set only for a pair of duplicate skills
}

func (c Catalog) random(stream, n int) *rand.Rand {
	return rand.New(rand.NewPCG(c.Seed<<8|uint64(stream), uint64(n)))
}

// Each kind of generated text has its own stream of random numbers, so that changing one does not
// affect the others.
const (
	skillStream = iota
	templateStream
	passageStream
	scenarioStream
)

// parts returns the number of parts in the catalog, and a function that generates part i. A part is
// one skill or one feature file.
func (c Catalog) parts() (int, func(i int) plant.Files, error) {
	switch c.Shape {
	case Ordinary, Template:
		return c.Size, c.skill, nil
	case Scenarios, OneScenario:
		return (c.Size + perFeature - 1) / perFeature, c.feature, nil
	default:
		return 0, nil, fmt.Errorf("shape must be %s, %s, %s or %s, not %q", Ordinary, Template, Scenarios, OneScenario, c.Shape)
	}
}

// Files returns the catalog in memory. For more than a few thousand skills, use Write.
func (c Catalog) Files() (plant.Files, error) {
	n, part, err := c.parts()
	all := plant.Files{}
	for i := range n {
		maps.Copy(all, part(i))
	}
	return all, err
}

// Write puts the catalog in a folder, and overwrites nothing.
func (c Catalog) Write(ctx context.Context, folder string) error {
	n, part, err := c.parts()
	if err != nil {
		return err
	}
	return parallel.Try(ctx, n, func(i int) error { return os.CopyFS(folder, part(i).Root().FS) })
}

// Plants lists the duplicates that are built into the catalog.
func (c Catalog) Plants() (plants []Plant) {
	switch {
	case c.Shape == Template && c.Size >= 3:
		return []Plant{{Rule: "family", Names: [2]string{skillName(0), skillName(c.Size - 1)}}}
	case c.Shape == OneScenario && c.Size > perNode:
		return []Plant{{Rule: "exact-duplicate", Names: [2]string{title(0), title(c.Size - 1)}}}
	}
	for i := range c.Size {
		if rule := plantedAt[i%plantPeriod]; c.Shape == Ordinary && rule != "" {
			plants = append(plants, Plant{rule, [2]string{skillName(i - 1), skillName(i)}, [2]string{skillFolder(i - 1), skillFolder(i)}})
		} else if c.Shape == Scenarios && isRepeated(i) {
			plants = append(plants, Plant{Rule: "exact-duplicate", Names: [2]string{title(i - perNode), title(i)}})
		}
	}
	return plants
}

const (
	perFeature = 10 // scenarios in each feature file
	perNode    = 50
)

func title(i int) string { return fmt.Sprint("Case ", i) }

// isRepeated reports whether scenario i is a planted duplicate: it has the steps of a scenario in
// the previous folder.
func isRepeated(i int) bool { return i%(4*perNode) == perNode+7 }

func (c Catalog) feature(n int) plant.Files {
	var text strings.Builder
	fmt.Fprintf(&text, "Feature: Part %d\n\n  Background:\n    Given a running shop\n", n)
	for i := n * perFeature; i < min(c.Size, (n+1)*perFeature); i++ {
		source := i
		if c.Shape == OneScenario {
			source = 0
		} else if isRepeated(i) {
			source -= perNode
		}
		w := &writer{random: c.random(scenarioStream, source)}
		fmt.Fprintf(&text, "\n  Scenario: %s\n    Given %s\n    When %s\n    Then %s\n", title(i), w.words(7), w.words(6), w.words(6))
		for range w.random.IntN(3) {
			fmt.Fprintf(&text, "    And %s\n", w.words(6))
		}
		if w.random.IntN(5) == 0 {
			fmt.Fprintf(&text, "      | %s | %s |\n      | 1 | 2 |\n", w.word(), w.word())
		}
	}
	return plant.Files{fmt.Sprintf("features/%04d/part%d.feature", n*perFeature/perNode, n): text.String()}
}
