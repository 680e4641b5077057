// Package detector is the gate: it reads a catalog of skills and features, and reports what is
// written twice.
//
// Start with New and a Policy, then call Gate.Run for a Report, or Gate.Open for an Index that can
// also answer questions about pairs. Data flows one way: files are found and read (package corpus),
// reduced to facts, indexed, and then the rules are applied to the index. Finally, baselines,
// waivers and labels decide which findings are shown.
package detector

import (
	"context"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/handoff"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/load"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/stage"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A Gate is a policy together with the stages that apply it. It is a plain value: a mutant is a
// copy with one stage wrapped, which leaves the original untouched.
type Gate struct {
	Policy Policy
	Stages Stages
	// MaxLoadedWhole is the number of skills up to which a stored index is read whole, instead of searched for neighbours.
	MaxLoadedWhole int
}

// Stages are the steps of a run, in order. Any of them may be called from several goroutines at once.
type Stages struct {
	stage.Reading
	// Likelihood estimates whether a pair is for one job.
	Likelihood func(Features) float64
	// Verdict judges a pair by its actions.
	Verdict func(Tolerance, Pair) Verdict
	// Rules applies some rules to an index, and returns their findings with the errors first.
	Rules func(*Index, Tolerance, Selection) []Finding
	// Outcome says whether the findings that are left in a report pass.
	Outcome func(Policy, Report) Outcome
}

// A Memo caches the facts of entries between runs. Its zero value is ready to use.
type Memo = facts.Memo

// New returns the gate for a policy. The real run, the self-test and every mutant start here.
func New(policy Policy) Gate {
	return Gate{
		Policy:         policy,
		MaxLoadedWhole: 2000, // That many are judged in about a second.
		Stages: Stages{
			Reading: stage.Reading{
				Find:        corpus.Find,
				ReadFeature: corpus.ReadFeature,
				ReadEntry:   corpus.ReadEntry,
				Parse:       corpus.Parse,
				Mentions:    (*handoff.Names).Find,
				Actions:     action.Read,
				Sift:        action.Patterns.Sift,
				Copies:      (*prose.Shingles).Copies,
			},
			Likelihood: likelihood.Of,
			Verdict:    rules.Judge,
			Rules:      (*Index).apply,
			Outcome:    outcomeOf,
		},
	}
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
	// Labels are decisions about pairs. Their paths must be spelt as reports spell them.
	Labels []Label
	// Exists, if set, reports whether a file exists at a reported path, even if this run does not
	// read it.
	Exists func(path string) bool
	// Progress, if set, is told how many files have been read. It is called from several goroutines.
	Progress func(done, total int)
	// Memo, if set, avoids reading an entry again if an earlier run with the same gate has read it.
	Memo *Memo
	// Origin is saved in the index that Store writes. Waiting, if set, is called if another process
	// is writing that file.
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

// Open reads and indexes a catalog. Calling Report on the result is the same as calling Run.
func (g Gate) Open(ctx context.Context, input Input) (*Index, error) {
	return g.read(ctx, input, load.Everything)
}

// Index is like Open, but skips feature files. Use it for questions about entries.
func (g Gate) Index(ctx context.Context, input Input) (*Index, error) {
	return g.read(ctx, input, load.Skills)
}

// List finds the entries and feature files under roots, and marks those that are set aside. It reads none.
func (g Gate) List(ctx context.Context, roots []corpus.Root) (corpus.Listing, error) {
	return g.reader(Input{}, load.Everything).List(ctx, roots, nil)
}

// Snapshot returns the findings and file problems of an earlier state of a catalog, as a baseline.
// Unlike a baseline file, a snapshot is not maintained by anyone, so its unmatched records are not
// reported as stale.
func (g Gate) Snapshot(ctx context.Context, earlier Input) (Baseline, error) {
	x, err := g.read(ctx, earlier, load.Everything)
	if err != nil {
		return Baseline{}, err
	}
	baseline := known.BaselineOf(x.run(Selection{MostSimilar: snapshotSimilar}))
	baseline.Earlier = known.NewSnapshot(x.read.Pools, x.read.Problems)
	return baseline, nil
}
