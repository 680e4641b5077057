package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/toon"
	"github.com/overlap-lint/overlap/detector"
)

// schema is the version of every JSON document. Fields may be added within one.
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
	detector.Report
	Omitted int `json:"omitted_notes"`
}

// Document returns the report for JSON output, with every error and warning, and the top notes of
// each rule.
func (r Report) Document() Document {
	document := Document{Report: r.Report}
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

// Data writes a struct as JSON, or as TOON if format says so. It adds the field "schema" before the
// struct's own.
func (p Printer) Data(format string, fields any) error {
	data, err := marshal(fields, "")
	document := json.RawMessage(fmt.Appendf(nil, `{"schema":%d,%s`, schema, bytes.TrimPrefix(data, []byte("{"))))
	if format == "toon" {
		return cmp.Or(err, p.TOON(document))
	}
	return cmp.Or(err, p.JSON(document))
}
