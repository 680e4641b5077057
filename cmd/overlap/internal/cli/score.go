package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/overlap-lint/overlap/bench/score"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
)

var scoreCommand = command{
	name:      "score",
	arguments: "[PATH]",
	summary:   "Measure the gate, or another detector, against labelled pairs.",
	example:   "overlap score --labels .overlap-labels.yaml --min-precision 0.8",
	formats:   dataFormats,
	unused:    []string{"allow-empty"},
	declare: func(s *session, flags *pflag.FlagSet) runner {
		s.catalogFlags(flags)
		s.thresholdFlags(flags)
		s.outcomeFlags(flags)
		s.labelsFlag(flags)
		var minPrecision, minRecall float64
		flags.Var(share{&minPrecision}, "min-precision", "exit 1 if a smaller share of the errors is right")
		flags.Var(share{&minRecall}, "min-recall", "exit 1 if a smaller share of the overlaps is an error")
		other := flags.String("pairs", "", "score another detector, from a JSON `FILE` of left, right and score")
		plot := flags.String("plot", "", "draw precision against recall in `FILE`.svg")
		return func(paths []string) (Status, error) {
			if err := errors.Join(s.open(paths), exclusive(flags, "pairs", "min-precision", "min-recall")); err != nil {
				return 0, err
			}
			pairs, outcome, err := s.scorePairs(*other)
			if err != nil {
				return 0, err
			}
			result := score.Measure(pairs)
			if flags.Changed("plot") {
				err = s.writer().Plot(*plot, render.PrecisionChart(result).SVG())
			}
			if flags.Changed("min-recall") && result.Blocking.Recall == nil {
				return 0, errors.New("--min-recall needs a pair that is labelled duplicate or competing")
			}
			if flags.Changed("min-precision") && result.Blocking.Precision == nil {
				s.log.Linef("overlap: no labelled pair is an error, so --min-precision has nothing to judge")
			}
			isBelow := func(rate *float64, least float64) bool { return rate != nil && *rate < least }
			if outcome == statusPassed && (isBelow(result.Blocking.Precision, minPrecision) || isBelow(result.Blocking.Recall, minRecall)) {
				outcome = statusBlocked
			}
			return outcome, errors.Join(err, s.emit(struct {
				Schema int `json:"schema"`
				score.Result
			}{render.Schema, result}, func() { s.out.Score(result, !flags.Changed("pairs")) }))
		}
	},
}

func (s *session) scorePairs(other string) ([]score.Pair, Status, error) {
	spelt, labels, err := s.readLabels()
	if err != nil {
		return nil, 0, err
	}
	if len(labels) == 0 {
		return nil, 0, errors.New("score needs labelled pairs: give --labels FILE, or make some with overlap review")
	}
	s.input.Labels = nil
	index, err := s.gate.Index(s.ctx, s.input)
	if err != nil {
		return nil, 0, err
	}
	outcome := s.warnOfUnjudged(index)
	pairs, err := score.Gate(index, labels)
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", s.labels, err)
	}
	if s.flags.Changed("pairs") {
		scores, err := store.ReadScores(other)
		return score.Other(scores, spelt), outcome, err
	}
	for i := range pairs {
		pairs[i].Left, pairs[i].Right = spelt[i].Left, spelt[i].Right
	}
	return pairs, outcome, nil
}
