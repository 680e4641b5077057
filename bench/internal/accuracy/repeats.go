package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
)

// labelledRuns is a public data set of repeated Gherkin steps, labelled by Mughal, Fatima and Bilal
// (arXiv 2605.14568), under the Apache licence.
var labelledRuns = &catalog{
	name: "cukereuse", repository: "amughalbscs16/cukereuse_subscenarios_release",
	commit: "2cb3cd30c6e282998c12829dbf71a0ffeed0fc2c", root: "methodology",
}

// A labelledRun is a labelled sequence of steps. The data set does not include the suite that it
// came from.
type labelledRun struct {
	Steps     []string `json:"canonical_text_seq"`
	Scenarios int      `json:"support_total"`
	Label     string   `json:"label_extraction_worthy"`
}

// suite builds a Gherkin suite in which r.Steps occurs in r.Scenarios scenarios, or in ten if that
// is fewer. Each scenario adds its own first and last step, so that no two are identical.
func (r labelledRun) suite() corpus.Root {
	files := plant.Files{}
	for i := range min(r.Scenarios, 10) {
		files[fmt.Sprintf("%d/x.feature", i)] = fmt.Sprintf("Feature: F\nScenario: S%d\nGiven start %[1]d\nAnd %s\nThen end %[1]d\n",
			i, strings.Join(r.Steps, "\nAnd "))
	}
	return files.Root()
}

func (b *benchmark) reportRepeats(ctx context.Context, out io.Writer) error {
	folder, err := b.layOut(ctx, labelledRuns)
	if err != nil {
		return err
	}
	lines, err := os.ReadFile(filepath.Join(folder, labelledRuns.root, "labels.jsonl"))
	if err != nil {
		return err
	}
	var precision, recall, worthy tally
	for line := range strings.Lines(string(lines)) {
		var run labelledRun
		if err := json.Unmarshal([]byte(line), &run); err != nil {
			return err
		}
		if run.Label == "tie" {
			continue
		}
		report, err := gate.Run(ctx, detector.Input{Roots: []corpus.Root{run.suite()}})
		if err != nil {
			return err
		}
		isFound := slices.ContainsFunc(report.Findings, func(f detector.Finding) bool { return f.Rule == "repeated-steps" })
		worthy.add(run.Label == "yes")
		if isFound {
			precision.add(run.Label == "yes")
		}
		if run.Label == "yes" {
			recall.add(isFound)
		}
	}
	f1 := 2 * float64(precision.right) / float64(precision.all+recall.all)
	_, err = fmt.Fprintf(out, "\nrepeated-steps: worth extracting %v; reported and worth it %v; worth it and reported %v; F1 %.2f\n",
		worthy, precision, recall, f1)
	return err
}
