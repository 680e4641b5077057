package render

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// A templated catalog has 100,000 pairs or more, and formatting them the general
// way takes longer than finding them. So these rows avoid fmt and reflection.

// Prose writes pairs ranked by what they say.
func (p Printer) Prose(report detector.ProseReport, query detector.ProseQuery) {
	for _, pair := range report.Pairs {
		p.line(piece{plain, fourPlaces(pair.Similarity)}, piece{cyan, "  " + pair.A + " ~ " + pair.B},
			piece{dim, " [" + strings.Join(pair.SharedTop, ", ") + "]"})
	}
	p.more(report.Total - len(report.Pairs))
	among, noun := report.Coverage.Skills, "skill"
	for _, count := range report.Coverage.Others {
		if count > 0 {
			among, noun = among+count, "entry"
		}
	}
	p.Linef("%s at or above %v among %s, by %s weighting.", Count(report.Total, "pair"), query.Threshold, Count(among, noun), query.Weighting)
}

func fourPlaces(score float64) string {
	digits := strconv.Itoa(100000 + int(score*10000+0.5))
	return digits[1:2] + "." + digits[2:]
}

// A ProseDocument is a ranking as programs get it.
type ProseDocument struct {
	Schema     int                    `json:"schema"`
	SkillsRoot string                 `json:"skills_root"`
	Threshold  float64                `json:"threshold"`
	Problems   []corpus.Problem       `json:"problems"`
	Candidates []detector.Resemblance `json:"candidates"`
}

// ProseJSON is JSON with one candidate a line.
func (p Printer) ProseJSON(document ProseDocument) error {
	candidates := document.Candidates
	document.Candidates = []detector.Resemblance{}
	head, err := json.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	p.Write(head[:bytes.LastIndexByte(head, ']')])
	var row []byte
	for i, c := range candidates {
		row = append(row[:0], ",\n    "[1-min(i, 1):]...)
		row = appendString(append(row, `{"a": `...), c.A)
		row = appendString(append(row, `, "b": `...), c.B)
		row = appendString(append(row, `, "a_path": `...), c.APath)
		row = appendString(append(row, `, "b_path": `...), c.BPath)
		row = strconv.AppendFloat(append(row, `, "similarity": `...), c.Similarity, 'f', -1, 64)
		row = append(row, `, "shared_top": [`...)
		for j, token := range c.SharedTop {
			row = appendString(append(row, ", "[:2*min(j, 1)]...), token)
		}
		p.Write(append(row, "]}"...))
	}
	p.WriteString("\n  ]\n}\n")
	return nil
}

func appendString(row []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted, _ := json.Marshal(s) // A string always encodes.
			return append(row, quoted...)
		}
	}
	return append(append(append(row, '"'), s...), '"')
}
