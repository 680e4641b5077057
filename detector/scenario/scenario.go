// Package scenario finds behaviour that a Gherkin suite specifies twice.
//
// Fingerprints reduces each scenario to digests of its steps and Background. Groups then finds
// equal scenarios by digest, Covers finds scenarios and rows of Examples that another one also
// runs, Repeats finds common sequences of steps, and Outlines finds scenarios that differ only in
// their values. None of them compares every pair.
package scenario

import "github.com/overlap-lint/overlap/corpus"

// A Digest is a hash of normalised text. The zero value means that there is no text.
type Digest [16]byte

// A Fingerprint is a scenario, reduced to what it specifies.
type Fingerprint struct {
	Path       string
	Line       int
	Title      string
	Steps      Digest // the fingerprint: steps, with their tables and doc strings, and Examples
	Background Digest
	Length     int // the number of steps

	Source *corpus.Scenario
	// Apart is a digest of the tags that distinguish this scenario from otherwise equal ones. No
	// rule pairs scenarios with different values.
	Apart       Digest
	IsCandidate bool

	hashes    []uint64  // of each step as it is passed on, without its type
	distinct  *tagGlobs // the globs of the tags in Apart
	listed    *tagGlobs // only the globs from the settings, which is what earlier releases used
	isTooLong bool      // too large to be expanded into runs
}

// Fingerprints reduces the scenarios of one file to what they specify.
func Fingerprints(scenarios []corpus.Scenario) []Fingerprint {
	fingerprints := make([]Fingerprint, len(scenarios))
	var backgrounds [2]background
	var r runner
	for i, s := range scenarios {
		p := Fingerprint{Path: s.Path, Line: s.Line, Title: s.Title, Length: len(s.Steps), Source: &scenarios[i]}
		if s.RunsNothing {
			p.Length = 0
		}
		for level, steps := range s.Backgrounds {
			p.Background = backgrounds[level].after(p.Background, steps)
		}
		if p.Length > 0 {
			e := make(encoding, 0, 512).count(len(s.Steps))
			for _, step := range s.Steps {
				e = e.step(step, folded)
				p.hashes = append(p.hashes, r.hash(step))
			}
			for _, table := range s.Examples {
				e = e.table(table, exact)
			}
			p.Steps = e.digest()
		}
		fingerprints[i] = p
	}
	return fingerprints
}

// A background caches the digest of a Background, which all scenarios under it share.
type background struct {
	first  *corpus.Step
	digest Digest
}

// after returns the digest of steps appended to those in before. Chaining them makes the result
// independent of how the steps are divided between the feature's Background and the rule's.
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
