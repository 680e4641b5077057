package scenario

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// Baselines hold digests, so those that earlier releases made must still be known.

// FormerKeys are a group's key as each of those made it.
func (g Group) FormerKeys() []Digest {
	return []Digest{g.looseKey(), g.Kind.key(g.Members[0].Normalised())}
}

// Normalised is the print as it was while values too were compared after NFKC, and the tags of all Examples as one.
func (p Print) Normalised() Print {
	if p.Source == nil {
		return p
	}
	s := *p.Source
	s.Title, s.Steps, s.Examples = normalised(s.Title), normalisedSteps(s.Steps), slices.Clone(s.Examples)
	s.Backgrounds = [2][]corpus.Step{normalisedSteps(s.Backgrounds[0]), normalisedSteps(s.Backgrounds[1])}
	for i, table := range s.Examples {
		s.Examples[i] = normalisedTable(table)
	}
	former := Fingerprints([]corpus.Scenario{s})[0]
	former.Apart = p.distinct.digest(p.Tags())
	return former
}

func normalised(text string) string { return norm.NFKC.String(intern.Normal(text)) }

func normalisedSteps(steps []corpus.Step) []corpus.Step {
	steps = slices.Clone(steps)
	for i, step := range steps {
		steps[i].Text, steps[i].DocString, steps[i].Table = normalised(step.Text), normalised(step.DocString), normalisedTable(step.Table)
	}
	return steps
}

func normalisedTable(table corpus.Table) (rows corpus.Table) {
	for _, row := range table {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = normalised(cell)
		}
		rows = append(rows, cells)
	}
	return rows
}

// looseKey is the first release's, which ignored all case and spacing.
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
		e = e.table(table, loose)
	}
	var background Digest
	if g.Kind == ExactDuplicate {
		for _, s := range slices.Concat(source.Backgrounds[:]...) {
			background = step(slices.Clone(background[:]), s).digest()
		}
	}
	return e.digest().with(background)
}
