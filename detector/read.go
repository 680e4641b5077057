package detector

import (
	"context"
	"hash/maphash"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/internal/parallel"
	"github.com/overlap-lint/overlap/detector/prose"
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

// A catalog is the signals of every file that could be judged. The text is gone.
type catalog struct {
	gate     Gate
	input    Input
	skills   []skill
	texts    []prose.Text // by skill
	prints   []scenario.Print
	features int
	problems []corpus.Problem

	names        []string // of every skill that was found
	words        *intern.Strings
	actions      *intern.Strings
	seed         maphash.Seed // of skill.checksum
	bytesScanned int64
	meter        *join.Meter
}

func (g Gate) read(ctx context.Context, input Input, need depth) (*catalog, error) {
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
	c := &catalog{gate: g, input: input, words: intern.NewStrings(), actions: intern.NewStrings(), seed: maphash.MakeSeed(), meter: &join.Meter{}}
	c.problems = append([]corpus.Problem{}, slices.DeleteFunc(listing.Problems, need.ignores)...)

	var done atomic.Int64
	proceed := func() bool {
		if input.Progress != nil {
			input.Progress(int(done.Add(1)), len(listing.Skills)+len(listing.Features))
		}
		return ctx.Err() == nil
	}
	c.readSkills(listing.Skills, need, proceed)
	c.readFeatures(listing.Features, proceed)
	slices.SortFunc(c.problems, corpus.Problem.Compare)
	return c, ctx.Err()
}

// ignores reports whether a problem is with a kind of file that is not being read.
func (d depth) ignores(problem corpus.Problem) bool {
	return !d.features && strings.HasSuffix(problem.Path, ".feature") || !d.skills && strings.HasSuffix(problem.Path, ".md")
}

func (c *catalog) readSkills(found []corpus.SkillFiles, need depth, proceed func() bool) {
	for _, files := range found {
		c.names = append(c.names, files.Name)
	}
	shared := c.newReading(need, c.names)
	results := make([]readResult, len(found))
	parallel.Workers(len(found), func() func(int) {
		reader := shared.newReader(intern.NewStrings(), intern.NewStrings())
		return func(i int) {
			if proceed() {
				results[i] = reader.read(found[i])
				results[i].skill.isCandidate = found[i].Root < len(c.input.Candidates)
			}
		}
	})

	type renumbering struct{ words, actions func([]uint32) }
	renumberings := map[*skillReader]renumbering{}
	c.skills, c.texts = make([]skill, 0, len(found)), make([]prose.Text, 0, len(found))
	for _, result := range results {
		c.problems = append(c.problems, result.problems...)
		if result.reader == nil {
			continue
		}
		renumber, ok := renumberings[result.reader]
		if !ok {
			renumber = renumbering{c.words.Adopt(result.reader.words), c.actions.Adopt(result.reader.actions)}
			renumberings[result.reader] = renumber
			c.bytesScanned += result.reader.bytesScanned
		}
		renumber.words(result.text.Name)
		renumber.words(result.text.Description)
		renumber.words(result.text.Body)
		renumber.actions(result.skill.actions)
		c.skills, c.texts = append(c.skills, result.skill), append(c.texts, result.text)
	}
}

func (c *catalog) readFeatures(files []corpus.File, proceed func() bool) {
	prints, problems := make([][]scenario.Print, len(files)), make([][]corpus.Problem, len(files))
	parallel.For(len(files), func(i int) {
		if !proceed() {
			return
		}
		var scenarios []corpus.Scenario
		scenarios, problems[i] = c.gate.Stages.ReadFeature(files[i])
		prints[i] = scenario.Fingerprints(scenarios)
	})
	for _, list := range problems {
		if c.problems = append(c.problems, list...); !isRefused(list) {
			c.features++
		}
	}
	c.prints = slices.Concat(prints...)
}

func isRefused(problems []corpus.Problem) bool {
	return slices.ContainsFunc(problems, func(p corpus.Problem) bool { return p.Level == corpus.Error })
}
