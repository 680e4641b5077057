package store

import (
	"encoding/json"
	"fmt"

	"github.com/overlap-lint/overlap/bench/score"
	"github.com/overlap-lint/overlap/detector"
)

// LabelsName is the file that FindLabels looks for.
const LabelsName = ".overlap-labels.yaml"

const maxLabelsBytes = 32 << 20

// FindLabels is FindSettings for labels.
func FindLabels(folder string) (string, error) { return findUpwards(folder, LabelsName) }

// ReadLabels returns the labels as the file spells them.
func ReadLabels(name string) ([]detector.Label, error) {
	data, err := read(name, maxLabelsBytes)
	if err != nil {
		return nil, err
	}
	return detector.ParseLabels(name, data)
}

// ReadScores reads what another detector says of some pairs.
func ReadScores(name string) (scores []score.Scored, err error) {
	data, err := read(name, maxBaselineBytes)
	if err != nil {
		return nil, err
	}
	var written []struct {
		Left, Right string
		Score       *float64
	}
	if err := json.Unmarshal(data, &written); err != nil {
		return nil, fmt.Errorf(`%s: not a list of {"left", "right", "score"}: %w`, name, err)
	}
	for i, pair := range written {
		if pair.Left == "" || pair.Right == "" || pair.Score == nil {
			return nil, fmt.Errorf(`%s: pair %d needs "left", "right" and "score"`, name, i+1)
		}
		scores = append(scores, score.Scored{Left: pair.Left, Right: pair.Right, Score: *pair.Score})
	}
	return scores, nil
}
