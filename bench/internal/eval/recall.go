package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/prose"
)

const recallDepth = 50

// recall says how many of the top similar and family notes of a gate with no bounds the real gate has too.
func recall(ctx context.Context, input detector.Input) (similar, families string, err error) {
	gate := detector.New(detector.DefaultPolicy())
	bounded, err := gate.Run(ctx, input)
	if err != nil {
		return "", "", err
	}
	gate.Stages.Patience = 0
	gate.Stages.Nearest = func(space prose.Space, threshold float64, wanted func(a, b int) bool) []prose.Match {
		return slices.DeleteFunc(space.Above(threshold), func(m prose.Match) bool { return !wanted(m.A, m.B) })
	}
	exact, err := gate.Run(ctx, input)
	of := func(rule detector.Rule) string {
		top := slices.DeleteFunc(slices.Clone(exact.Findings), func(f detector.Finding) bool { return f.Rule != rule })
		top = top[:min(len(top), recallDepth)]
		found := 0
		for _, f := range top {
			if slices.ContainsFunc(bounded.Findings, func(other detector.Finding) bool { return other.ID == f.ID }) {
				found++
			}
		}
		return fmt.Sprintf("%d of %d", found, len(top))
	}
	return of(detector.Similar), of(detector.Family), err
}
