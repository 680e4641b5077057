package selftest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
)

func indexChecks() []Check {
	return []Check{
		{ID: "look-up", Doc: "postings lead a newcomer to its neighbours, by text and by actions", Run: checkLookUp},
		{ID: "stored-index", Doc: "a stored index follows an edit, and judges as a full run does", Run: checkStoredIndex},
	}
}

func summaries(findings []detector.Finding) (loud []string) {
	for _, f := range findings {
		if f.Level != corpus.Note {
			loud = append(loud, summary(f))
		}
	}
	return loud
}

func checkLookUp(ctx context.Context, subject *Subject) error {
	index, err := Fixture{Roots: sample.Reference()}.index(ctx, subject)
	if err != nil {
		return err
	}
	var got []string
	for _, newcomer := range []sample.Newcomer{sample.ByteCopy, sample.Paraphrase, sample.NarrowSlice, sample.DeclaredDuplicate} {
		findings, err := index.Judge(ctx, newcomer.Root())
		if err != nil {
			return err
		}
		got = append(got, summaries(findings)...)
	}
	return sameSet(got, want("error copy nightly-archive restic-snapshots",
		"error undeclared parquet-profile table-stats", "error subsumed cert-rehearsal tls-renew"))
}

func checkStoredIndex(ctx context.Context, subject *Subject) error {
	folder, err := os.MkdirTemp("", "overlap-self-test-")
	if err != nil {
		return fmt.Errorf("%w: it needs a temporary folder: %w", ErrSkipped, err)
	}
	defer os.RemoveAll(folder)
	file, gate := filepath.Join(folder, "index"), detector.Gate{Policy: detector.DefaultPolicy(), Stages: subject.Gate.Stages}
	candidate := detector.Input{Candidates: []corpus.Root{copies("new-one").Root()}}
	// The text that the candidate copies moves from one skill to another.
	for _, holder := range [][2]string{{"first-one", "second-one"}, {"second-one", "first-one"}} {
		if _, err := gate.Store(ctx, file, detector.Input{Roots: []corpus.Root{files(copies(holder[0]), skill(holder[1])).Root()}}); err != nil {
			return err
		}
		report, err := gate.LookUp(ctx, file, candidate)
		if err != nil {
			return err
		}
		names := slices.Sorted(slices.Values([]string{holder[0], "new-one"}))
		if err := sameSet(summaries(report.Findings), want("error copy "+strings.Join(names, " "))); err != nil {
			return err
		}
	}
	return nil
}
