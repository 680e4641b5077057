// Package load reads a listing into an index: all of a catalog, or a newcomer with its neighbours.
package load

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/handoff"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// A Depth is how much of a catalog a command needs read.
type Depth struct {
	Skills   bool // their words
	HandOffs bool
	Actions  bool // and bundles
	Features bool
}

// The usual depths.
var (
	Everything = Depth{Skills: true, HandOffs: true, Actions: true, Features: true}
	Skills     = Depth{Skills: true, HandOffs: true, Actions: true}
)

// ignores reports whether a problem is with a kind of file that is not being read.
func (d Depth) ignores(problem corpus.Problem) bool {
	isFeature := strings.HasSuffix(strings.TrimSuffix(problem.Path, ".md"), ".feature")
	return isFeature && !d.Features || !isFeature && !d.Skills && strings.HasSuffix(problem.Path, ".md")
}

// A Reader is the gate's stages for reading, bound to its settings.
type Reader struct {
	Config       index.Config
	Find         func(context.Context, []corpus.Root, corpus.Options) (corpus.Listing, error)
	Skill        facts.Stages // but for Mentions
	Mentions     func(*handoff.Names, string) []handoff.Mention
	Feature      func(corpus.File) ([]corpus.Scenario, []corpus.Problem)
	Holders      func(nearby.Source, nearby.Key, int) []nearby.ID
	Load         func(nearby.Source, nearby.ID) (index.Loaded, error)
	Options      corpus.Options
	DistinctTags []string
	Progress     func(done, total int) // may be nil
}

// A Catalog is what has been read.
type Catalog struct {
	Index        *index.Index
	Whole        *index.Index // if Index is only the candidates' neighbourhood
	Problems     []corpus.Problem
	Features     int
	Unfollowed   int
	BytesScanned int64

	reader Reader
	source func() nearby.Source
}

// Reaches reports whether a path is below one of some roots, and not excluded.
func Reaches(roots []corpus.Root, name string, options corpus.Options) bool {
	return slices.ContainsFunc(roots, func(root corpus.Root) bool { return root.Reaches(name, options) })
}

// Read lists and reads the candidates and the roots.
func (r Reader) Read(ctx context.Context, roots, candidates []corpus.Root, need Depth) (Catalog, error) {
	// Candidates come first, so that one inside the catalog is still a candidate.
	listing, err := r.Find(ctx, slices.Concat(candidates, roots), r.Options)
	if err != nil {
		return Catalog{}, err
	}
	if !need.Skills {
		listing.Entries = nil
	}
	if !need.Features {
		listing.Features = nil
	}
	c := Catalog{reader: r.boundTo(listing.Entries, need), Unfollowed: listing.Unfollowed, Problems: append([]corpus.Problem{}, slices.DeleteFunc(listing.Problems, need.ignores)...)}
	var done atomic.Int64
	proceed := func() bool {
		if r.Progress != nil {
			r.Progress(int(done.Add(1)), len(listing.Entries)+len(listing.Features))
		}
		return ctx.Err() == nil
	}
	c.readSkills(listing.Entries, len(candidates), proceed)
	c.readFeatures(listing.Features, candidates, proceed)
	c.source = sync.OnceValue(c.readSource)
	if len(candidates) > 0 {
		// What is wrong with other people's files is no candidate's fault.
		c.Problems = slices.DeleteFunc(c.Problems, func(p corpus.Problem) bool { return !Reaches(candidates, p.Path, corpus.Options{}) })
	}
	slices.SortFunc(c.Problems, corpus.Problem.Compare)
	return c, ctx.Err()
}

// boundTo returns a reader that knows the skills' names, and does no more than is needed.
func (r Reader) boundTo(skills []corpus.Entry, need Depth) Reader {
	r.Config.Names = make([]string, len(skills))
	for i := range skills {
		r.Config.Names[i] = skills[i].Name
	}
	if need.HandOffs {
		wanted := handoff.AnyName(r.Config.Names)
		r.Skill.Mentions = func(text string) []handoff.Mention { return r.Mentions(wanted, text) }
	}
	if !need.Actions {
		r.Skill.Actions = nil
	}
	return r
}

func (c *Catalog) readSkills(found []corpus.Entry, candidateRoots int, proceed func() bool) {
	problems := make([][]corpus.Problem, len(found))
	var scanned atomic.Int64
	c.Index = index.Build(c.reader.Config, len(found), func(words *intern.Strings) func(int) index.Loaded {
		extractor := facts.NewExtractor(c.reader.Skill, words)
		return func(i int) index.Loaded {
			entry := index.Loaded{Files: found[i], IsCandidate: found[i].Root < candidateRoots}
			if before := extractor.BytesScanned; proceed() {
				entry.Facts, problems[i] = extractor.InTable(found[i])
				scanned.Add(extractor.BytesScanned - before)
			}
			return entry
		}
	})
	c.Problems, c.BytesScanned = append(c.Problems, slices.Concat(problems...)...), scanned.Load()
}

func (c *Catalog) readFeatures(files []corpus.File, candidates []corpus.Root, proceed func() bool) {
	prints, problems := make([][]scenario.Print, len(files)), make([][]corpus.Problem, len(files))
	parallel.For(len(files), func(i int) {
		if !proceed() {
			return
		}
		var scenarios []corpus.Scenario
		scenarios, problems[i] = c.reader.Feature(files[i])
		prints[i] = scenario.Fingerprints(scenarios)
		isCandidate := Reaches(candidates, files[i].Path, corpus.Options{})
		for j := range prints[i] {
			prints[i][j].IsCandidate = isCandidate
		}
		scenario.SetApart(prints[i], c.reader.DistinctTags)
		problems[i] = append(problems[i], scenario.LimitRuns(prints[i])...)
	})
	for _, list := range problems {
		c.Problems = append(c.Problems, list...)
		if !facts.IsRefused(list) {
			c.Features++
		}
	}
	c.Index.Prints = slices.Concat(prints...)
}
