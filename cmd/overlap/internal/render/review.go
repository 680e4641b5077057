package render

import (
	"bufio"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// Cards writes the undecided pairs for a reader that will call overlap label.
func (p Printer) Cards(cards []detector.Card, total int) {
	for i, card := range cards {
		p.Card(card, i+1, total)
		p.line()
	}
	if total == 0 {
		p.Linef("No pair is undecided.")
		return
	}
	p.more(total - len(cards))
	p.Linef("To decide a pair: overlap label A B duplicate|competing|distinct --reason TEXT")
	p.line(dim.f("duplicate: one job, keep one. competing: a request could go to either. distinct: different jobs."))
}

// Card writes one pair.
func (p Printer) Card(card detector.Card, number, total int) {
	p.line(bold.f("Pair %d of %s", number, thousands(total)), plain.f(", likelihood %.2f", card.Likelihood))
	p.sides(card)
	if card.Finding != "" {
		p.Linef("The gate: %s", card.Finding)
	}
}

func (p Printer) sides(card detector.Card) {
	for i, side := range card.Skills {
		p.line(bold.f("%c: ", 'A'+i), cyan.f("%s", corpus.IDOf(side.Path)), dim.f(" (%s)", Count(side.Words, "word")))
		p.line(dim.f("   description: "), plain.f("%s", strings.Join(strings.Fields(side.Description), " ")))
		if len(side.Headings) > 0 {
			p.line(dim.f("   headings:    "), plain.f("%s", strings.Join(side.Headings, " | ")))
		}
		p.line(dim.f("   opening:     "), plain.f("%s", side.Opening))
	}
	if len(card.Evidence) > 0 {
		p.line(plain.f("Evidence: "), dim.f("%s", strings.Join(card.Evidence, ", ")))
	}
}

// CardText is a card for a judge. It leaves out the gate's own verdict, which would lead it.
func CardText(card detector.Card) string {
	var text strings.Builder
	p := Printer{Writer: bufio.NewWriter(&text)}
	p.sides(card)
	_ = p.Flush() // A Builder cannot fail.
	return text.String()
}

// Saved ends a review.
func (p Printer) Saved(labels int, file string) {
	if labels == 0 {
		p.Linef("No label was saved.")
	} else {
		p.Linef("Saved %s in %s. Commit it; overlap cleanup lists what can go.", Count(labels, "label"), file)
	}
}

// Pruned lists the labels that were done, and are removed.
func (p Printer) Pruned(labels []detector.Label, file string) {
	for _, label := range labels {
		p.Linef("%s and %s, %s", label.Left, label.Right, label.Label)
	}
	if len(labels) == 0 {
		p.Linef("No label is done, so nothing was changed.")
	} else {
		p.Linef("Removed %s from %s.", Count(len(labels), "label"), file)
	}
}
