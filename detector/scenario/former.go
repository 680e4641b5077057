package scenario

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// Baselines hold digests, so those that earlier releases made must still be known.

// FormerKeys returns the group's key as each earlier release computed it.
func (g Group) FormerKeys() []Digest {
	keys := []Digest{g.looseKey()}
	for _, former := range g.Members[0].Former() {
		keys = append(keys, g.Kind.key(former))
	}
	return keys
}

// Former returns the fingerprint as earlier releases computed it, so that their baselines still
// match. All of them kept the whitespace around a media type. One also normalised values with NFKC,
// and merged the tags of all Examples.
func (p Fingerprint) Former() []Fingerprint {
	if p.Source == nil {
		return nil
	}
	asTyped := p.recomputed(func(text string) string { return text })
	asTyped.Apart = p.listed.apart(p)
	normal := p.recomputed(func(text string) string { return norm.NFKC.String(intern.Normal(text)) })
	normal.Apart = p.listed.digest(p.Tags())
	return []Fingerprint{asTyped, normal}
}

// recomputed returns the print of the scenario with each text passed through spell, and with untrimmed media types.
func (p Fingerprint) recomputed(spell func(string) string) Fingerprint {
	s := *p.Source
	s.Title = spell(s.Title)
	s.Steps = respeltSteps(s.Steps, spell)
	s.Backgrounds = [2][]corpus.Step{respeltSteps(s.Backgrounds[0], spell), respeltSteps(s.Backgrounds[1], spell)}
	s.Examples = slices.Clone(s.Examples)
	for i, table := range s.Examples {
		s.Examples[i] = respeltTable(asWritten(table, s.BuiltInColumns), spell)
	}
	return Fingerprints([]corpus.Scenario{s})[0]
}

// asWritten returns Examples without their last columns, which behave fills in.
func asWritten(table corpus.Table, builtInColumns int) (rows corpus.Table) {
	for _, row := range table {
		rows = append(rows, row[:len(row)-builtInColumns])
	}
	return rows
}

func respeltSteps(steps []corpus.Step, spell func(string) string) []corpus.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		step := &steps[i]
		step.Text, step.DocString, step.Table = spell(step.Text), spell(step.DocString), respeltTable(step.Table, spell)
		step.MediaType = step.AfterQuotes
	}
	return steps
}

func respeltTable(table corpus.Table, spell func(string) string) (rows corpus.Table) {
	for _, row := range table {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = spell(cell)
		}
		rows = append(rows, cells)
	}
	return rows
}

// looseKey returns the key that the first release used, which ignored all case and spacing.
func (g Group) looseKey() Digest {
	source := g.Members[0].Source
	if source == nil {
		return Digest{}
	}
	loose := func(e encoding, s string) encoding { return e.words(strings.ToLower(s)) }
	if g.Kind == TitleOverlap {
		return loose(nil, source.Title).digest()
	}
	step := func(e encoding, s corpus.Step) encoding {
		return loose(e, s.Text).words(s.DocString).table(s.Table, loose)
	}
	e := encoding(nil).count(len(source.Steps))
	for _, s := range source.Steps {
		e = step(e, s)
	}
	for _, table := range source.Examples {
		e = e.table(asWritten(table, source.BuiltInColumns), loose)
	}
	var background Digest
	if g.Kind == ExactDuplicate {
		for _, s := range slices.Concat(source.Backgrounds[:]...) {
			background = step(slices.Clone(background[:]), s).digest()
		}
	}
	return e.digest().with(background)
}
