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
	shared:    []flagGroup{catalogFlags, thresholdFlags, outcomeFlags, labelsFlag},
	unused:    []string{"allow-empty"},
	declare: func(flags *pflag.FlagSet) runner {
		var minPrecision, minRecall float64
		flags.Var(share{&minPrecision}, "min-precision", "exit 1 if a smaller share of the errors is right")
		flags.Var(share{&minRecall}, "min-recall", "exit 1 if a smaller share of the overlaps is an error")
		other := flags.String("pairs", "", "score another detector, from a JSON `FILE` of left, right and score")
		plot := flags.String("plot", "", "draw precision against recall in `FILE`.svg")
		return func(s session, paths []string) (Status, error) {
			w, err := s.open(paths)
			if err != nil {
				return 0, err
			}
			pairs, outcome, err := w.scorePairs(*other)
			if err != nil {
				return 0, err
			}
			result := score.Measure(pairs)
			if flags.Changed("plot") {
				err = w.writer().Plot(*plot, render.PrecisionChart(result).SVG())
			}
			if flags.Changed("min-recall") && result.Blocking.Recall == nil {
				return 0, errors.New("--min-recall needs a pair that is labelled duplicate or competing")
			}
			if flags.Changed("min-precision") && result.Blocking.Precision == nil {
				w.log.Linef("overlap: no labelled pair is an error, so --min-precision has nothing to judge")
			}
			isBelow := func(rate *float64, least float64) bool { return rate != nil && *rate < least }
			if outcome == statusPassed && (isBelow(result.Blocking.Precision, minPrecision) || isBelow(result.Blocking.Recall, minRecall)) {
				outcome = statusBlocked
			}
			return outcome, errors.Join(err, w.emit(result, func() { w.out.Score(result, !flags.Changed("pairs")) }))
		}
	},
}

// scorePairs returns the gate's result for each labelled pair. With --pairs, it instead returns
// another detector's scores, which it reads from the JSON file named by the parameter other.
func (w *workspace) scorePairs(other string) ([]score.Pair, Status, error) {
	labels := w.input.Labels
	if len(labels) == 0 {
		return nil, 0, errors.New("score needs labelled pairs: give --labels FILE, or make some with overlap review")
	}
	w.input.Labels = nil // The gate is scored against the labels, so it must not use them.
	index, outcome, err := w.index()
	if err != nil {
		return nil, 0, err
	}
	pairs, err := score.Gate(index, labels)
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", w.labels.name, err)
	}
	if w.flags.Changed("pairs") {
		scores, err := store.ReadScores(other)
		return score.Other(scores, w.writtenLabels), outcome, err
	}
	for i, written := range w.writtenLabels {
		pairs[i].Left, pairs[i].Right = written.Left, written.Right
	}
	return pairs, outcome, nil
}
