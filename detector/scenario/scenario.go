// Package scenario finds one behaviour specified twice in a Gherkin suite.
package scenario

import "github.com/overlap-lint/overlap/corpus"

// A Digest stands for normalised text. The zero value stands for none.
type Digest [16]byte

// A Print is a scenario, reduced to what it specifies.
type Print struct {
	Path       string
	Line       int
	Title      string
	Steps      Digest // the fingerprint: steps, with their tables and doc strings, and Examples
	Background Digest
	Opening    string // the first step, to show
	Length     int    // in steps

	Source *corpus.Scenario
	// Apart stands for the tags that tell it from others. No rule pairs scenarios that differ in it.
	Apart       Digest
	IsCandidate bool

	hashes    []uint64  // of each step as it is passed on, without its type
	distinct  *tagGlobs // those that make up Apart
	listed    *tagGlobs // those of them that the settings list, which alone did in earlier releases
	isTooLong bool      // to be expanded into runs
}

// Fingerprints reduces the scenarios of one file to what they specify.
func Fingerprints(scenarios []corpus.Scenario) []Print {
	prints := make([]Print, len(scenarios))
	var backgrounds [2]background
	var r runner
	for i, s := range scenarios {
		p := Print{Path: s.Path, Line: s.Line, Title: s.Title, Length: len(s.Steps), Source: &scenarios[i]}
		if s.RunsNothing {
			p.Length = 0
		}
		for level, steps := range s.Backgrounds {
			p.Background = backgrounds[level].after(p.Background, steps)
		}
		if p.Length > 0 {
			e := make(encoding, 0, 512).count(len(s.Steps))
			for _, step := range s.Steps {
				e, p.hashes = e.step(step, folded), append(p.hashes, r.hash(step))
			}
			for _, table := range s.Examples {
				e = e.table(table, exact)
			}
			p.Steps, p.Opening = e.digest(), s.Steps[0].Text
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
			b.digest = append(encoding(nil), b.digest[:]...).step(step, folded).digest()
		}
	}
	return b.digest
}
