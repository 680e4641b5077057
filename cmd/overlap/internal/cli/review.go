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

	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/detector"
)

var reviewCommand = command{
	name:      "review",
	arguments: "[PATH...]",
	summary:   "Go through the undecided pairs and label them, yourself or with a model.",
	example:   "overlap review --demo --top 2",
	formats:   append(slices.Clone(dataFormats), "brief"),
	declare: func(s *session, flags *pflag.FlagSet) runner {
		s.catalogFlags(flags)
		s.installedFlag(flags)
		s.thresholdFlags(flags)
		s.labelsFlag(flags)
		top := countFlag(flags, "top", 20, "how many of the likeliest pairs to give; 0 is all")
		change := changeFlags(flags)
		lists := flags.Bool("list", false, "list every source on one line, for a reader to find pairs in")
		pairsFile := flags.String("pairs", "", "give the pairs of a JSON `FILE`, and not the likeliest: [{left, right}]; - is standard input")
		commandLine := flags.String("judge", "", "have `COMMAND`, such as a model's command line, answer each question that it gets on stdin")
		timeout := flags.Duration("judge-timeout", 2*time.Minute, "how long the judge may take over one question")
		return func(paths []string) (Status, error) {
			query := detector.Query{Suspected: cmp.Or(*top, detector.All), ForJudge: flags.Changed("judge")}
			err := errors.Join(exclusive(flags, "judge", "demo"), exclusive(flags, "list", "pairs"))
			if err == nil && flags.Changed("pairs") {
				query.Suspected = 0
				query.Asked, err = askedPairs(*pairsFile)
			}
			if err != nil {
				return 0, err
			}
			runs, err := s.runsToDecide(paths, change)
			if err != nil {
				return 0, err
			}
			s.progress.stop()
			result, empty := s.concludeUnblocked(runs.Report())
			switch {
			case query.ForJudge:
				err = s.askJudge(*commandLine, *timeout, runs, query, *lists)
			case *lists:
				pages := runs.Pages()
				err = s.emit(struct {
					Schema int             `json:"schema"`
					Pages  []detector.Page `json:"pages"`
				}{render.Schema, pages}, func() { s.out.Pages(pages) })
			default:
				err = s.showCards(runs, query)
			}
			return result, errors.Join(empty, err)
		}
	},
}

func askedPairs(file string) (asked [][2]string, err error) {
	pairs, err := store.ReadPairs(file, os.Stdin)
	for _, pair := range pairs {
		asked = append(asked, [2]string{pair.Left, pair.Right})
	}
	return asked, err
}

// cardsFor returns the cards that a query wants, and how many pairs are undecided. With --pairs, that counts only those of the file.
func (s *session) cardsFor(runs detector.Runs, query detector.Query) (cards []detector.Card, total int, err error) {
	cards, more, err := runs.Review(query)
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", s.flags.Lookup("pairs").Value, err)
	}
	if query.Suspected == 0 {
		return cards, len(cards), nil
	}
	return cards, len(cards) + more, nil
}

// showCards asks about each pair on a terminal, and elsewhere only prints the cards.
func (s *session) showCards(runs detector.Runs, query detector.Query) error {
	cards, total, err := s.cardsFor(runs, query)
	switch {
	case err != nil:
		return err
	case s.format == "text" && !s.demo && isTerminal(os.Stdin) && isTerminal(os.Stdout):
		return s.askPerson(runs, cards)
	case s.format == "brief":
		s.out.BriefCards(cards, total)
		return nil
	default:
		return s.emit(struct {
			Schema int             `json:"schema"`
			Pairs  []detector.Card `json:"pairs"`
			Total  int             `json:"undecided"`
		}{render.Schema, cards, total}, func() { s.out.Cards(cards, total) })
	}
}

// runsToDecide runs the gate for review. Review may create the labels file, so it need not exist
// yet.
func (s *session) runsToDecide(paths []string, c *change) (detector.Runs, error) {
	s.mayLackLabels = true
	if err := s.openWithLabels(paths); err != nil {
		return nil, err
	}
	// Even if the settings turn the similar rule off, its pairs are still offered for review.
	delete(s.gate.Policy.Levels, detector.Similar)
	if err := s.narrow(c); err != nil {
		return nil, err
	}
	return s.judgeEach()
}

// concludeUnblocked is like conclude, but for a command that does not fail because of findings.
func (s *session) concludeUnblocked(report detector.Report) (Status, error) {
	result, empty := s.conclude(report, skillFile)
	if result == statusBlocked {
		return statusPassed, nil
	}
	if result == statusBadInput {
		s.log.Problems(report.Problems, 10)
	}
	return result, empty
}

func labelOf(card detector.Card, label, reason, by string) detector.Label {
	return detector.Label{Left: card.Left, Right: card.Right, Label: label, Reason: reason, By: by, Sketches: card.Sketches}
}

// askPerson shows each card on the terminal and asks for a label. It saves every answer at once, so
// quitting loses nothing.
func (s *session) askPerson(runs detector.Runs, cards []detector.Card) error {
	answers, saved := bufio.NewScanner(os.Stdin), 0
	defer func() { s.out.Saved(saved, s.labels) }()
	labels := map[string]string{
		"1": "duplicate", "2": "competing", "3": "distinct", "duplicate": "duplicate", "competing": "competing", "distinct": "distinct",
	}
	for i, card := range cards {
		s.out.Card(card, i+1, len(cards))
		for isAnswered := false; !isAnswered; {
			fmt.Fprint(s.out, "1 duplicate, 2 competing, 3 distinct (a reason may follow); v view diff, s skip, q quit: ")
			if err := s.out.Flush(); err != nil || !answers.Scan() {
				return errors.Join(err, answers.Err())
			}
			word, reason, _ := strings.Cut(strings.TrimSpace(answers.Text()), " ")
			switch word = strings.ToLower(word); {
			case labels[word] != "":
				if err := s.save(labelOf(card, labels[word], strings.TrimSpace(reason), "")); err != nil {
					return err
				}
				saved, isAnswered = saved+1, true
			case word == "v":
				diff, _ := diffOf(runs.With(card.Left, card.Right), card.Skills[0].Path, card.Skills[1].Path, false)
				s.out.Diff(diff)
			case word == "s" || word == "skip":
				isAnswered = true
			case word == "q" || word == "quit":
				return nil
			}
		}
		s.out.Linef("")
	}
	return nil
}
