package render

import (
	"cmp"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// Brief writes one line for each finding and each problem. The format is meant for grep, and for
// models, which pay for every token.
func (p Printer) Brief(r Report) {
	p.verdict(r)
	for _, s := range r.sections(corpus.Note) {
		if s.level == corpus.Note && r.IsFirstScreen {
			s.findings = leadsOfChange(s.findings)
		}
		for _, f := range s.findings {
			p.Linef("%s", briefly(f))
		}
	}
	for _, problem := range foldProblems(r.Problems) {
		p.Linef("%s problem %s:%d %s", problem.Level, problem.Path, problem.Line, problem.Text())
	}
	for _, newcomer := range r.Newcomers {
		nearest := lists.Map(newcomer.Nearest, func(near detector.Neighbour) string { return corpus.IDOf(near.Path) })
		p.Linef("%s %s: %s; nearest: %s", newcomer.Outcome, corpus.IDOf(newcomer.Path), standingOf(newcomer), cmp.Or(strings.Join(nearest, " "), "none"))
	}
	for _, list := range r.stale(1) {
		p.Linef("%s: %s", list.Title, list.Advice)
	}
	p.Linef("%s", strings.Join(r.coverage(), " "))
}

func briefly(f detector.Finding) string {
	words := []string{string(f.Level), string(f.Rule)}
	members, more := lists.First(f.Members, shownMembers)
	for _, m := range members {
		if m.IsScenario {
			words = append(words, location(m))
		} else {
			words = append(words, idOf(m))
		}
	}
	if more > 0 {
		words = append(words, "+"+thousands(more))
	}
	if f.ClearedBy != "" {
		words = append(words, "(cleared by this change's "+f.ClearedBy+")")
	}
	return strings.Join(words, " ")
}

// BriefCards writes one line for each undecided pair.
func (p Printer) BriefCards(cards []detector.Card, total int) {
	const width = 80
	for _, card := range cards {
		p.Linef("%.2f %s %s | %s | %s", card.Likelihood, card.Left, card.Right, shortened(card.Skills[0].Description, width),
			shortened(card.Skills[1].Description, width))
	}
	p.Linef("%d of %s undecided. To decide one: overlap label A B duplicate|competing|distinct", len(cards), thousands(total))
}
