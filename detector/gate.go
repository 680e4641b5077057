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
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/handoff"
	"github.com/overlap-lint/overlap/detector/internal/facts"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/load"
	"github.com/overlap-lint/overlap/detector/internal/rules"
	"github.com/overlap-lint/overlap/detector/internal/yamlmap"
	"github.com/overlap-lint/overlap/detector/prose"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// A Gate is a policy together with the stages that apply it. It is a plain value, so a mutant (a
// deliberately broken gate, used to check the self-test) is a copy with one stage replaced, which
// leaves the original untouched.
type Gate struct {
	Policy Policy
	Stages Stages
	// MaxLoadedWhole is the most skills that an index file may hold for LookUp to load all of them.
	// From a larger file, LookUp loads only the skills that resemble a candidate.
	MaxLoadedWhole int
}

// Stages holds a function for each step of a run, from finding the files to deciding whether the run
// passes. Any of them may be called from several goroutines at once.
type Stages struct {
	facts.Reading
	// Likelihood estimates, from a pair's measurements, the probability that its two entries do the
	// same job.
	Likelihood func(Features) float64
	// Verdict decides whether the actions that a pair shares, such as commands, make a finding.
	Verdict func(Tolerance, Pair) Verdict
	// Rules applies the selected rules to an index, and returns the findings, errors first.
	Rules func(*Index, Tolerance, Selection) []Finding
	// Outcome decides whether a run has passed, given its report, from which known and waived
	// findings have already been removed.
	Outcome func(Policy, Report) Outcome
}

// A Memo caches the facts of entries between runs. Its zero value is ready to use.
type Memo = facts.Memo

