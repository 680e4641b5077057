package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/judge"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

var reviewCommand = command{
	name:         "review",
	arguments:    "[PATH...]",
	summary:      "Go through the undecided pairs and label them, yourself or with a model.",
	example:      "overlap review --demo --top 2",
	formats:      append(slices.Clone(dataFormats), "brief"),
	shared:       []flagGroup{catalogFlags, installedFlag, thresholdFlags, labelsFlag, changeFlags},
	writesLabels: true,
	declare: func(flags *pflag.FlagSet) runner {
		top := countFlag(flags, "top", 20, "how many of the likeliest pairs to give; 0 is all")
		wantsList := flags.Bool("list", false, "list every source on one line, for a reader to find pairs in")
		pairsFile := flags.String("pairs", "", "give the pairs of a JSON `FILE`, and not the likeliest: [{left, right}]; - is standard input")
		commandLine := flags.String("judge", "", "have `COMMAND`, such as a model's command line, answer each question that it gets on stdin")
		timeout := flags.Duration("judge-timeout", 2*time.Minute, "how long the judge may take over one question")
		return func(s session, paths []string) (Status, error) {
			query := detector.Query{Suspected: cmp.Or(*top, detector.All), ForJudge: flags.Changed("judge")}
			if flags.Changed("pairs") {
				pairs, err := store.ReadPairs(*pairsFile, os.Stdin)
				if err != nil {
					return 0, err
				}
				query.Suspected = 0
				query.Asked = lists.Map(pairs, func(pair detector.Label) [2]string { return [2]string{pair.Left, pair.Right} })
			}
			// Even if the settings turn the similar rule off, its pairs are still offered for review.
			s.asked.Levels = map[detector.Rule]corpus.Level{detector.Similar: corpus.Note}
			w, runs, err := s.openAndJudge(paths)
			if err != nil {
				return 0, err
			}
			result, empty := w.concludeUnblocked(runs.Report())
			switch {
			case query.ForJudge:
				err = w.askJudge(*commandLine, *timeout, runs, query, *wantsList)
			case *wantsList:
				pages := runs.Pages()
				err = w.emit(struct {
					Pages []detector.Page `json:"pages"`
				}{pages}, func() { w.out.Pages(pages) })
			default:
				err = w.showCards(runs, query)
			}
			return result, errors.Join(empty, err)
		}
	},
}

// pendingPairs returns the unlabelled pairs that query selects. total also counts the unlabelled
// pairs that --top left out. With --pairs, it counts only the pairs from that file.
func (w *workspace) pendingPairs(runs detector.Runs, query detector.Query) (pairs []detector.Pending, total int, err error) {
	pairs, more, err := runs.Review(query)
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", w.flags.Lookup("pairs").Value, err)
	}
	if query.Suspected == 0 {
		return pairs, len(pairs), nil
	}
	return pairs, len(pairs) + more, nil
}

// showCards prints a card (a summary of two skills for a reviewer) for each pair that query selects.
// On a terminal, with text output, it also asks the user to label each pair.
func (w *workspace) showCards(runs detector.Runs, query detector.Query) error {
	pairs, total, err := w.pendingPairs(runs, query)
	cards := detector.Cards(pairs)
	switch {
	case err != nil:
		return err
	case w.format == "text" && !w.demo && isTerminal(os.Stdin) && isTerminal(os.Stdout):
		return w.askPerson(runs, cards)
	case w.format == "brief":
		w.out.BriefCards(cards, total)
		return nil
	default:
		return w.emit(struct {
			Pairs []detector.Card `json:"pairs"`
			Total int             `json:"undecided"`
		}{cards, total}, func() { w.out.Cards(cards, total) })
	}
}

// concludeUnblocked returns the exit status for a command, such as review or cleanup, that does not
// fail because of findings. It still fails if nothing was read or a file could not be checked, and
// then prints the problems to stderr.
func (w *workspace) concludeUnblocked(report detector.Report) (Status, error) {
	result, empty := w.conclude(report, skillFile)
	if result == statusBlocked {
		return statusPassed, nil
	}
	if result == statusBadInput {
		w.log.Problems(report.Problems, 10)
	}
	return result, empty
}

func labelOf(card detector.Card, label, reason, by string) detector.Label {
	return detector.Label{Left: card.Left, Right: card.Right, Label: label, Reason: reason, By: by, Sketches: card.Sketches}
}

// askPerson shows each card (a summary of two skills) on the terminal, and asks the user to label
// the pair. It saves each answer immediately, so quitting loses nothing.
func (w *workspace) askPerson(runs detector.Runs, cards []detector.Card) error {
	answers, saved := bufio.NewScanner(os.Stdin), 0
	defer func() { w.out.Saved(saved, w.labels.name) }()
	labels := map[string]string{
		"1": "duplicate", "2": "competing", "3": "distinct", "duplicate": "duplicate", "competing": "competing", "distinct": "distinct",
	}
	for i, card := range cards {
		w.out.Card(card, i+1, len(cards), nil)
		for isAnswered := false; !isAnswered; {
			fmt.Fprint(w.out, "1 duplicate, 2 competing, 3 distinct (a reason may follow); v view diff, s skip, q quit: ")
			if err := w.out.Flush(); err != nil || !answers.Scan() {
				return errors.Join(err, answers.Err())
			}
			word, reason, _ := strings.Cut(strings.TrimSpace(answers.Text()), " ")
			word = strings.ToLower(word)
			switch {
			case labels[word] != "":
				if err := w.save(labelOf(card, labels[word], strings.TrimSpace(reason), "")); err != nil {
					return err
				}
				saved, isAnswered = saved+1, true
			case word == "v":
				diff, _ := diffOf(runs.With(card.Left, card.Right), card.Skills[0].Path, card.Skills[1].Path, false)
				w.out.Diff(diff)
			case word == "s" || word == "skip":
				isAnswered = true
			case word == "q" || word == "quit":
				return nil
			}
		}
		w.out.Linef("")
	}
	return nil
}

// askJudge runs commandLine, the value of --judge, to label each pair that query selects. If
// wantsList is true (--list), that command first reads a list of the catalog's entries, and proposes
// more pairs to label. Each label is saved at once, so an interrupted run loses none.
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
			_ = w.out.Flush() // A write error persists, and is reported when the command ends.
		}
	}
	return w.emitSaved(saved)
}

// proposedPairs sends model a list of the catalog's entries, split into pages of one call each, and
// returns the pairs of paths that it proposes as possible duplicates.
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
