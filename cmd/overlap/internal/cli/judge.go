package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/judge"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// askJudge has a command label the pairs of a query. If wantsList is true, the command first reads the list of entries, and adds pairs of its own.
// Each label is saved at once, so an interrupted run loses none.
func (w *workspace) askJudge(commandLine string, timeout time.Duration, runs detector.Runs, query detector.Query, wantsList bool) error {
	model, err := judge.New(commandLine, timeout)
	if err == nil && wantsList {
		query.Asked, err = w.proposedPairs(model, runs, query)
	}
	if err != nil {
		return err
	}
	pairs, _, err := w.pendingPairs(runs, query)
	if err != nil {
		return err
	}
	w.announce("asking the judge about %s, one call for each", render.Count(len(pairs), "pair"))
	saved := []detector.Label{}
	for _, pair := range pairs {
		card := pair.Card()
		answer, err := model.Ask(w.ctx, w.out.CardText(card))
		label := labelOf(card, answer.Label, answer.Reason, detector.ByJudge)
		if err == nil {
			err = w.save(label)
		}
		if errors.Is(err, detector.ErrPersonDecided) {
			w.announce("a person has labelled %s and %s meanwhile, and that label stays", card.Left, card.Right)
			continue
		}
		if err != nil {
			return errors.Join(fmt.Errorf("%s and %s stay undecided: %w", card.Left, card.Right, err), w.emitSaved(saved))
		}
		saved = append(saved, label)
		if w.format == "text" {
			w.out.Linef("%-9s %s ~ %s: %s", label.Label, label.Left, label.Right, label.Reason)
			_ = w.out.Flush() // The last Flush reports it.
		}
	}
	return w.emitSaved(saved)
}

// proposedPairs sends each page of the list to a model, and returns the pairs that it names.
func (w *workspace) proposedPairs(model judge.Judge, runs detector.Runs, query detector.Query) (pairs [][2]string, err error) {
	pages, entries := runs.Pages(), 0
	for _, page := range pages {
		entries += len(page)
	}
	queued, _, _ := runs.Review(query) // Review fails only for a pair in query.Asked, and there is none yet.
	w.announce("this makes %s to the judge for the list, %d for the likeliest pairs, and one for each pair that the judge proposes (at most %d)",
		render.Count(len(pages), "call"), len(queued), entries)
	for i, page := range pages {
		paths := lists.Map(page, func(entry detector.ListedEntry) string { return w.out.Shown(entry.Path) })
		proposed, ignored, err := model.Propose(w.ctx, w.out.PageText(page), paths, runs[0].Report.Newcomers != nil)
		if err != nil {
			return nil, fmt.Errorf("page %d of the list: %w", i+1, err)
		}
		for _, line := range ignored {
			w.announce("warning: ignored a line of the judge's answer that is not two paths of page %d: %.200s", i+1, line)
		}
		for _, pair := range proposed {
			pairs = append(pairs, [2]string{page[pair[0]].Path, page[pair[1]].Path})
		}
	}
	return pairs, nil
}
