package mutants_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/mutants"
	"github.com/overlap-lint/overlap/mutants/selftest"
)

// Add a check of your own, and a mutant to show that it can fail.
func Example() {
	code := strings.ReplaceAll(plant.Shell("zed", 5), "```", "~~~")
	check := selftest.Expect("tilde-fences", "fences made of tildes are read", selftest.Fixture{
		Files: plant.Files{"one/SKILL.md": plant.Skill("One.", code), "two/SKILL.md": plant.Skill("Two.", code)},
		Want:  []string{"error subsumed one two"},
	})

	mutant := mutants.Mutant{
		ID: "X1", Slug: "no-tildes", Doc: "only backticks make a fence", Killers: []string{check.ID},
		Break: func(stages *detector.Stages, reached func()) {
			parse := stages.Parse
			stages.Parse = func(document corpus.Document, refused corpus.Level) (corpus.Content, []corpus.Problem) {
				reached()
				document.Text = strings.ReplaceAll(document.Text, "~~~", "   ")
				return parse(document, refused)
			}
		},
	}

	matrix := mutants.RunMatrix(context.Background(), []selftest.Check{check}, []mutants.Mutant{mutant}, nil)
	fmt.Println(matrix.Mutants[0].Status, matrix.Mutants[0].KilledBy, len(matrix.Faults))
	// Output: killed [tilde-fences] 0
}
