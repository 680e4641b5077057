package render

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// maxDiffLines is where a bundled file's diff is cut.
const maxDiffLines = 200

// DiffEntries returns a unified diff of two skills, file by file.
func DiffEntries(left, right corpus.Entry, whole bool) string {
	parts := []string{diffFiles(left.Main, right.Main)}
	files := map[string][2]corpus.File{}
	for side, skill := range []corpus.Entry{left, right} {
		for _, file := range slices.Concat(skill.Bundle, skill.Others) {
			name := strings.TrimPrefix(file.Path, path.Dir(skill.Main.Path)+"/")
			pair := files[name]
			pair[side] = file
			files[name] = pair
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		pair := files[name]
		if pair[0].FS == nil || pair[1].FS == nil {
			parts = append(parts, "Only in one: "+pair[0].Path+pair[1].Path+"\n")
			continue
		}
		lines := slices.Collect(strings.Lines(diffFiles(pair[0], pair[1])))
		if more := len(lines) - maxDiffLines; more > 0 && !whole {
			lines = append(lines[:maxDiffLines], fmt.Sprintf("… and %s of this diff (explain --diff shows all)\n", Count(more, "more line")))
		}
		parts = append(parts, lines...)
	}
	return strings.Join(parts, "")
}

func diffFiles(left, right corpus.File) string {
	before, errLeft := left.Text()
	after, errRight := right.Text()
	if errLeft != nil || errRight != nil {
		return fmt.Sprintf("Not compared as text: %s and %s\n", left.Path, right.Path)
	}
	return udiff.Unified(left.Path, right.Path, strings.TrimRight(before, "\n")+"\n", strings.TrimRight(after, "\n")+"\n")
}

// DiffScenarios returns a diff of two scenarios and their Backgrounds, with all unchanged lines
// included.
func DiffScenarios(members [2]detector.Member, source func(path string) (string, error)) (string, error) {
	var texts [2]string
	for i, member := range members {
		text, err := source(member.Path)
		if err != nil {
			return "", err
		}
		lines := strings.Split(text, "\n")
		for _, span := range member.Spans {
			texts[i] += strings.Join(lines[min(span[0]-1, len(lines)):min(span[1], len(lines))], "\n") + "\n"
		}
	}
	return udiff.ToUnified(location(members[0]), location(members[1]), texts[0], udiff.Lines(texts[0], texts[1]), len(texts[0]))
}

// Diff writes a unified diff, under a legend.
func (p Printer) Diff(diff string) {
	p.line()
	if diff == "" {
		p.Linef("No line differs.")
		return
	}
	p.line(bold.f("What differs"), plain.f(": - is only in the first, + only in the second; unchanged lines are left out at @@"))
	styleByMark := map[byte]style{'-': red, '+': green, '@': cyan}
	for line := range strings.Lines(diff) {
		text := strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")
		p.line(piece{styleByMark[line[0]], text})
	}
}

// ScenarioExplanation writes two scenarios, and what the gate says of them.
func (p Printer) ScenarioExplanation(members [2]detector.Member, findings []detector.Finding, diff string) {
	for _, member := range members {
		p.line(cyan.f("%s", location(member)), plain.f("  %s", strings.TrimSpace(member.Name+"  "+marksOf(member))))
	}
	p.line()
	p.reported(findings)
	p.Diff(diff)
}
