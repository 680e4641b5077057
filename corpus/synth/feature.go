package synth

import (
	"fmt"
	"strings"

	"github.com/overlap-lint/overlap/corpus/plant"
)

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
