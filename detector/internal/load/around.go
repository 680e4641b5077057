package load

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
	"github.com/overlap-lint/overlap/detector/internal/stored"
)

// ErrRefused is wrapped for a newcomer that is unreadable or past a limit.
var ErrRefused = errors.New("could not be judged")

func (r Reader) newExtractor() *facts.Extractor {
	return facts.NewExtractor(r.Skill, intern.NewStrings())
}

// readSource reads the skills again, as records: most runs need none.
func (c Catalog) readSource() nearby.Source {
	memory := nearby.NewMemory(c.Index.Files())
	parallel.Workers(len(c.Index.Entries), func() func(int) {
		extractor := c.reader.newExtractor()
		return func(s int) {
			if skill, _ := extractor.Skill(c.Index.Entries[s].Files); skill != nil && !c.Index.Entries[s].IsCandidate {
				memory.Put(s, nearby.RecordOf(skill))
			}
		}
	})
	return memory.Close()
}

func (c Catalog) around(ctx context.Context, source nearby.Source, newcomers []index.Loaded, limits nearby.Limits) (Catalog, error) {
	small, err := nearby.Around(ctx, nearby.Asking(source, c.reader.Holders, c.reader.Load), newcomers, c.Index.Config, limits)
	c.Index, c.Whole = small, c.Index
	return c, err
}

// With returns one more skill with its closest neighbours, quickly.
func (c Catalog) With(ctx context.Context, newcomer corpus.Root) (Catalog, error) {
	listing, err := c.reader.Find(ctx, []corpus.Root{newcomer}, corpus.Options{})
	if err != nil {
		return c, err
	}
	if len(listing.Entries) != 1 {
		return c, errors.New("a newcomer is one folder with a SKILL.md")
	}
	skill, problems := c.reader.newExtractor().Skill(listing.Entries[0])
	if skill == nil {
		refusal := slices.MinFunc(problems, corpus.Problem.Compare)
		return c, fmt.Errorf("%s %w: %s", refusal.Path, ErrRefused, refusal.Message)
	}
	return c.around(ctx, c.source(), []index.Loaded{{Facts: skill, Files: listing.Entries[0], IsCandidate: true}}, nearby.Quick)
}

// Narrowed cuts a large catalog to what a look-up of its candidates would load, so that the two cannot disagree.
func (c Catalog) Narrowed(ctx context.Context) (Catalog, error) {
	if len(c.Index.Entries)-len(c.Index.Candidates()) <= nearby.Thorough.Whole {
		return c, nil
	}
	return c.Among(ctx, c.source())
}

// Among returns the candidates with their neighbours from a source.
func (c Catalog) Among(ctx context.Context, source nearby.Source) (Catalog, error) {
	var newcomers []index.Loaded
	extractor := c.reader.newExtractor()
	for _, s := range c.Index.Candidates() {
		files := c.Index.Entries[s].Files
		if skill, _ := extractor.Skill(files); skill != nil {
			newcomers = append(newcomers, index.Loaded{Facts: skill, Files: files, IsCandidate: true})
		}
	}
	around, err := c.around(ctx, source, newcomers, nearby.Thorough)
	if err == nil {
		around.Index.Prints = c.Index.Prints
	}
	return around, err
}

// Store builds an index of the roots' skills in a file, or brings it up to date.
func (r Reader) Store(ctx context.Context, file string, roots []corpus.Root) (stored.Changes, error) {
	listing, err := r.Find(ctx, roots, corpus.Options{Exclude: r.Options.Exclude, FollowLinks: r.Options.FollowLinks})
	if err != nil {
		return stored.Changes{}, err
	}
	return stored.Update(ctx, file, stored.Catalog{Roots: roots, Skills: listing.Entries, NewExtractor: r.boundTo(listing.Entries, Skills).newExtractor, Progress: r.Progress})
}
