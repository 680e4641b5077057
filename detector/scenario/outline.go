package scenario

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
)

// An Outline is a set of scenarios in one file that differ only in quoted values and numbers, and so
// could be merged into one Scenario Outline.
type Outline struct {
	Key     Digest
	Members []Fingerprint
	// Steps holds the outline's steps, with a placeholder such as <crates> for each value that
	// varies. Examples has a column for each placeholder, and its first row holds their names.
	Steps    []string
	Examples corpus.Table
}

const (
	minOutline = 3
	// With more columns than this, the table is harder to read than the scenarios.
	maxColumns = 5
)

var number = regexp.MustCompile(`(?:\B-)?\b\d+(?:[.,]\d+)*\b`)

// A pattern is a step split into values and the fixed text around them. fixed has one more element
// than values.
type pattern struct{ fixed, values []string }

func patternOf(text string) pattern {
	p := pattern{fixed: []string{""}}
	add := func(before, value, after string) {
		p.fixed[len(p.fixed)-1] += before
		p.fixed = append(p.fixed, after)
		p.values = append(p.values, value)
	}
	for part, isValue := range parts(text) {
		if isValue && part[0] != '<' {
			_, first := utf8.DecodeRuneInString(part)
			_, last := utf8.DecodeLastRuneInString(part)
			add(part[:first], part[first:len(part)-last], part[len(part)-last:])
			continue
		}
		done := 0
		if strings.ContainsAny(part, "0123456789") {
			for _, at := range number.FindAllStringIndex(part, -1) {
				add(part[done:at[0]], part[at[0]:at[1]], "")
				done = at[1]
			}
		}
		p.fixed[len(p.fixed)-1] += part[done:]
	}
	return p
}

// Outlines finds the scenarios that could be merged into an outline.
func Outlines(fingerprints []Fingerprint) []Outline {
	files := lists.GroupBy(fingerprints, func(p Fingerprint) string { return p.Path })
	return slices.Concat(parallel.Map(files, outlinesIn)...)
}

func outlinesIn(file []Fingerprint) (outlines []Outline) {
	placeOf, values := map[Digest]int{}, map[int]corpus.Table{}
	for _, p := range file {
		if p.Length == 0 || len(p.Source.Examples) > 0 {
			continue
		}
		var e, types encoding
		var row []string
		for _, step := range p.Source.Steps {
			cut := patternOf(step.Text)
			step.Text = strings.Join(cut.fixed, "\x00")
			e = e.step(step, folded)
			row = append(row, cut.values...)
			types = append(types, byte(step.Type))
		}
		if slices.ContainsFunc(row, func(value string) bool { return strings.TrimSpace(value) != value }) {
			continue // Gherkin trims table cells, so such a value cannot be put in Examples.
		}
		key := e.digest().with(p.Background).with(p.Apart)
		typed := key.with(types.digest())
		at, seen := placeOf[typed]
		if !seen {
			at = len(outlines)
			placeOf[typed] = len(outlines)
			outlines = append(outlines, Outline{Key: key})
		}
		outlines[at].Members = append(outlines[at].Members, p)
		values[at] = append(values[at], row)
	}
	for i := range outlines {
		if len(values[i]) >= minOutline {
			outlines[i].tabulate(values[i])
		}
	}
	return slices.DeleteFunc(outlines, func(o Outline) bool { return len(o.Examples) <= minOutline || len(o.Examples[0]) > maxColumns })
}

// tabulate fills in the outline's Steps and Examples. values has a row for each scenario, with its
// quoted values and numbers in order. A value that differs between the scenarios becomes a column.
// If two such columns would be identical, one is used for both.
func (o *Outline) tabulate(values corpus.Table) {
	rows := make(corpus.Table, len(values))
	var header []string
	nameOf, next := map[string]string{}, 0
	isTaken := func(name string) bool {
		return slices.Contains(header, name) || slices.ContainsFunc(o.Members[0].Source.Steps, func(step corpus.Step) bool {
			return strings.Contains(textOf(step), "<"+name+">")
		})
	}
	for _, step := range o.Members[0].Source.Steps {
		cut := patternOf(step.Text)
		var line strings.Builder
		line.WriteString(step.Keyword)
		for i, value := range cut.values {
			column := lists.Map(values, func(row []string) string { return row[next] })
			next++
			if key := strings.Join(column, "\x00"); slices.ContainsFunc(column, func(other string) bool { return other != value }) {
				if nameOf[key] == "" && len(header) <= maxColumns {
					nameOf[key] = columnName(cut.fixed[i], cut.fixed[i+1], isTaken)
					header = append(header, nameOf[key])
					for r := range rows {
						rows[r] = append(rows[r], column[r])
					}
				}
				value = "<" + nameOf[key] + ">"
			}
			line.WriteString(cut.fixed[i] + value)
		}
		o.Steps = append(o.Steps, line.String()+cut.fixed[len(cut.values)])
	}
	o.Examples = append(corpus.Table{header}, lists.UniqueBy(rows, func(row []string) string { return strings.Join(row, "\x00") })...)
}

// columnName chooses a name for a column of Examples from the text around its value. It takes the
// nearest word of four letters or more, preferring the following word, as in "3 crates".
func columnName(before, after string, isTaken func(string) bool) string {
	const shortest = 4
	words := func(text string) []string {
		all := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isInWord(r) })
		return lists.Filter(all, func(word string) bool { return len(word) >= shortest })
	}
	name, earlier, later := "value", words(before), words(after)
	switch {
	case len(later) > 0 && (len(earlier) == 0 || after[0] == ' '):
		name = later[0]
	case len(earlier) > 0:
		name = earlier[len(earlier)-1]
	}
	free := name
	for n := 2; isTaken(free); n++ {
		free = name + strconv.Itoa(n)
	}
	return free
}
