// Package render writes reports in every output format: text, brief, JSON, TOON, Markdown, HTML,
// SARIF and GitHub annotations.
//
// A Printer has one method for each kind of report. Text that comes from a user's files is always
// escaped, so that it cannot act as a terminal sequence, markup or a workflow command.
package render

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/toon"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// A Printer writes reports to a buffered writer. Write errors are not returned as they happen; the
// caller gets them from Flush.
type Printer struct {
	*bufio.Writer
	Colour bool
	// Names, if set, replaces long paths by short names in all lines of text.
	Names *strings.Replacer
}

// Shown returns text as it would be printed, with paths shortened and control characters escaped.
func (p Printer) Shown(text string) string {
	if p.Names != nil {
		text = p.Names.Replace(text)
	}
	return Visible(text)
}

type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

var levelStyles = map[corpus.Level]style{corpus.Error: red, corpus.Warning: yellow, corpus.Note: cyan}

// A piece is text in one style.
type piece struct {
	style style
	text  string
}

func (s style) f(format string, arguments ...any) piece {
	return piece{s, fmt.Sprintf(format, arguments...)}
}

// line writes pieces as one line. It escapes their text, so they cannot break the line or send
// commands to the terminal.
func (p Printer) line(pieces ...piece) {
	isBlank := true
	for _, piece := range pieces {
		// GitHub Actions reads "##[" anywhere in a log line, or "::" at its start, as a workflow
		// command. Escape both, so that text from a user's file cannot issue one.
		text := strings.ReplaceAll(p.Shown(piece.text), "##[", `#\x23[`)
		if isBlank {
			if strings.HasPrefix(strings.TrimSpace(text), "::") {
				text = strings.Replace(text, ":", `\x3a`, 1)
			}
			isBlank = strings.TrimSpace(text) == ""
		}
		if p.Colour && piece.style != plain && text != "" {
			text = "\x1b[" + string(piece.style) + "m" + text + "\x1b[0m"
		}
		p.WriteString(text)
	}
	p.WriteByte('\n')
}

// Linef writes one plain line.
func (p Printer) Linef(format string, arguments ...any) { p.line(plain.f(format, arguments...)) }

// Visible escapes the characters in text that a terminal would interpret instead of showing, such
// as control characters and bidirectional overrides.
func Visible(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == utf8.RuneError {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// table writes rows with their columns lined up. The last column is not padded.
func (p Printer) table(indent string, rows [][]piece) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], utf8.RuneCountInString(p.Shown(cell.text)))
		}
	}
	for _, row := range rows {
		// Empty cells at the end would leave trailing spaces.
		for len(row) > 1 && row[len(row)-1].text == "" {
			row = row[:len(row)-1]
		}
		pieces := []piece{{plain, indent}}
		for i, cell := range row {
			pieces = append(pieces, cell)
			if i < len(row)-1 {
				pieces = append(pieces, piece{plain, strings.Repeat(" ", widths[i]-utf8.RuneCountInString(p.Shown(cell.text))+2)})
			}
		}
		p.line(pieces...)
	}
}

// Count returns a number with its noun, as in "1 skill" or "1,630 skills".
func Count[N int | int64](n N, noun string) string {
	return thousands(n) + " " + english.PluralWord(int(min(n, 2)), noun, "")
}

// nounOf returns the noun to use when counting the entries whose main files are mains: "skill" if
// every path is a SKILL.md, and otherwise "entry".
func nounOf(mains []string) string {
	if slices.ContainsFunc(mains, func(main string) bool { return corpus.IDOf(main) == main }) {
		return "entry"
	}
	return corpus.Skill
}

