package scenario

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// Baseline files store the digests of scenarios. The functions here compute them as earlier releases
// did, so that old baselines still match.

// FormerKeys returns g.Key, the digest that the group's scenarios have in common, as each earlier
// release computed it.
func (g Group) FormerKeys() []Digest {
	return append(lists.Map(g.Members[0].Former(), g.Kind.key), g.looseKey())
}

// Former returns the fingerprint as earlier releases computed it, so that their baselines still
// match. All of them kept the whitespace around a doc string's media type. The second result is for
// a release that also normalised values with Unicode NFKC, and merged the tags of all Examples
// tables.
func (p Fingerprint) Former() []Fingerprint {
	asTyped := p.recomputed(func(text string) string { return text })
	asTyped.Apart = p.listed.apart(p)
	normal := p.recomputed(func(text string) string { return norm.NFKC.String(intern.Normal(text)) })
	normal.Apart = p.listed.digest(p.Tags())
	return []Fingerprint{asTyped, normal}
}

// recomputed returns the fingerprint that the scenario would have if its title, steps and table
// cells were normalised by spell, and the whitespace around each doc string's media type were kept.
func (p Fingerprint) recomputed(spell func(string) string) Fingerprint {
	s := *p.Source
	s.Title = spell(s.Title)
	s.Steps = respeltSteps(s.Steps, spell)
	s.Backgrounds = [2][]corpus.Step{respeltSteps(s.Backgrounds[0], spell), respeltSteps(s.Backgrounds[1], spell)}
	s.Examples = lists.Map(s.Examples, func(table corpus.Table) corpus.Table { return respeltTable(asWritten(table, s.BuiltInColumns), spell) })
	return Fingerprints([]corpus.Scenario{s})[0]
}

func respeltSteps(steps []corpus.Step, spell func(string) string) []corpus.Step {
	return lists.Map(steps, func(step corpus.Step) corpus.Step {
		step.Text = spell(step.Text)
		step.DocString = spell(step.DocString)
		step.Table = respeltTable(step.Table, spell)
		step.MediaType = step.AfterQuotes
		return step
	})
}

// respeltTable returns a copy of table with each cell passed through spell.
func respeltTable(table corpus.Table, spell func(string) string) corpus.Table {
	return lists.Map(table, func(row []string) []string { return lists.Map(row, spell) })
}

// asWritten returns an Examples table as it is in the file, without the last builtInColumns columns.
// Those were appended for the behave runner's built-in placeholders, such as <row.id>.
func asWritten(table corpus.Table, builtInColumns int) corpus.Table {
	return lists.Map(table, func(row []string) []string { return row[:len(row)-builtInColumns] })
}

// looseKey returns the group's digest as the first release computed it. That ignored differences in
// spacing and, except in doc strings, in case.
func (g Group) looseKey() Digest {
	source := g.Members[0].Source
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
