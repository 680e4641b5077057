package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
)

const (
	maxDifferences = 4
	maxQuotedRunes = 100
	differs        = "differs: "
)

// differences lists a few of the lines and files that only one of two skills has, and counts the
// rest. It reads the files again, because the index does not keep their text.
func (p *Pass) differences(a, b int, bodiesOnly bool) []finding.Evidence {
	skills := [2]*index.Entry{&p.Entries[a], &p.Entries[b]}
	var sources [2]corpus.Source
	var others [2][]difference
	for i, skill := range skills {
		files := skill.Files
		files.Bundle, files.Others = nil, nil
		if !bodiesOnly {
			files.Bundle, others[i] = filesThatDiffer(skill, skills[1-i])
		}
		sources[i], _ = corpus.ReadEntry(files)
	}
	left := append(onlyIn(sources[0], sources[1], bodiesOnly), others[0]...)
	right := append(onlyIn(sources[1], sources[0], bodiesOnly), others[1]...)
	// A file that both skills have in different versions is already in left, so drop it from right.
	right = slices.DeleteFunc(right, func(d difference) bool { return d.line == 0 && d.text == differs })
	if len(left)+len(right) == 0 {
		return finding.Lines("the same lines, in another order or spacing")
	}
	fromLeft := min(len(left), max(maxDifferences/2, maxDifferences-len(right)))
	shown := finding.Lines(slices.Concat(
		lists.Map(left[:fromLeft], func(d difference) string { return d.fromWhereItParts(right).String() }),
		lists.Map(right[:min(len(right), maxDifferences-fromLeft)], func(d difference) string { return d.fromWhereItParts(left).String() }),
	)...)
	if more := len(left) + len(right) - len(shown); more > 0 {
		shown = append(shown, finding.Linef("%d more lines differ", more))
	}
	return shown
}

// A difference is a line that only one of two skills has. If line is 0, it instead stands for a
// bundled file that the other skill lacks, or that differs and is not compared line by line.
type difference struct {
	path string
	line int
	text string
}

// fromWhereItParts returns d with the start of its text replaced by "…", if the text is long and
// has a long prefix in common with one of others. Quoted lines are truncated, so the two would
// otherwise look identical.
func (d difference) fromWhereItParts(others []difference) difference {
	const context = maxQuotedRunes / 3
	agreed := 0
	for _, other := range others {
		n := 0
		for n < min(len(d.text), len(other.text)) && d.text[n] == other.text[n] {
			n++
		}
		agreed = max(agreed, n)
	}
	start := []rune(strings.ToValidUTF8(d.text[:agreed], ""))
	if len(start) > maxQuotedRunes-context && utf8.RuneCountInString(d.text) > maxQuotedRunes {
		d.text = "…" + d.text[len(string(start[:len(start)-context])):]
	}
	return d
}

func (d difference) String() string {
	if d.line == 0 {
		return d.text + d.path
	}
	return fmt.Sprintf("only in %s:%d: %s", d.path, d.line, Cut(d.text, maxQuotedRunes))
}

// Cut returns the first limit characters of text, with "…" appended if anything was removed.
func Cut(text string, limit int) string {
	if kept := fmt.Sprintf("%.*s", limit, text); len(kept) < len(text) {
		return kept + "…"
	}
	return text
}

// filesThatDiffer compares the bundled files of skill with those of other. It returns the text
// files whose content differs, and a difference for each file that is missing from other or is
// binary and differs.
func filesThatDiffer(skill, other *index.Entry) (texts []corpus.File, differences []difference) {
	theirs, folder := map[string]uint64{}, path.Dir(skill.Path)
	for _, file := range other.Bundle {
		theirs[file.Name] = file.Digest
	}
	for _, file := range skill.Bundle {
		digest, exists := theirs[file.Name]
		shown := path.Join(folder, file.Name)
		at, isText := slices.BinarySearchFunc(skill.Files.Bundle, shown, func(f corpus.File, path string) int {
			return strings.Compare(f.Path, path)
		})
		switch {
		case !exists:
			differences = append(differences, difference{path: shown, text: "only in "})
		case digest == file.Digest:
		case isText && path.Ext(shown) != "":
			texts = append(texts, skill.Files.Bundle[at])
		default:
			differences = append(differences, difference{path: shown, text: differs})
		}
	}
	return texts, differences
}

func onlyIn(source, other corpus.Source, bodiesOnly bool) (differences []difference) {
	theirs := map[string]facts.Page{}
	for _, file := range facts.Pages(other) {
		theirs[file.Name] = file
	}
	for _, file := range facts.Pages(source) {
		shown := source.Body.Path
		if file.Name != "" {
			shown = path.Join(path.Dir(shown), file.Name)
		}
		twin, first := theirs[file.Name], 1
		if bodiesOnly {
			first, file.FrontMatter, twin.FrontMatter = source.Body.Line, "", ""
		}
		unmatched := make(map[string]int, len(twin.Text)/32)
		for line := range strings.Lines(twin.FrontMatter + twin.Text) {
			unmatched[strings.TrimSpace(line)]++
		}
		for i, line := range strings.Split(file.FrontMatter+file.Text, "\n") {
			line = strings.TrimSpace(line)
			unmatched[line]--
			if unmatched[line] < 0 && line != "" {
				differences = append(differences, difference{shown, first + i, line})
			}
		}
	}
	return differences
}
