package load

import (
	"context"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/handoff"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
)

// NewKeyReader returns a reader that computes the look-up keys of entries. It skips hand-offs, so
// that an entry's keys do not depend on which other entries exist.
func (r Reader) NewKeyReader() *nearby.Reader {
	stages := r.Config.Stages
	stages.Mentions = func(*handoff.Names, string, []handoff.Mention) []handoff.Mention { return nil }
	return nearby.NewReader(stages, r.depthFor(nil))
}

// InMemory returns a listing as a catalog to judge newcomers against.
func (r Reader) InMemory(listing corpus.Listing) nearby.Catalog {
	return nearby.InMemory(listing, r.NewKeyReader)
}

// Among loads newcomers together with the entries of catalog that could be in a finding with them.
// It is used for look-ups in a stored index, and for the many trials of a calibration.
func (r Reader) Among(ctx context.Context, newcomers corpus.Listing, catalog nearby.Catalog, limits nearby.Limits) (Loaded, error) {
	isCandidate, listing := pathsOf(newcomers, everyRoot), newcomers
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
