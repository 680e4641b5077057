// Package detector is the gate: it reads a catalog of skills and features, and
// reports what is written twice.
//
// Data flows forward once: read, parse, extract facts, index, apply the rules.
package detector

import (
	"context"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/handoff"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/load"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
	"github.com/overlap-lint/overlap/detector/internal/route"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/prose"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// A Gate is a policy, and the stages that apply it. It is a plain value: a
// copy with one stage wrapped is a mutant, and the original is untouched.
type Gate struct {
	Policy Policy
	Stages Stages
}

// Stages are the steps of a run. Any of them may be called from several goroutines at once.
type Stages struct {
	// Reading.
	Find        func(context.Context, []corpus.Root, corpus.Options) (corpus.Listing, error)
	Decode      corpus.Decoder
	ReadEntry   func(corpus.Entry, corpus.Decoder) (corpus.Source, []corpus.Problem)
	ReadFeature func(corpus.File) ([]corpus.Scenario, []corpus.Problem)
	Extract     func(*Extractor, corpus.Entry) (*Facts, []corpus.Problem) // calls the other stages for one entry
	Parse       func(document corpus.Document, refused corpus.Level) (corpus.Content, []corpus.Problem)

	// Actions and hand-offs.
	Actions     func([]corpus.Content) ([]action.Sighting, []corpus.Problem)
	Platform    func(Policy) action.Patterns
	Mentions    func(names *handoff.Names, text string, into []handoff.Mention) []handoff.Mention
	Clearing    func(text string, mentions []handoff.Mention, isFenced func(offset int) bool) (handOffs, superseded []handoff.Mention)
	Distinctive func(policy Policy, spread int, isIdentity bool) bool
	Suspects    func(table *action.Table, visit func(action.Block))
	Classify    func(overlap action.Overlap, minShared int) action.Class
	Count       func(table *action.Table, judged int64, minShared int) action.Counts

	// Prose.
	Copies   func(shingles *prose.Shingles, percent int) []prose.Link
	Groups   func(skills int, links []prose.Link) [][]int // copies and mirrors, which count as one
	Trees    func(namesakes [][]string) []TreePair        // which folders mirror each other
	Families func(groups [][]int, linked [][]int) [][]int // which sets of linked groups are families
	Passages func(shingles *prose.Shingles, setOf []int, pick func(prose.Passage) prose.Passage) []prose.Passage
	Weigh    func(Weighting, prose.Catalog) prose.Space
	Cosines  func(space prose.Space, threshold float64) []prose.Match
	Nearest  func(space prose.Space, threshold float64, wanted func(a, b int) bool) []prose.Match

	// PlainName is equal for names that count as one.
	PlainName func(string) string

	// Close pairs.
	Likelihood    func(Features) float64
	IsFork        func(ClosePair) bool
	IsSameTrigger func(ClosePair) bool
	IsSameJob     func(Policy, ClosePair) bool

	// What an agent picks by.
	Seen     func(description string, cut int) string
	Triggers func(description string) []string
	Clauses  func(description string) (serves, declines string)

	// Catalog is given the one that newcomers are about to be looked up in.
	Catalog    func(Catalog) Catalog
	Neighbours nearby.Limits

	// Scenarios.
	Scenarios func([]scenario.Print, scenario.Scope) []scenario.Group
	Covers    func([]scenario.Print, scenario.Types) []scenario.Cover
	Repeats   func([]scenario.Print, scenario.Types) []scenario.Repeat
	Outlines  func([]scenario.Print) []scenario.Outline

	// Judging.
	Verdict func(Policy, Pair) Verdict
	LevelOf func(Policy, Rule) corpus.Level
	Resolve func(*Index, []Label) Resolution
	Waives  func(Waiver, Finding) bool
	Knows   func(record Record, finding Finding, presence func(path string) Presence) bool
	Outcome func(Policy, Report) Outcome
}

type (
	// An Extractor turns entries into facts.
	Extractor = facts.Extractor
	// Facts are what one entry holds, as plain data.
	Facts = facts.Facts
	// A Memo keeps facts from one run to the next. Its zero value is ready to use.
	Memo = facts.Memo
	// A TreePair is two folders that mirror each other.
	TreePair = index.TreePair
)

// New returns the gate for a policy. The real run, the self-test and every mutant start here.
func New(policy Policy) Gate {
	return Gate{Policy: policy, Stages: Stages{
		Find:        corpus.Find,
		Decode:      corpus.Decode,
		ReadEntry:   corpus.ReadEntryBy,
		Neighbours:  nearby.Thorough,
		ReadFeature: corpus.ReadFeature,
		Extract:     (*Extractor).Extract,
		Parse:       corpus.Parse,
		Actions:     action.Read,
		Platform:    func(policy Policy) action.Patterns { return action.Platform().With(policy.Platform) },
		Mentions:    (*handoff.Names).Find,
		Clearing:    handoff.Clearing,
		Trees:       index.TreesOf,
		Distinctive: isDistinctive,
		Suspects:    (*action.Table).Suspects,
		Classify:    action.Classify,
		Count:       (*action.Table).Count,
		Copies:      (*prose.Shingles).Copies,
		Groups:      index.GroupLinked,
		Families:    index.FamiliesOf,
		Passages:    (*prose.Shingles).Passages,
		Weigh:       weigh,
		Cosines:     prose.Space.Above,
		Nearest:     prose.Space.Nearest,
		Scenarios:   scenario.Groups,
		Verdict:     verdict,
		Waives:      Waiver.Covers,
		Knows:       Record.Covers,
		Outcome:     outcomeOf,

		PlainName:     index.PlainName,
		Likelihood:    likelihood.Of,
		IsFork:        rules.IsFork,
		IsSameTrigger: rules.IsSameTrigger,
		IsSameJob:     isSameJob,
		Catalog:       func(catalog Catalog) Catalog { return catalog },
		Seen:          route.Seen,
		Triggers:      route.Triggers,
		Clauses:       route.Clauses,
		Covers:        scenario.Covers,
		Repeats:       scenario.Repeats,
		Outlines:      scenario.Outlines,
		LevelOf:       Policy.LevelOf,
		Resolve:       (*Index).resolve,
	}}
}

// Input is what a run reads.
type Input struct {
	Roots []corpus.Root
	// Candidates are more skills and features to read. If there are any, only findings that involve them are reported.
	Candidates []corpus.Root
	// Baselines hold findings that are counted instead of reported.
	Baselines []Baseline
	// Problems are those that were met while the roots were chosen.
	Problems []corpus.Problem
	// Labels are decisions about pairs, by the folders that the report would give.
	Labels []Label
	// Exists, if set, says whether there is a file at a reported path, be it read or not.
	Exists func(path string) bool
	// Progress, if set, is told how many files have been read. It is called from several goroutines.
	Progress func(done, total int)
	// Memo, if set, spares reading an entry again that an earlier run with the same gate has read.
	Memo *Memo
	// Origin is kept in the index that Store writes. Waiting, if set, is told when another writer has that file.
	Origin  Origin
	Waiting func()
}

// Run applies every rule. Bad files are problems in the report; an error means
// a bad policy, an unreadable root or a cancelled context.
func (g Gate) Run(ctx context.Context, input Input) (Report, error) {
	x, err := g.Open(ctx, input)
	if err != nil {
		return Report{}, err
	}
	return x.Report(), ctx.Err()
}

// Open reads all that Run does. The index's Report is Run's.
func (g Gate) Open(ctx context.Context, input Input) (*Index, error) {
	return g.read(ctx, input, load.Everything)
}

// Index reads the skills, and no features, for questions about them.
func (g Gate) Index(ctx context.Context, input Input) (*Index, error) {
	return g.read(ctx, input, load.Skills)
}

// Snapshot returns the findings of an earlier state of a catalog. Nobody keeps
// it up, so an entry that matches nothing is not stale. It also knows that
// state's problems with files.
func (g Gate) Snapshot(ctx context.Context, earlier Input) (Baseline, error) {
	x, err := g.read(ctx, earlier, load.Everything)
	if err != nil {
		return Baseline{}, err
	}
	baseline := known.BaselineOf(x.run(everyRule, snapshotSimilar))
	baseline.Earlier = known.NewSnapshot(x.read.Arenas, x.read.Problems)
	return baseline, nil
}
