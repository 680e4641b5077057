package known

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/yamlmap"
)

const baselineVersion = 1

// Encode returns the baseline as JSON, with one member on each line, so that a diff shows which
// members were added or removed.
func (b Baseline) Encode() []byte {
	records := strings.Join(lists.Map(b.Records, Record.encode), ",")
	return fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"findings\": [%s\n  ]\n}\n", baselineVersion, records)
}

func (r Record) encode() string {
	members := lists.Map(r.Members, func(m Member) string {
		return "\n      {\"path\": " + quoted(m.Path) + optionalField("sketch", m.Sketch) + "}"
	})
	return fmt.Sprintf("\n    {\"rule\": %q, \"level\": %q%s, \"members\": [%s\n    ]}", r.Rule, r.Level, optionalField("content", r.Content), strings.Join(members, ","))
}

// optionalField returns a JSON field with a comma before it, or "" if value is empty.
func optionalField(name, value string) string {
	if value == "" {
		return ""
	}
	return fmt.Sprintf(", %q: %s", name, quoted(value))
}

func quoted(s string) string {
	data, _ := json.Marshal(s) // A string always encodes.
	return string(data)
}

// ParseBaseline parses a baseline file. A file that is damaged, or has a newer version, is an
// error, and is never read in part. name is used in error messages.
func ParseBaseline(name string, data []byte) (Baseline, error) {
	records, err := parseRecords(data)
	if err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			name = fmt.Sprintf("%s:%d", name, 1+bytes.Count(data[:syntax.Offset], []byte("\n")))
		}
		return Baseline{}, fmt.Errorf("%s: not a usable baseline: %w", name, err)
	}
	return Baseline{Records: records}, nil
}

func parseRecords(data []byte) ([]Record, error) {
	var file struct {
		Version  int             `json:"version"`
		Findings json.RawMessage `json:"findings"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	if err := yamlmap.CheckVersion(file.Version, baselineVersion); err != nil {
		return nil, err
	}
	var records []Record
	if err := json.Unmarshal(file.Findings, &records); err != nil || records == nil {
		return nil, errors.New(`"findings" must be a list of findings`)
	}
	for i, record := range records {
		switch {
		case !slices.Contains(rules.Names(), record.Rule):
			return nil, fmt.Errorf("finding %d has the unknown rule %q", i+1, record.Rule)
		case !slices.Contains([]corpus.Level{corpus.Error, corpus.Warning, corpus.Note}, record.Level):
			return nil, fmt.Errorf("finding %d has the unknown level %q", i+1, record.Level)
		case len(record.Members) == 0 || slices.Contains(record.Paths(), ""):
			return nil, fmt.Errorf("finding %d needs members, each with a path", i+1)
		}
	}
	return records, nil
}
