package load

import (
	"context"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/handoff"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
)

// split parts a listing into what lies under the candidates' roots, which were listed first, and the rest.
func split(listing corpus.Listing, candidates []corpus.Root) (newcomers, rest corpus.Listing) {
	for _, entry := range listing.Entries {
		if entry.Main.Root < len(candidates) {
			newcomers.Entries = append(newcomers.Entries, entry)
		} else {
			rest.Entries = append(rest.Entries, entry)
		}
	}
	for _, feature := range listing.Features {
		if feature.Root < len(candidates) {
			newcomers.Features = append(newcomers.Features, feature)
		} else {
			rest.Features = append(rest.Features, feature)
		}
	}
	newcomers.Problems = slices.DeleteFunc(listing.Problems, func(p corpus.Problem) bool { return !Reaches(candidates, p.Path, corpus.Options{}) })
	newcomers.Unfollowed = listing.Unfollowed
	return newcomers, rest
}

// NewKeyReader returns a reader for the keys of entries. Those depend on no other entry's name.
func (r Reader) NewKeyReader() *nearby.Reader {
	stages := r.Config.Stages
	stages.Mentions = func(*handoff.Names, string, []handoff.Mention) []handoff.Mention { return nil }
	return nearby.NewReader(stages, r.depthFor(nil))
}

// InMemory returns a listing as a catalog to judge newcomers against.
func (r Reader) InMemory(listing corpus.Listing) nearby.Catalog {
	return nearby.InMemory(listing, r.NewKeyReader)
}

// Among reads some newcomers with all that a catalog has that bears on them. Every newcomer is
// judged through here, whether the catalog is in memory or stored.
func (r Reader) Among(ctx context.Context, newcomers corpus.Listing, catalog nearby.Catalog, limits nearby.Limits) (Loaded, error) {
	isCandidate, listing := pathsOf(newcomers), newcomers
	near := nearby.Around(catalog, newcomers.Entries, r.NewKeyReader, r.Config, limits)
	r.Config.Whole = near.Whole
	// A newcomer replaces what the catalog has at its path.
	old := slices.DeleteFunc(slices.Concat(near.Skills, catalog.Others()), func(e corpus.Entry) bool { return isCandidate[e.Main.Path] })
	listing.Entries = slices.Concat(newcomers.Entries, old)
	slices.SortFunc(listing.Entries, func(a, b corpus.Entry) int { return strings.Compare(a.Main.Path, b.Main.Path) })
	if near.Whole == nil || len(newcomers.Features) > 0 {
		old := slices.DeleteFunc(slices.Clone(catalog.Features()), func(f corpus.File) bool { return isCandidate[f.Path] })
		listing.Features = slices.Concat(newcomers.Features, old)
		slices.SortFunc(listing.Features, func(a, b corpus.File) int { return strings.Compare(a.Path, b.Path) })
	}
	loaded, err := r.load(ctx, listing, isCandidate)
	if near.Whole != nil {
		loaded.Among = catalog.Len()
	}
	return loaded, err
}
