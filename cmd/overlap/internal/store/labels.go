package store

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"
	"github.com/rogpeppe/go-internal/lockedfile"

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

// SetLabels adds or replaces labels in one step, in a file that it creates if need be.
// Agents label side by side, so it waits for its turn.
func SetLabels(name string, labels ...detector.Label) error {
	unlock, err := lock(name)
	if err != nil {
		return err
	}
	defer unlock()
	data, err := readOrStart(name, maxLabelsBytes)
	if err == nil {
		data, err = detector.WithLabels(name, data, labels...)
	}
	if err != nil {
		return err
	}
	return replace(name, data)
}

// lock keeps its lock outside the catalog, where it would be one more file to ignore.
func lock(name string) (unlock func(), err error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	return lockedfile.MutexAt(filepath.Join(os.TempDir(), fmt.Sprintf("overlap-%d-%x.lock", os.Getuid(), xxhash.Sum64String(absolute)))).Lock()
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
