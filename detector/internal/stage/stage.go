// Package stage declares the steps that turn files into an index. The packages that read
// and index a catalog call them through a Reading, so that a mutant can wrap any one of them.
package stage

import (
	"context"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/handoff"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Reading holds the first stages of a run, in the order in which they are called.
type Reading struct {
	// Find lists the entries and feature files under roots.
	Find func(ctx context.Context, roots []corpus.Root, options corpus.Options) (corpus.Listing, error)
	// ReadFeature reads the scenarios of one feature file.
	ReadFeature func(file corpus.File, language string) ([]corpus.Scenario, []corpus.Problem)
	// ReadEntry reads an entry's front matter, body and bundled files.
	ReadEntry func(corpus.Entry) (corpus.Source, []corpus.Problem)
	// Parse splits one document into prose and code. refused is the level of the problem if it is past a limit.
	Parse func(document corpus.Document, refused corpus.Level) (corpus.Content, []corpus.Problem)
	// Mentions appends to into each place where text may name another entry.
	Mentions func(names *handoff.Names, text string, into []handoff.Mention) []handoff.Mention
	// Actions lists what the code in an entry's files uses.
	Actions func([]corpus.Content) ([]action.Sighting, []corpus.Problem)
	// Sift returns the actions that do not match platform, the list of everyday ones.
	Sift func(platform action.Patterns, actions []action.Sighting) []action.Sighting
	// Copies links the bodies of which the shorter has percent of its text in the other.
	Copies func(shingles *prose.Shingles, percent int) []prose.Link
}