// New returns the gate for a policy. Ordinary runs, the self-test and the deliberately broken gates
// that check the self-test (mutants) all start from it.
func New(policy Policy) Gate {
	return Gate{
		Policy:         policy,
		MaxLoadedWhole: 2000, // Loading this many is cheap: they are checked in about a second.
		Stages: Stages{
			Reading: facts.Reading{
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
	// Candidates are folders of proposed skills and feature files to compare with the catalog. If
	// there are any, only findings that involve them are reported.
	Candidates []corpus.Root
	// Baselines hold findings that are already known. The report counts those, and does not list them.
	Baselines []Baseline
	// Problems lists the file problems that the caller found while it chose the roots. They are added
	// to the report.
	Problems []corpus.Problem
	// Labels are recorded decisions on whether two entries are duplicates. Their paths must have
	// the same form as the paths in reports.
	Labels []Label
	// Working, if set, is the absolute path, with slashes, of the folder that reported paths start from.
	Working string
	// Exists, if set, reports whether a file exists at a reported path, even if this run does not
	// read it.
	Exists func(path string) bool
	// OnMachine is set if Roots are what an agent has installed. It has the entries of every agent on
	// the machine, so that clean-up advice for one agent cannot break another.
	OnMachine []*corpus.Installation
	// Progress, if set, is told how many files have been read. It is called from several goroutines.
	Progress func(done, total int)
	// Memo, if set, avoids reading an entry again if an earlier run with the same gate has read it.
	Memo *Memo
	// Origin and Waiting are used only by Store. Origin, which records the settings and labels in
	// use, is saved in the index file. Waiting, if set, is called if Store must wait for another
	// process that is writing that file.
	Origin  Origin
	Waiting func()
}

// Run reads a catalog and applies every rule. A file that cannot be read or parsed is listed in
// Report.Problems. An error means an invalid policy, an unreadable root or a cancelled context.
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

// Index is like Open, but skips Gherkin feature files. Use it when only skills, commands and agents
// matter.
func (g Gate) Index(ctx context.Context, input Input) (*Index, error) {
	return g.read(ctx, input, load.Skills)
}

// List finds the entries and feature files under roots, without reading them. It marks those that
// are set aside as not part of the live catalog, such as test data, examples and archives.
func (g Gate) List(ctx context.Context, roots []corpus.Root) (corpus.Listing, error) {
	return g.reader(Input{}, load.Everything).List(ctx, roots, nil)
}

// Snapshot reads earlier, a past state of a catalog, and returns its findings and file problems as
// a baseline, so that a later run reports only what is new. Nobody maintains a snapshot as they do
// a baseline file, so a record in it that matches no finding is not reported as stale.
func (g Gate) Snapshot(ctx context.Context, earlier Input) (Baseline, error) {
	x, err := g.read(ctx, earlier, load.Everything)
	if err != nil {
		return Baseline{}, err
	}
	baseline := known.BaselineOf(x.run(Selection{MostSimilar: snapshotSimilar}))
	baseline.Earlier = known.NewSnapshot(x.read.Pools, x.read.Problems)
	return baseline, nil
}

// A Policy holds the gate's settings: which files it reads, its thresholds, and the level of each
// rule. Start from DefaultPolicy.
type Policy struct {
	index.Settings
	Tolerance
	Allow      []Waiver
	AllowEmpty bool // an input with no skills or scenarios is not an error
}

// Tolerance is the part of a Policy that decides how severe a finding is: thresholds such as
// MaxOverlap, and the level of each rule.
type Tolerance = rules.Tolerance

// Off is the level of a rule that reports nothing.
const Off = rules.Off

// DefaultPolicy is the policy of a catalog with no settings.
func DefaultPolicy() Policy {
	return Policy{
		Settings:  index.Settings{MinShared: 8, MaxSpread: 5, Scope: scenario.CrossNode, DescriptionCut: agent.StandardCut},
		Tolerance: Tolerance{MaxOverlap: 0.75, MinLikelihood: 0.6},
	}
}

// Validate returns an error that names the first invalid setting and its allowed range.
func (p Policy) Validate() error {
	switch {
	case !(p.MaxOverlap > 0 && p.MaxOverlap <= 1):
		return fmt.Errorf("max-overlap must be above 0 and at most 1, not %v", p.MaxOverlap)
	case p.MinShared < action.Floor:
		return fmt.Errorf("min-shared must be %d or more, not %d: a signature with fewer actions is not compared, and so few are shared by chance",
			action.Floor, p.MinShared)
	case !(p.MinLikelihood > 0 && p.MinLikelihood <= 1):
		return fmt.Errorf("min-likelihood must be above 0 and at most 1, not %v", p.MinLikelihood)
	case p.MaxSpread < 0:
		return fmt.Errorf("max-spread must be 0 (no limit) or more, not %d", p.MaxSpread)
	case p.Language != "" && !corpus.IsLanguage(p.Language):
		return fmt.Errorf("language must be one of Gherkin's, such as de or pt-BR, not %q", p.Language)
	case p.Scope != scenario.CrossNode && p.Scope != scenario.All:
		return fmt.Errorf("scope must be %s or %s, not %q", scenario.CrossNode, scenario.All, p.Scope)
	}
	var errs []error
	for _, glob := range slices.Concat(p.Exclude, p.Imported, p.Owners, p.Parallel, p.DistinctTags) {
		if !doublestar.ValidatePattern(glob) {
			errs = append(errs, fmt.Errorf("%q is not a valid glob", glob))
		}
	}
	for _, pattern := range slices.Concat(p.Platform, p.Identity) {
		errs = append(errs, action.CheckPattern(pattern))
	}
	for _, rule := range slices.Sorted(maps.Keys(p.Levels)) {
		errs = append(errs, rules.CheckLevel(rule, p.Levels[rule]))
	}
	for _, waiver := range p.Allow {
		errs = append(errs, waiver.Validate())
	}
	return errors.Join(errs...)
}

const settingsVersion = 1

// ParseSettings parses a settings file. Settings that the file lacks keep their defaults. name is used
// in error messages.
func ParseSettings(name string, data []byte) (Policy, error) {
	policy := DefaultPolicy()
	err := yamlmap.Fields{
		"max-overlap":    yamlmap.Number(&policy.MaxOverlap),
		"min-shared":     yamlmap.Whole(&policy.MinShared),
		"max-spread":     yamlmap.Whole(&policy.MaxSpread),
		"exclude":        yamlmap.List(&policy.Exclude),
		"imported":       yamlmap.List(&policy.Imported),
		"platform":       yamlmap.List(&policy.Platform),
		"identity":       yamlmap.List(&policy.Identity),
		"min-likelihood": yamlmap.Number(&policy.MinLikelihood),
		"owners":         yamlmap.List(&policy.Owners),
		"parallel":       yamlmap.List(&policy.Parallel),
		"distinct-tags":  yamlmap.List(&policy.DistinctTags),
		"language":       yamlmap.Text(&policy.Language),
		"kinds":          yamlmap.Choices(&policy.Kinds, corpus.Kinds(), func(kind corpus.Kind) string { return kind.Name }),
		"levels":         yamlmap.Map(&policy.Levels),
		"allow":          known.Waivers(&policy.Allow),
	}.ReadFile(name, data, settingsVersion, func() error { return policy.Validate() }) //nolint:gocritic // The method value would bind the policy as it is now.
	return policy, err
}

// WithMaxOverlap returns the settings file data with max-overlap set to value, and every other line
// unchanged.
func WithMaxOverlap(name string, data []byte, value float64) ([]byte, error) {
	edited, err := yamlmap.WithValue(data, "max-overlap", strconv.FormatFloat(value, 'f', -1, 64))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if policy, err := ParseSettings(name, edited); err != nil || policy.MaxOverlap != value {
		return nil, fmt.Errorf("cannot edit %s safely; set max-overlap: %v by hand", name, value)
	}
	return edited, nil
}
