// Package scenario finds one behaviour specified twice in a Gherkin suite.
package scenario

import (
	"crypto/sha256"
	"encoding/binary"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
)

// A Digest stands for normalised text. The zero value stands for none.
type Digest [16]byte

// A Print is all that is kept of a scenario.
type Print struct {
	Path       string
	Line       int
	Title      string
	Steps      Digest // the fingerprint: steps, with their tables and doc strings, and Examples
	Background Digest
	Opening    string // the first step, to show
	Length     int    // in steps
}

// Fingerprint reduces a scenario to what it specifies.
func Fingerprint(s corpus.Scenario) Print {
	// Clones, so that the file's text can be dropped.
	p := Print{Path: s.Path, Line: s.Line, Title: strings.Clone(s.Title), Length: len(s.Steps), Background: digest(s.Background, nil)}
	if len(s.Steps) > 0 {
		p.Steps, p.Opening = digest(s.Steps, s.Examples), strings.Clone(s.Steps[0].Text)
	}
	return p
}

func digest(steps []corpus.Step, examples []corpus.Table) Digest {
	if len(steps) == 0 {
		return Digest{}
	}
	e := make(encoding, 0, 512).count(len(steps))
	for _, step := range steps {
		e = e.text(strings.ToLower(step.Text)).text(step.DocString).table(step.Table)
	}
	for _, table := range examples {
		e = e.table(table)
	}
	return e.digest()
}

// An encoding writes lengths and terminators, so that no text can pass for structure.
type encoding []byte

func (e encoding) count(n int) encoding { return binary.AppendUvarint(e, uint64(n)) }

func (e encoding) text(s string) encoding {
	for word := range strings.FieldsSeq(s) {
		e = append(append(e, word...), ' ')
	}
	return append(e, '\n')
}

func (e encoding) table(rows corpus.Table) encoding {
	e = e.count(len(rows))
	for _, row := range rows {
		e = e.count(len(row))
		for _, cell := range row {
			e = e.text(strings.ToLower(cell))
		}
	}
	return e
}

func (e encoding) digest() Digest {
	sum := sha256.Sum256(e)
	return Digest(sum[:len(Digest{})])
}
