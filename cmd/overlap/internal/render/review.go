package render

import (
	"bufio"
	"cmp"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// Cards writes a summary (a card) of each pair that has no label yet, and then explains how to label
// one with overlap label. total is the number of such pairs, including those not in cards.
func (p Printer) Cards(cards []detector.Card, total int) {
	firstCardOf := map[string]int{} // Describe each entry only once, to save a model's tokens.
	for i, card := range cards {
		p.Card(card, i+1, total, firstCardOf)
		p.line()
		for _, side := range card.Skills {
			firstCardOf[side.Path] = cmp.Or(firstCardOf[side.Path], i+1)
		}
	}
	if total == 0 {
		p.Linef("No pair is undecided.")
		return
	}
	p.more(total - len(cards))
	p.Linef("To decide a pair: overlap label A B duplicate|competing|distinct --reason TEXT (a model adds --by judge)")
	p.line(dim.f("duplicate: one job, keep one. competing: a request could go to either. distinct: different jobs."))
}

// Card writes the summary of one pair under review, headed "Pair number of total". firstCardOf,
// which may be nil, maps an entry's path to the number of the card that first described it. Card
// refers to that card instead of describing the entry again.
func (p Printer) Card(card detector.Card, number, total int, firstCardOf map[string]int) {
	p.line(bold.f("Pair %d of %s", number, thousands(total)), plain.f(", likelihood %.2f", card.Likelihood))
	p.sides(card, firstCardOf)
	if card.Finding != "" {
		p.Linef("The gate: %s", card.Finding)
	}
}

func (p Printer) sides(card detector.Card, firstCardOf map[string]int) {
	for i, side := range card.Skills {
		if earlier := firstCardOf[side.Path]; earlier > 0 {
			p.line(bold.f("%c: ", 'A'+i), cyan.f("%s", corpus.IDOf(side.Path)), dim.f(" (see pair %d)", earlier))
			continue
		}
		p.line(bold.f("%c: ", 'A'+i), cyan.f("%s", corpus.IDOf(side.Path)),
			dim.f(" (%s in %s, %s)", side.Role, cmp.Or(side.Scope, "no scope"), Count(side.Words, "word")))
		p.line(dim.f("   description: "), plain.f("%s", strings.Join(strings.Fields(side.Description), " ")))
		if len(side.Headings) > 0 {
			p.line(dim.f("   headings:    "), plain.f("%s", strings.Join(side.Headings, " | ")))
		}
		p.line(dim.f("   opening:     "), plain.f("%s", side.Opening))
	}
	p.Linef("Shared: %.0f%% of the shorter body; calls, bundled files included: %s.", 100*card.SharedText, cmp.Or(strings.Join(card.SharedActions, ", "), "none"))
	p.Linef("Hand-off: %s.", whoNames(card.HandOff, "A", "B"))
}

// whoNames describes which entry of a pair names the other.
func whoNames(handOff, left, right string) string {
	texts := map[string]string{"left": left + " names " + right, "right": right + " names " + left, "leftright": "each names the other"}
	return cmp.Or(texts[handOff], "neither names the other")
}

// Pages writes the output of review --list: one line for each entry, with its path and description.
// The list is divided into pages that are short enough to read at once.
func (p Printer) Pages(pages []detector.Page) {
	for i, page := range pages {
		p.line(bold.f("Page %d of %d", i+1, len(pages)))
		p.page(page)
		p.line()
	}
	if len(pages) == 0 {
		p.Linef("There is no entry to list.")
		return
	}
	p.Linef("Not listed: mirrors, pointers and entries that are set aside. overlap --top 0 reports on those.")
	p.Linef(`To compare the pairs that may do one job, put them in a file as [{"left": PATH, "right": PATH}], and run overlap review --pairs FILE`)
}

func (p Printer) page(page detector.Page) {
	for _, entry := range page {
		name := ""
		if !strings.Contains(entry.Path, entry.Name) {
			name = " (" + entry.Name + ")"
		}
		p.line(cyan.f("%s", entry.Path), plain.f("%s: %s", name, entry.Description))
	}
}

// CardText returns card, the summary of a pair of entries, as text for a model that is asked whether
// they are duplicates. It leaves out the pair's finding and likelihood, which would bias the answer.
func (p Printer) CardText(card detector.Card) string {
	return p.captured(func(p Printer) { p.sides(card, nil) })
}

// PageText returns one page of the list of entries, with their paths and descriptions, as text for a
// model that is asked to find duplicates among them.
func (p Printer) PageText(page detector.Page) string {
	return p.captured(func(p Printer) { p.page(page) })
}

func (p Printer) captured(write func(Printer)) string {
	var text strings.Builder
	p.Writer, p.Colour = bufio.NewWriter(&text), false
	write(p)
	_ = p.Flush() // A Builder cannot fail.
	return text.String()
}

// Saved writes the last line of a review, which says how many labels were saved.
func (p Printer) Saved(labels int, file string) {
	if labels == 0 {
		p.Linef("No label was saved.")
	} else {
		p.Linef("Saved %s in %s. Commit it; overlap cleanup lists what can go.", Count(labels, "label"), file)
	}
}

// Pruned lists the labels that label --prune has removed from file.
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
