package detector

import (
	"context"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/load"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/stored"
)

// ErrRefused is what Judge wraps for a newcomer that is unreadable or past a limit.
var ErrRefused = load.ErrRefused

// Judge returns the findings that one more skill would be part of, under the
// rules that can warn or block, without joining the catalog again. It is for
// many trials: a large group of copies is cut to a few members.
func (x *Index) Judge(ctx context.Context, newcomer corpus.Root) ([]Finding, error) {
	around, err := x.over(x.read.With(ctx, newcomer))
	if err != nil {
		return nil, err
	}
	findings := around.pass().Run(func(rule *rules.Definition) bool { return rule.Level != corpus.Note })
	known.Candidates(around.index).Mark(findings)
	return slices.DeleteFunc(findings, func(f Finding) bool { return !f.IsChanged() }), nil
}

type (
	// A Source is a catalog as a look-up sees it.
	Source = nearby.Source
	// A Key is something that leads to the skills of a Source that hold it.
	Key = nearby.Key
	// A Loaded skill is what a Source holds of it.
	Loaded = index.Loaded
)

// IndexChanges is what Store found.
type IndexChanges = stored.Changes

// ErrUnusableIndex is wrapped by the error for a stored index that is missing, damaged or of another version.
var ErrUnusableIndex = stored.ErrUnusable

// Store builds an index of the roots' skills in a file, or reads again only what has changed since.
func (g Gate) Store(ctx context.Context, file string, input Input) (IndexChanges, error) {
	return g.reader(input).Store(ctx, file, input.Roots)
}

// LookUp is Run for candidates, against a stored index in place of the roots.
func (g Gate) LookUp(ctx context.Context, file string, input Input) (report Report, err error) {
	input.Roots = nil
	x, err := g.read(ctx, input, load.Skills)
	if err != nil {
		return Report{}, err
	}
	err = stored.Read(file, g.Policy.Options, func(source nearby.Source) error {
		around, err := x.over(x.read.Among(ctx, source))
		if err == nil {
			around.read.Whole = nil
			report = around.Report()
			report.Coverage.Stored = source.Skills()
		}
		return err
	})
	return report, err
}