func thousands[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// brief joins as many items as fit in width bytes, and adds a count of the rest, as in "a, b (+3
// more)". It always shows the first item, but cuts it at twice the width.
func brief(items []string, separator string, width int) string {
	shown, length := 0, 0
	for shown < len(items) && (shown == 0 || length+len(items[shown]) <= width) {
		length += len(items[shown]) + len(separator)
		shown++
	}
	text := strings.Join(items[:shown], separator)
	if runes := []rune(text); len(runes) > 2*width {
		text = string(runes[:2*width]) + "…"
	}
	if shown < len(items) {
		text += fmt.Sprintf(" (+%d more)", len(items)-shown)
	}
	return text
}

// list joins as many paths as fit in width, and adds a count of the rest. It measures each path as
// it will be printed, after Shown has shortened and escaped it.
func (p Printer) list(paths []string, width int) string {
	return brief(lists.Map(paths, p.Shown), ", ", width)
}

// shortened collapses all white space in text to single spaces, and cuts the result to width runes.
// A text that was cut ends in "…".
func shortened(text string, width int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) <= width {
		return string(runes)
	}
	return string(runes[:width-1]) + "…"
}

// schema is the version of the output format, written as the field "schema" of every JSON document.
// New fields may be added without changing it.
const schema = 1

func marshal(document any, indent string) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(document)
	return data.Bytes(), err
}

// JSON writes a document. It escapes the control and bidirectional characters that encoding/json
// leaves in strings.
func (p Printer) JSON(document any) error {
	data, err := marshal(document, "  ")
	for {
		at := bytes.IndexFunc(data, func(r rune) bool { return r > '~' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
		if at < 0 {
			p.Write(data)
			return err
		}
		r, size := utf8.DecodeRune(data[at:])
		fmt.Fprintf(p, `%s\u%04x`, data[:at], r)
		data = data[at+size:]
	}
}

// TOON writes document in TOON, a compact form of JSON for language models. The document must be a
// value that encodes as a JSON object, such as a struct.
func (p Printer) TOON(document any) error {
	data, err := json.Marshal(document)
	if err == nil {
		p.Write(toon.FromJSON(data))
	}
	return err
}

// A Document is a report as it is written in JSON, or in TOON (a compact notation for the same data).
type Document struct {
	detector.Report
	Omitted int `json:"omitted_notes"`
}

// Document returns the report for JSON output, with every error and warning, and the first r.Top
// notes of each rule.
func (r Report) Document() Document {
	document := Document{Report: r.Report}
	document.Findings, document.Omitted = r.listed()
	return document
}

// ScenarioTables holds pairs of Gherkin scenarios for TOON output, in two lists: pairs that block,
// and pairs that are only advice. The rows have no nested values, so TOON writes each list as a
// table.
type ScenarioTables struct {
	Blocking []scenarioRow `json:"blocking"`
	Advisory []scenarioRow `json:"advisory"`
}

type scenarioRow struct {
	Kind      detector.Rule `json:"kind"`
	LeftNode  string        `json:"left_node"`
	RightNode string        `json:"right_node"`
	Scenario  string        `json:"scenario"`
	Detail    string        `json:"detail"`
	Left      string        `json:"left"`
	Right     string        `json:"right"`
}

// NewScenarioTables puts each pair in Blocking or Advisory, according to its Severity.
func NewScenarioTables(pairs []detector.ScenarioPair) ScenarioTables {
	tables := ScenarioTables{[]scenarioRow{}, []scenarioRow{}}
	for _, pair := range pairs {
		table := &tables.Advisory
		if pair.Severity == "blocking" {
			table = &tables.Blocking
		}
		*table = append(*table, scenarioRow{
			pair.Kind, pair.Nodes[0], pair.Nodes[1], pair.Scenario, pair.Detail, pair.Locations[0], pair.Locations[1],
		})
	}
	return tables
}

// Data writes the struct fields as TOON if format is "toon", and otherwise as JSON. It adds a first
// field, "schema", which holds the version of the output format.
func (p Printer) Data(format string, fields any) error {
	data, err := marshal(fields, "")
	document := json.RawMessage(fmt.Appendf(nil, `{"schema":%d,%s`, schema, bytes.TrimPrefix(data, []byte("{"))))
	if format == "toon" {
		return cmp.Or(err, p.TOON(document))
	}
	return cmp.Or(err, p.JSON(document))
}
