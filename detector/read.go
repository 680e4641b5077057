package detector

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// A depth is how much of a catalog a command needs read.
type depth struct {
	skills   bool // their words
	handOffs bool
	actions  bool // and bundles
	features bool
}

var (
	readEverything = depth{skills: true, handOffs: true, actions: true, features: true}
	readSkills     = depth{skills: true, handOffs: true, actions: true}
)

func (g Gate) read(ctx context.Context, input Input, need depth) (*Index, error) {
	if err := g.Policy.Validate(); err != nil {
		return nil, err
	}
	// Candidates come first, so that one inside the catalog is still a candidate.
	listing, err := g.Stages.Find(ctx, slices.Concat(input.Candidates, input.Roots), g.Policy.Options)
	if err != nil {
		return nil, err
	}
	if !need.skills {
		listing.Skills = nil
	}
	if !need.features {
		listing.Features = nil
	}
	g.Stages = g.Stages.withDefaults()
	x := &Index{gate: g, input: input, unfollowed: listing.Unfollowed, problems: append([]corpus.Problem{}, slices.DeleteFunc(listing.Problems, need.ignores)...)}

	var done atomic.Int64
	proceed := func() bool {
		if input.Progress != nil {
			input.Progress(int(done.Add(1)), len(listing.Skills)+len(listing.Features))
		}
		return ctx.Err() == nil
	}
	x.readSkills(listing.Skills, need, proceed)
	x.readFeatures(listing.Features, proceed)
	x.prepare()
	x.source = sync.OnceValue(x.readSource)
	if len(input.Candidates) > 0 {
		// What is wrong with other people's files is no candidate's fault.
		x.problems = slices.DeleteFunc(x.problems, func(p corpus.Problem) bool { return !reaches(input.Candidates, p.Path, corpus.Options{}) })
	}
	slices.SortFunc(x.problems, corpus.Problem.Compare)
	return x, ctx.Err()
}

func (x *Index) prepare() {
	x.space = likelihood.NewSpace(x.index, x.gate.Stages.Likelihood)
	resolution := x.gate.Stages.Resolve(x, x.input.Labels)
	x.decisions, x.staleLabels = resolution.Decisions, resolution.Stale
}

func (x *Index) resolve(labels []Label) Resolution { return known.Resolve(x.index, labels, x.isInView) }

// isInView reports whether a file or folder would have been judged if it were there.
func (x *Index) isInView(name string) bool {
	return len(x.input.Candidates) == 0 && reaches(x.input.Roots, name, x.gate.Policy.Options)
}

func reaches(roots []corpus.Root, name string, options corpus.Options) bool {
	return slices.ContainsFunc(roots, func(root corpus.Root) bool { return root.Reaches(name, options) })
}

func namesOf(skills []corpus.SkillFiles) []string {
	return each(skills, func(files corpus.SkillFiles) string { return files.Name })
}

// ignores reports whether a problem is with a kind of file that is not being read.
func (d depth) ignores(problem corpus.Problem) bool {
	isFeature := strings.HasSuffix(strings.TrimSuffix(problem.Path, ".md"), ".feature")
	return isFeature && !d.features || !isFeature && !d.skills && strings.HasSuffix(problem.Path, ".md")
}

func (x *Index) readSkills(found []corpus.SkillFiles, need depth, proceed func() bool) {
	config := x.gate.indexConfig()
	config.Names = namesOf(found)
	x.stages = x.gate.factStages(need, config.Names)
	problems := make([][]corpus.Problem, len(found))
	var scanned atomic.Int64
	x.index = index.Build(config, len(found), func(words *intern.Strings) func(int) index.Entry {
		extractor := facts.NewExtractor(x.stages, words)
		return func(i int) index.Entry {
			entry := index.Entry{Files: found[i], IsCandidate: found[i].Root < len(x.input.Candidates)}
			if before := extractor.BytesScanned; proceed() {
				entry.Facts, problems[i] = extractor.InTable(found[i])
				scanned.Add(extractor.BytesScanned - before)
			}
			return entry
		}
	})
	x.problems, x.bytesScanned = append(x.problems, slices.Concat(problems...)...), scanned.Load()
}

func (x *Index) readFeatures(files []corpus.File, proceed func() bool) {
	prints, problems := make([][]scenario.Print, len(files)), make([][]corpus.Problem, len(files))
	parallel.For(len(files), func(i int) {
		if !proceed() {
			return
		}
		var scenarios []corpus.Scenario
		scenarios, problems[i] = x.gate.Stages.ReadFeature(files[i])
		prints[i] = scenario.Fingerprints(scenarios)
		isCandidate := reaches(x.input.Candidates, files[i].Path, corpus.Options{})
		for j := range prints[i] {
			prints[i][j].IsCandidate = isCandidate
		}
		scenario.SetApart(prints[i], x.gate.Policy.DistinctTags)
		problems[i] = append(problems[i], scenario.LimitRuns(prints[i])...)
	})
	for _, list := range problems {
		x.problems = append(x.problems, list...)
		if !facts.IsRefused(list) {
			x.features++
		}
	}
	x.index.Prints = slices.Concat(prints...)
}
