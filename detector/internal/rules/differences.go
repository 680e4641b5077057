package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/facts"
)

const (
	maxDifferences = 4
	maxQuotedRunes = 100
)

// differences lists the lines and files that only one of two skills has. It
// reads them again: only drifted mirrors need their text after indexing.
func (p *Pass) differences(a, b int) []string {
	sources := [2]corpus.Skill{}
	for i, s := range []int{a, b} {
		sources[i], _ = p.Config.Reread(p.Skills[s].Files)
	}
	left, right := onlyIn(sources[0], sources[1]), onlyIn(sources[1], sources[0])
	if len(left)+len(right) == 0 {
		return []string{"the same lines, in another order or spacing"}
	}
	fromLeft := min(len(left), max(maxDifferences/2, maxDifferences-len(right)))
	var shown []string
	for _, d := range slices.Concat(left[:fromLeft], right[:min(len(right), maxDifferences-fromLeft)]) {
		shown = append(shown, d.String())
	}
	if more := len(left) + len(right) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("%d more lines differ", more))
	}
	return shown
}

// A difference is a line that only one skill has, or with no line a whole file.
type difference struct {
	path string
	line int
	text string
}

func (d difference) String() string {
	if d.line == 0 {
		return "only in " + d.path
	}
	return fmt.Sprintf("only in %s:%d: %.*s", d.path, d.line, maxQuotedRunes, d.text)
}

func onlyIn(source, other corpus.Skill) (differences []difference) {
	theirs := map[string]facts.Page{}
	for _, file := range facts.Pages(other) {
		theirs[file.Name] = file
	}
	for _, file := range facts.Pages(source) {
		shown := path.Join(path.Dir(source.Body.Path), file.Name)
		twin, exists := theirs[file.Name]
		if !exists {
			differences = append(differences, difference{path: shown})
			continue
		}
		if twin == file {
			continue
		}
		unmatched := make(map[string]int, len(twin.Text)/32)
		for line := range strings.Lines(twin.FrontMatter + twin.Text) {
			unmatched[strings.TrimSpace(line)]++
		}
		for i, line := range strings.Split(file.FrontMatter+file.Text, "\n") {
			line = strings.TrimSpace(line)
			unmatched[line]--
			if unmatched[line] < 0 && line != "" {
				differences = append(differences, difference{shown, i + 1, line})
			}
		}
	}
	return differences
}
