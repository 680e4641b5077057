package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// A tally counts how many findings are right, out of a total.
type tally struct{ right, all int }

func (t *tally) add(isRight bool) {
	t.all++
	if isRight {
		t.right++
	}
}

func (t tally) String() string { return fmt.Sprintf("%d of %d", t.right, t.all) }

// reportBlind gives the share of errors and of warnings that are right, on the catalogs that nothing was tuned on.
// A red run is undeserved if none of its errors is known to be right.
func (b *benchmark) reportBlind(ctx context.Context, out io.Writer) error {
	byLevel := map[corpus.Level]*tally{corpus.Error: {}, corpus.Warning: {}}
	var red, undeserved tally
	unlabelled := 0
	for _, c := range b.usedFor(blind) {
		report, err := gate.Run(ctx, c.input)
		if err != nil {
			return err
		}
		isDeserved := false
		for _, f := range report.Findings {
			if f.Level == corpus.Note {
				continue
			}
			if label, exists := c.labelOf(f); exists {
				byLevel[f.Level].add(label.IsOverlap())
				isDeserved = isDeserved || f.Level == corpus.Error && label.IsOverlap()
			} else {
				unlabelled++
			}
		}
		red.add(report.Outcome == detector.Blocked)
		undeserved.add(report.Outcome == detector.Blocked && !isDeserved)
	}
	_, err := fmt.Fprintf(out, "\nblind catalogs\nerrors right: %v\nwarnings right: %v\nfindings with no label: %d\nred: %v, undeserved: %v\n",
		byLevel[corpus.Error], byLevel[corpus.Warning], unlabelled, red, undeserved)
	return err
}

// labelOf returns the label of two members of a finding.
func (c *catalog) labelOf(f detector.Finding) (detector.Label, bool) {
	has := func(id string) bool {
		return slices.ContainsFunc(f.Members, func(m detector.Member) bool { return corpus.IDOf(m.Path) == id })
	}
	for _, p := range c.pooled(blind) {
		if has(p.Left) && has(p.Right) {
			return p.Label, true
		}
	}
	return detector.Label{}, false
}
