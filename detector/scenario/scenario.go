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

// Fingerprints reduces the scenarios of one file to what they specify.
func Fingerprints(scenarios []corpus.Scenario) []Print {
	prints := make([]Print, len(scenarios))
	var backgrounds [2]background
	for i, s := range scenarios {
		// Clones, so that the file's text can be dropped.
		p := Print{Path: s.Path, Line: s.Line, Title: strings.Clone(s.Title), Length: len(s.Steps)}
		for level, steps := range s.Backgrounds {
			p.Background = backgrounds[level].after(p.Background, steps)
		}
		if len(s.Steps) > 0 {
			e := make(encoding, 0, 512).count(len(s.Steps))
			for _, step := range s.Steps {
				e = e.step(step)
			}
			for _, table := range s.Examples {
				e = e.table(table)
			}
			p.Steps, p.Opening = e.digest(), strings.Clone(s.Steps[0].Text)
		}
		prints[i] = p
	}
	return prints
}

// A background remembers its digest, which would else be computed for each scenario under it.
type background struct {
	first  *corpus.Step
	digest Digest
}

// after chains steps to those before, so it does not matter where the feature's end and the rule's begin.
func (b *background) after(before Digest, steps []corpus.Step) Digest {
	if len(steps) == 0 {
		return before
	}
	if b.first != &steps[0] {
		b.first, b.digest = &steps[0], before
		for _, step := range steps {
			b.digest = append(encoding(nil), b.digest[:]...).step(step).digest()
		}
	}
	return b.digest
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

func (e encoding) step(s corpus.Step) encoding {
	return e.text(strings.ToLower(s.Text)).text(s.DocString).table(s.Table)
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
