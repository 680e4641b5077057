package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

// reportKeepers compares cleanup's keeper with the skill that maintainers kept: once as the catalog is, and once with the
// pair labelled duplicate.
func (b *benchmark) reportKeepers(ctx context.Context, out io.Writer) error {
	var asItIs, labelled tally
	for _, c := range b.all {
		for _, p := range c.pooled(removed) {
			for _, t := range []*tally{&asItIs, &labelled} {
				input := c.input
				if t == &labelled {
					input.Labels = []detector.Label{p.Label}
				}
				index, err := gate.Index(ctx, input)
				if err != nil {
					return err
				}
				advice := detector.Runs{{Index: index, Report: index.Report()}}.Cleanup(nil)
				if isRight := prefers(advice, p.Right, p.Left); isRight || prefers(advice, p.Left, p.Right) {
					t.add(isRight)
				}
			}
		}
	}
	_, err := fmt.Fprintf(out, "\nthe keeper is the one that maintainers kept: %v that cleanup decides unasked, %v once labelled duplicate\n",
		asItIs, labelled)
	return err
}

// prefers reports whether the advice keeps one skill, or makes it the source, in another's place.
func prefers(advice detector.Advice, kept, other string) bool {
	for _, group := range advice.Groups {
		for _, drop := range group.Drop {
			if corpus.IDOf(group.Keep) == kept && corpus.IDOf(drop.Path) == other {
				return true
			}
		}
	}
	for _, shared := range advice.OneSource {
		if corpus.IDOf(shared.Source) == kept && slices.ContainsFunc(shared.Others, func(main string) bool { return corpus.IDOf(main) == other }) {
			return true
		}
	}
	return false
}
