package detector

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/prose"
)

// An Index is a catalog that has been read. It is safe for concurrent use.
type Index struct {
	gate         Gate
	input        Input
	index        *index.Index
	space        *likelihood.Space
	decisions    []rules.Decision
	staleLabels  []StaleLabel
	stages       facts.Stages
	features     int
	problems     []corpus.Problem
	bytesScanned int64
}

// Report applies every rule.
func (x *Index) Report() Report {
	var findings []finding.Finding
	var counts action.Counts
	parallel.Do(
		func() { findings = x.pass().Run(everyRule) },
		func() {
			// The last rules need these, and the first do not.
			x.space.Prepare()
			x.index.Moves()
			x.index.Space()
			counts = x.index.Count()
		},
	)
	return x.report(findings, counts)
}

// ActionReport applies the subsumed and undeclared rules alone. With no copy
// rule before it, subsumed also takes a group of copies, once.
func (x *Index) ActionReport() Report {
	pass := x.pass()
	pass.JudgeCopies = true
	findings := pass.Run(func(rule *rules.Definition) bool { return rule.Name == rules.Subsumed || rule.Name == rules.Undeclared })
	return x.report(findings, x.index.Count())
}

// ErrRefused is what Judge wraps for a newcomer that is unreadable or past a limit.
var ErrRefused = errors.New("could not be judged")

// Judge returns the findings that one more skill would be part of, under the
// rules that can warn or block, as Input.Candidates would, but without reading
// or joining the catalog again. It cannot know of hand-offs to a name that the
// catalog did not have.
func (x *Index) Judge(ctx context.Context, newcomer corpus.Root) ([]Finding, error) {
	listing, err := x.gate.Stages.Find(ctx, []corpus.Root{newcomer}, corpus.Options{})
	if err != nil {
		return nil, err
	}
	if len(listing.Skills) != 1 {
		return nil, errors.New("a newcomer is one folder with a SKILL.md")
	}
	skill, problems := facts.NewExtractor(x.stages, intern.NewStrings()).Skill(listing.Skills[0])
	if skill == nil {
		refusal := slices.MinFunc(problems, corpus.Problem.Compare)
		return nil, fmt.Errorf("%s %w: %s", refusal.Path, ErrRefused, refusal.Message)
	}
	around := &Index{gate: x.gate, index: x.index.Around(index.Entry{Facts: skill, Files: listing.Skills[0], IsCandidate: true})}
	around.space = likelihood.NewSpace(around.index, x.gate.Stages.Likelihood)
	findings := around.pass().Run(func(rule *rules.Definition) bool { return rule.Level != corpus.Note })
	return each(slices.DeleteFunc(findings, func(f finding.Finding) bool { return !f.IsNew() }), exported), nil
}

// Involves reports whether a finding names the skill at a path, or a copy or mirror that stands for it.
func (x *Index) Involves(f Finding, path string) bool {
	s, found := x.index.At(path)
	g := x.index.Grouping()
	return found && slices.ContainsFunc(g.Groups[g.GroupOf[s]], func(twin int) bool { return f.internal().Has(x.index.Skills[twin].Path) })
}

// Skills lists the skills that could be judged, by path. Their positions here are the numbers in a Pair.
func (x *Index) Skills() []corpus.SkillFiles {
	files := make([]corpus.SkillFiles, len(x.index.Skills))
	for i := range files {
		files[i] = x.index.Skills[i].Files
	}
	return files
}

// HandOffs returns the names, in lower case, of the other skills that one names.
func (x *Index) HandOffs(skill int) []string { return slices.Clone(x.index.Skills[skill].HandOffs) }

// IsCompared reports whether a skill's body is long enough to be a copy of another.
func (x *Index) IsCompared(skill int) bool { return len(x.index.Texts[skill].Body) >= prose.MinWords }

// Policy is that of the gate that built the index.
func (x *Index) Policy() Policy { return x.gate.Policy }

// Problems lists the files that were read with doubt, or not at all.
func (x *Index) Problems() []corpus.Problem { return slices.Clone(x.problems) }

// Signature returns a skill's actions, sorted, with where each was first seen.
func (x *Index) Signature(nameOrPath string) ([]action.Sighting, error) {
	return ranking.Signature(x.index, nameOrPath)
}
