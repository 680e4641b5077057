package scenario

import (
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
)

// FormerKey is a group's key as the first release made it, which ignored all case and spacing. Its baselines hold these.
func (g Group) FormerKey() Digest {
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
