package detector

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/prose"
)

// An Index is a catalog that has been read. It is safe for concurrent use.
type Index struct {
	gate         Gate
	input        Input
	index        *index.Index
	whole        *index.Index // if index is only the candidates' neighbourhood
	source       func() nearby.Source
	space        *likelihood.Space
	decisions    []rules.Decision
	staleLabels  []StaleLabel
	stages       facts.Stages
	features     int
	unfollowed   int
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
			counts = cmp.Or(x.whole, x.index).Count()
		},
	)
	return x.report(findings, counts, true)
}

// ActionReport applies the subsumed and undeclared rules alone. With no copy
// rule before it, subsumed also takes a group of copies, once.
func (x *Index) ActionReport() Report {
	pass := x.pass()
	pass.JudgeCopies = true
	findings := pass.Run(func(rule *rules.Definition) bool { return rule.Name == rules.Subsumed || rule.Name == rules.Undeclared })
	return x.report(findings, x.index.Count(), false)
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

// IsTranslation reports whether another skill stands for one in every rule.
func (x *Index) IsTranslation(skill int) bool { return x.index.Skills[skill].IsTranslation }

// Policy is that of the gate that built the index.
func (x *Index) Policy() Policy { return x.gate.Policy }

// Problems lists the files that were read with doubt, or not at all.
func (x *Index) Problems() []corpus.Problem { return slices.Clone(x.problems) }

// Signature returns a skill's actions, sorted, with where each was first seen.
func (x *Index) Signature(nameOrPath string) ([]action.Sighting, error) {
	return ranking.Signature(x.index, nameOrPath)
}

// LargestSignature is the most actions that one skill has.
func (x *Index) LargestSignature() (most int) {
	for i := range x.index.Skills {
		most = max(most, len(x.index.Skills[i].Actions))
	}
	return most
}
