package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/judge"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/detector"
)

var reviewCommand = command{
	name:      "review",
	arguments: "[PATH...]",
	summary:   "Go through the undecided pairs, likeliest first, and label them.",
	example:   "overlap review --demo --top 2",
	formats:   append(slices.Clone(dataFormats), "brief"),
	declare: func(s *session, flags *pflag.FlagSet) runner {
		s.catalogFlags(flags)
		s.installedFlag(flags)
		s.thresholdFlags(flags)
		s.labelsFlag(flags)
		top := countFlag(flags, "top", 20, "pairs to give; 0 is all")
		change := changeFlags(flags)
		commandLine := flags.String("judge", "", "have `COMMAND` answer: it gets a question on stdin, and prints a label and a reason")
		timeout := flags.Duration("judge-timeout", 2*time.Minute, "how long the judge may take over one pair")
		return func(paths []string) (Status, error) {
			if err := exclusive(flags, "judge", "demo"); err != nil {
				return 0, err
			}
			runs, err := s.runsToDecide(paths, change)
			if err != nil {
				return 0, err
			}
			cards, total := runs.Review(*top, flags.Changed("judge"))
			s.progress.stop()
			result, empty := s.concludeUnblocked(runs.Report())
			switch {
			case flags.Changed("judge"):
				err = s.askJudge(*commandLine, *timeout, cards)
			case s.format == "text" && !s.demo && isTerminal(os.Stdin) && isTerminal(os.Stdout):
				err = s.askPerson(runs, cards)
			case s.format == "brief":
				s.out.BriefCards(cards, total)
			default:
				err = s.emit(struct {
					Schema int             `json:"schema"`
					Pairs  []detector.Card `json:"pairs"`
					Total  int             `json:"undecided"`
				}{render.Schema, cards, total}, func() { s.out.Cards(cards, total) })
			}
			return result, errors.Join(empty, err)
		}
	},
}

// runsToDecide runs the gate for a command that may be the first to write the labels file.
func (s *session) runsToDecide(paths []string, c *change) (detector.Runs, error) {
	s.mayLackLabels = true
	if err := s.openWithLabels(paths); err != nil {
		return nil, err
	}
	// Pairs that the gate keeps quiet about still want a decision.
	delete(s.gate.Policy.Levels, detector.Similar)
	if err := s.narrow(c); err != nil {
		return nil, err
	}
	return s.judgeEach()
}

// concludeUnblocked is conclude for a command that no finding fails.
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
	return detector.Label{Left: card.Left, Right: card.Right, Label: label, Reason: reason, By: by, Saw: card.Saw}
}

// askPerson saves each answer at once, so that leaving loses nothing.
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

func (s *session) askJudge(commandLine string, timeout time.Duration, cards []detector.Card) error {
	asked, err := judge.New(commandLine, timeout)
	if err != nil {
		return err
	}
	saved := []detector.Label{}
	for _, card := range cards {
		var label detector.Label
		label, err = s.judged(asked, card)
		if errors.Is(err, detector.ErrPersonDecided) {
			s.log.Linef("overlap: a person has labelled %s and %s meanwhile, and that label stays", card.Left, card.Right)
			err = nil
			continue
		}
		if err != nil {
			err = fmt.Errorf("%s and %s stay undecided: %w", card.Left, card.Right, err)
			break
		}
		saved = append(saved, label)
		if s.format == "text" {
			s.out.Linef("%-9s %s ~ %s: %s", label.Label, label.Left, label.Right, label.Reason)
			_ = s.out.Flush() // The last Flush reports it.
		}
	}
	return errors.Join(err, s.emit(struct {
		Schema int              `json:"schema"`
		Labels []detector.Label `json:"labels"`
	}{render.Schema, saved}, func() { s.out.Saved(len(saved), s.labels) }))
}

func (s *session) judged(asked judge.Judge, card detector.Card) (detector.Label, error) {
	answer, err := asked.Ask(s.ctx, render.CardText(card))
	if err != nil {
		return detector.Label{}, err
	}
	label := labelOf(card, answer.Label, answer.Reason, "judge")
	return label, s.save(label)
}
