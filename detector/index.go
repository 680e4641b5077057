package detector

import (
	"cmp"
	"context"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/load"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/prose"
)

// An Index is a catalog that has been read. It is safe for concurrent use.
type Index struct {
	gate       Gate
	input      Input
	read       load.Catalog
	index      *index.Index // that of read
	space      *likelihood.Space
	resolution Resolution
}

func (g Gate) read(ctx context.Context, input Input, need load.Depth) (*Index, error) {
	if err := g.Policy.Validate(); err != nil {
		return nil, err
	}
	return Index{gate: g, input: input}.over(g.reader(input).Read(ctx, input.Roots, input.Candidates, need))
}

// over returns the index with another catalog in it.
func (x Index) over(read load.Catalog, err error) (*Index, error) {
	if err != nil {
		return nil, err
	}
	x.read, x.index, x.space = read, read.Index, likelihood.NewSpace(read.Index, x.gate.Stages.Likelihood)
	x.resolution = x.gate.Stages.Resolve(&x, x.input.Labels)
	return &x, nil
}

func (x *Index) whole() *index.Index { return cmp.Or(x.read.Whole, x.index) }

// Report applies every rule.
func (x *Index) Report() Report {
	var findings []finding.Finding
	var counts action.Counts
	parallel.Do(
		func() { findings = x.pass().Run(everyRule) },
		x.space.Prepare, // The last rules need it, and the first do not.
		func() { counts = x.whole().Count() },
	)
	return x.report(findings, counts, true)
}

// ActionReport applies the subsumed and undeclared rules alone. With no copy
// rule beside them, they also take each set of copies, once.
func (x *Index) ActionReport() Report {
	findings := x.pass().Run(func(rule *rules.Definition) bool { return rule.Name == rules.Subsumed || rule.Name == rules.Undeclared })
	return x.report(findings, x.index.Count(), false)
}

// Involves reports whether a finding names the skill at a path, or a copy or mirror that stands for it.
func (x *Index) Involves(f Finding, path string) bool { return x.index.AnyTwin(path, f.Has) }

// Skills lists the skills that could be judged, by path. Their positions here are the numbers in a Pair.
func (x *Index) Skills() []corpus.Entry { return x.index.Files() }

// HandOffs returns the names, in lower case, of the other skills that one names.
func (x *Index) HandOffs(skill int) []string { return slices.Clone(x.index.Entries[skill].HandOffs) }

// IsCompared reports whether a skill's body is long enough to be a copy of another.
func (x *Index) IsCompared(skill int) bool { return len(x.index.Texts[skill].Body) >= prose.MinWords }

// IsTranslation reports whether another skill stands for one in every rule.
func (x *Index) IsTranslation(skill int) bool { return x.index.Entries[skill].IsTranslation }

// Policy is that of the gate that built the index.
func (x *Index) Policy() Policy { return x.gate.Policy }

// Problems lists the files that were read with doubt, or not at all.
func (x *Index) Problems() []corpus.Problem { return slices.Clone(x.read.Problems) }

// Signature returns a skill's actions, sorted, with where each was first seen.
func (x *Index) Signature(nameOrPath string) ([]action.Sighting, error) {
	return ranking.Signature(x.index, nameOrPath)
}

// LargestSignature is the most actions that one skill has.
func (x *Index) LargestSignature() int { return x.index.LargestSignature() }
