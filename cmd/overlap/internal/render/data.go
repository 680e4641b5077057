package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/toon"
	"github.com/overlap-lint/overlap/detector"
)

// Schema is the version of every JSON document. Fields may be added within one.
const Schema = 1

// JSON writes a document.
func (p Printer) JSON(document any) error {
	encoder := json.NewEncoder(escaper{p})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

// An escaper is a writer that escapes the control and bidirectional characters which encoding/json
// leaves in strings. Each call of Write must be given a whole document.
type escaper struct{ Printer }

func (e escaper) Write(data []byte) (int, error) {
	for rest := data; ; {
		at := bytes.IndexFunc(rest, func(r rune) bool { return r > '~' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
		if at < 0 {
			_, err := e.Writer.Write(rest)
			return len(data), err
		}
		r, size := utf8.DecodeRune(rest[at:])
		fmt.Fprintf(e.Writer, `%s\u%04x`, rest[:at], r)
		rest = rest[at+size:]
	}
}

// TOON writes a document that JSON would write as an object.
func (p Printer) TOON(document any) error {
	data, err := json.Marshal(document)
	if err == nil {
		data, err = toon.FromJSON(data)
	}
	p.Write(data)
	return err
}

// A Document is a report in the form that JSON and TOON output have.
type Document struct {
	Schema int `json:"schema"`
	detector.Report
	Omitted int `json:"omitted_notes"`
}

// Document returns the report for JSON output, with every error and warning, and the top notes of
// each rule.
func (r Report) Document() Document {
	document := Document{Schema: Schema, Report: r.Report}
	document.Findings, document.Omitted = r.listed()
	return document
}

// ScenarioTables is scenario pairs as two flat tables, for TOON.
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

// NewScenarioTables sorts pairs into the two tables.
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
