package known

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/yamlmap"
)

const baselineVersion = 1

// Encode returns the baseline as JSON, with one member on each line, so that a diff shows which
// members were added or removed.
func (b Baseline) Encode() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "{\n  \"version\": %d,\n  \"findings\": [", baselineVersion)
	for i, record := range b.Records {
		fmt.Fprintf(&out, "%s\n    {\"rule\": %s, \"level\": %s, ", comma(i), quoted(string(record.Rule)), quoted(string(record.Level)))
		if record.Content != "" {
			fmt.Fprintf(&out, "\"content\": %s, ", quoted(record.Content))
		}
		out.WriteString(`"members": [`)
		for j, member := range record.Members {
			fmt.Fprintf(&out, "%s\n      {\"path\": %s", comma(j), quoted(member.Path))
			if member.Sketch != "" {
				fmt.Fprintf(&out, ", \"sketch\": %s", quoted(member.Sketch))
			}
			out.WriteString("}")
		}
		out.WriteString("\n    ]}")
	}
	out.WriteString("\n  ]\n}\n")
	return out.Bytes()
}

// comma returns the separator to write before item i of a list.
func comma(i int) string {
	if i == 0 {
		return ""
	}
	return ","
}

func quoted(s string) []byte {
	data, _ := json.Marshal(s) // A string always encodes.
	return data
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
		hasNoPath := func(m Member) bool { return m.Path == "" }
		switch {
		case !slices.Contains(rules.Names(), record.Rule):
			return nil, fmt.Errorf("finding %d has the unknown rule %q", i+1, record.Rule)
		case !slices.Contains([]corpus.Level{corpus.Error, corpus.Warning, corpus.Note}, record.Level):
			return nil, fmt.Errorf("finding %d has the unknown level %q", i+1, record.Level)
		case len(record.Members) == 0 || slices.ContainsFunc(record.Members, hasNoPath):
			return nil, fmt.Errorf("finding %d needs members, each with a path", i+1)
		}
	}
	return records, nil
}
