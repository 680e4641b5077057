package detector

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/stored"
)

// ErrRefused is what Judge wraps for a newcomer that is unreadable or past a limit.
var ErrRefused = errors.New("could not be judged")

// Judge returns the findings that one more skill would be part of, under the
// rules that can warn or block, without joining the catalog again. It is for
// many trials: a large group of copies is cut to a few members.
func (x *Index) Judge(ctx context.Context, newcomer corpus.Root) ([]Finding, error) {
	around, err := x.with(ctx, newcomer)
	if err != nil {
		return nil, err
	}
	findings := around.pass().Run(func(rule *rules.Definition) bool { return rule.Level != corpus.Note })
	around.markNew(findings)
	return each(slices.DeleteFunc(findings, func(f finding.Finding) bool { return !f.IsNew() }), exported), nil
}

func (x *Index) with(ctx context.Context, newcomer corpus.Root) (*Index, error) {
	listing, err := x.gate.Stages.Find(ctx, []corpus.Root{newcomer}, corpus.Options{})
	if err != nil {
		return nil, err
	}
	if len(listing.Skills) != 1 {
		return nil, errors.New("a newcomer is one folder with a SKILL.md")
	}
	skill, problems := x.newExtractor().Skill(listing.Skills[0])
	if skill == nil {
		refusal := slices.MinFunc(problems, corpus.Problem.Compare)
		return nil, fmt.Errorf("%s %w: %s", refusal.Path, ErrRefused, refusal.Message)
	}
	return x.around(ctx, x.source(), []index.Entry{{Facts: skill, Files: listing.Skills[0], IsCandidate: true}}, nearby.Quick)
}

// readSource reads the skills again, as records: most runs need none.
func (x *Index) readSource() nearby.Source {
	memory := nearby.NewMemory(x.Skills())
	parallel.Workers(len(x.index.Skills), func() func(int) {
		extractor := x.newExtractor()
		return func(s int) {
			if skill, _ := extractor.Skill(x.index.Skills[s].Files); skill != nil && !x.index.Skills[s].IsCandidate {
				memory.Put(s, nearby.RecordOf(skill))
			}
		}
	})
	return memory.Close()
}

func (x *Index) newExtractor() *facts.Extractor {
	return facts.NewExtractor(x.stages, intern.NewStrings())
}

// around returns the index with only some newcomers and their neighbours in it.
func (x *Index) around(ctx context.Context, source nearby.Source, newcomers []index.Entry, limits nearby.Limits) (*Index, error) {
	small, err := nearby.Around(ctx, nearby.Asking(source, x.gate.Stages.Holders, x.gate.Stages.Load), newcomers, x.index.Config, limits)
	if err != nil {
		return nil, err
	}
	around := *x
	around.index, around.whole = small, x.index
	around.prepare()
	return &around, nil
}

// aroundCandidates judges candidates as a look-up in a stored index would, so that the two cannot disagree.
func (x *Index) aroundCandidates(ctx context.Context, source nearby.Source) (*Index, error) {
	var newcomers []index.Entry
	extractor := x.newExtractor()
	for _, s := range x.index.Candidates() {
		files := x.index.Skills[s].Files
		if skill, _ := extractor.Skill(files); skill != nil {
			newcomers = append(newcomers, index.Entry{Facts: skill, Files: files, IsCandidate: true})
		}
	}
	around, err := x.around(ctx, source, newcomers, nearby.Thorough)
	if err == nil {
		around.index.Prints = x.index.Prints
	}
	return around, err
}

type (
	// A Source is a catalog as a look-up sees it.
	Source = nearby.Source
	// A Key is something that leads to the skills of a Source that hold it.
	Key = nearby.Key
	// A Loaded skill is what a Source holds of it.
	Loaded = index.Entry
)

// IndexChanges is what Store found.
type IndexChanges = stored.Changes

// ErrUnusableIndex is wrapped by the error for a stored index that is missing, damaged or of another version.
var ErrUnusableIndex = stored.ErrUnusable

// Store builds an index of the roots' skills in a file, or reads again only what has changed since.
func (g Gate) Store(ctx context.Context, file string, input Input) (IndexChanges, error) {
	listing, err := g.Stages.Find(ctx, input.Roots, corpus.Options{Exclude: g.Policy.Exclude, FollowLinks: g.Policy.FollowLinks})
	if err != nil {
		return IndexChanges{}, err
	}
	x := &Index{stages: g.factStages(readSkills, namesOf(listing.Skills))}
	return stored.Update(ctx, file, stored.Catalog{Roots: input.Roots, Skills: listing.Skills, NewExtractor: x.newExtractor, Progress: input.Progress})
}

// LookUp is Run for candidates, against a stored index in place of the roots.
func (g Gate) LookUp(ctx context.Context, file string, input Input) (report Report, err error) {
	input.Roots = nil
	x, err := g.read(ctx, input, readSkills)
	if err != nil {
		return Report{}, err
	}
	err = stored.Read(file, g.Policy.Options, func(source nearby.Source) error {
		around, err := x.aroundCandidates(ctx, source)
		if err == nil {
			around.whole = nil
			report = around.Report()
			report.Coverage.Stored = source.Skills()
		}
		return err
	})
	return report, err
}
