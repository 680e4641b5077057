package detector

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/known"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/load"
	"github.com/overlap-lint/overlap/detector/internal/nearby"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// An Index is a catalog that has been read and analysed, and can now be asked for reports and about
// pairs. It is safe for concurrent use.
type Index struct {
	gate  Gate
	input Input
	read  load.Loaded

	// pools has each set of entries that are compared with each other. pools[0] has only the skills
	// and the scenarios, and the field skills is a shorthand for it.
	pools  []rules.Pool
	skills rules.Pool
	// labels says which of the input's labels apply, which are stale, and which have been acted on.
	labels known.Resolution

	// catalog returns the skills in a form that can be searched for those most like a new skill, as
	// Index.Judge does. It is built on first use.
	catalog func() nearby.Catalog
}

func (g Gate) reader(input Input, need load.Depth) load.Reader {
	return load.Reader{
		Config: index.Config{Settings: g.Policy.Settings, Stages: g.Stages.Reading},
		Need:   need, Memo: input.Memo, Progress: input.Progress,
	}
}

func (g Gate) read(ctx context.Context, input Input, need load.Depth) (*Index, error) {
	if err := g.Policy.Validate(); err != nil {
		return nil, err
	}
	read, err := g.reader(input, need).Read(ctx, input.Roots, input.Candidates)
	if err != nil {
		return nil, err
	}
	read.Problems = append(read.Problems, input.Problems...)
	slices.SortStableFunc(read.Problems, corpus.Problem.Compare)
	return g.indexOf(input, read), nil
}

func (g Gate) indexOf(input Input, read load.Loaded) *Index {
	x := &Index{gate: g, input: input, read: read}
	x.labels = known.Resolve(read.Pools, input.Labels, x.isGone)
	for i, pool := range read.Pools {
		x.pools = append(x.pools, rules.Pool{Index: pool, Space: likelihood.NewSpace(pool, g.Stages.Likelihood), Decisions: x.labels.Decisions[i]})
	}
	x.skills = x.pools[0]
	x.catalog = sync.OnceValue(func() nearby.Catalog { return nearby.InMemory(x.Skills(), g.reader(Input{}, load.Skills).NewKeyReader) })
	return x
}

// A Selection says which rules to apply, so that a command computes only the findings it needs.
type Selection struct {
	// HasRule reports whether a rule is applied. If it is nil, all are.
	HasRule func(*Definition) bool
	// MostSimilar is the most findings that the "similar" rule may report for each skill.
	MostSimilar int
}

// run applies the rules that selection chooses, with the thresholds in the gate's Policy.
func (x *Index) run(selection Selection) []Finding {
	return x.gate.Stages.Rules(x, x.gate.Policy.Tolerance, selection)
}

// apply runs the selected rules on every pool (a set of entries that are compared with each other),
// and returns the findings with the errors first.
func (x *Index) apply(tolerance Tolerance, selection Selection) []Finding {
	settings := rules.Settings{Tolerance: tolerance, Verdict: x.gate.Stages.Verdict, MostSimilar: selection.MostSimilar}
	found := parallel.Map(x.pools, func(pool rules.Pool) []Finding { return rules.NewPass(pool, settings).Run(selection.HasRule) })
	findings := append(found[0], slices.Concat(found[1:]...)...) //nolint:gocritic // The first is by far the longest, so it is not copied.
	rules.Sort(findings)
	return findings
}

// pass returns a rules.Pass, which applies the rules to the entries of pool under the gate's
// policy. Callers use it to ask about single pairs.
func (x *Index) pass(pool rules.Pool) *rules.Pass {
	return rules.NewPass(pool, rules.Settings{Tolerance: x.gate.Policy.Tolerance, Verdict: x.gate.Stages.Verdict})
}

// Report applies every rule.
func (x *Index) Report() Report {
	var findings []Finding
	var counts action.Counts
	parallel.Do(
		func() { findings = x.run(Selection{MostSimilar: rules.Nearest}) },
		x.skills.Space.Prepare, // Meanwhile, precompute the data for the search for similar pairs.
		func() { counts = x.skills.Count() },
	)
	return x.report(findings, counts, true)
}

// ActionReport applies only the two rules that compare the skills' actions, "subsumed" and
// "undeclared". Copied skills have the same actions, and the "copy" rule is not run, so each set of
// copies is also reported here, once.
func (x *Index) ActionReport() Report {
	byActions := func(rule *Definition) bool { return rule.Name == Subsumed || rule.Name == Undeclared }
	return x.report(x.run(Selection{HasRule: byActions}), x.skills.Count(), false)
}

// locate finds entries by name or path. It returns the first pool (a set of entries that are
// compared with each other) that contains all of them, and their positions in pool.Entries.
func (x *Index) locate(namesOrPaths ...string) (pool rules.Pool, entries []int, err error) {
	paths := lists.Map(namesOrPaths, func(given string) string {
		main, errFind := index.Find(x.read.Pools, given)
		err = errors.Join(err, errFind)
		return main
	})
	if err != nil {
		return pool, nil, err
	} else if len(paths) == 2 && paths[0] == paths[1] {
		return pool, nil, fmt.Errorf("%s and %s are one skill", namesOrPaths[0], namesOrPaths[1])
	}
	for _, pool := range x.pools {
		if entries := pool.AllAt(paths); len(entries) == len(paths) {
			return pool, entries, nil
		}
	}
	return pool, nil, fmt.Errorf("%s are of kinds that never compete for a request, so they are not compared", strings.Join(paths, " and "))
}

// Has reports whether the entries left and right, each given by name or path, are both in the index
// and are of kinds that are compared with each other.
func (x *Index) Has(left, right string) bool {
	_, _, err := x.locate(left, right)
	return err == nil
}

// Entry finds an entry by name or path. isCompared reports whether it is checked for copied text,
// which a very short entry, a translation or one that only points to another is not.
func (x *Index) Entry(nameOrPath string) (entry corpus.Entry, isCompared bool, err error) {
	pool, at, err := x.locate(nameOrPath)
	if err != nil {
		return entry, false, err
	}
	return pool.Entries[at[0]].Files, pool.IsCompared(at[0]), nil
}

// Twins returns path, the main file of a skill, followed by those of its copies and mirrors
// (deliberate copies). A finding about one of them stands for all.
func (x *Index) Twins(path string) []string { return x.skills.Twins(path) }

// Skills returns the skills that were read successfully, sorted by path. Pair.A and Pair.B are
// positions in this list.
func (x *Index) Skills() []corpus.Entry {
	return lists.Map(x.skills.Entries, func(e index.Entry) corpus.Entry { return e.Files })
}

// IsEmpty reports whether the index has no skill, command or other entry.
func (x *Index) IsEmpty() bool { return len(x.skills.Entries) == 0 && len(x.pools) == 1 }

// HandOffs returns the lower-case names of the other skills that the given skill mentions. skill is
// a position in the result of Skills.
func (x *Index) HandOffs(skill int) []string { return slices.Clone(x.skills.Entries[skill].HandOffs) }

// IsCompared reports whether a skill's body is long enough to be checked for copied text. skill is
// a position in the result of Skills.
func (x *Index) IsCompared(skill int) bool { return x.skills.IsCompared(skill) }

// Policy returns the policy of the gate that built the index.
func (x *Index) Policy() Policy { return x.gate.Policy }

// Problems lists the files that could not be read, or were read only in part.
func (x *Index) Problems() []corpus.Problem { return slices.Clone(x.read.Problems) }

// LargestSignature returns the number of actions of the skill that has the most.
func (x *Index) LargestSignature() (most int) {
	for s := range x.skills.Entries {
		most = max(most, len(x.skills.Entries[s].Actions))
	}
	return most
}

// gather calls list for each pool of x (a set of entries that are compared with each other) and
// concatenates the results. If order is not nil, each result must already be in that order, and
// gather sorts the whole. It returns the first top items, or all of them if top is 0.
func gather[T any](x *Index, list func(pool rules.Pool) []T, order func(a, b T) int, top int) []T {
	all := []T{}
	for _, pool := range x.pools {
		all = append(all, list(pool)...)
	}
	if order != nil && len(x.pools) > 1 {
		slices.SortStableFunc(all, order)
	}
	first, _ := lists.First(all, top)
	return first
}

// A Pair is two skills, with measurements of the actions that they share. The "subsumed" and
// "undeclared" rules use those to decide whether to report the pair.
type Pair = index.Pair

// Pairs compares newcomer, a skill outside the catalog, with the nearest skills in the catalog. It
// returns a Pair for each one that shares enough actions with newcomer for the action rules to apply.
func (x *Index) Pairs(ctx context.Context, newcomer corpus.Root) ([]Pair, error) {
	around, err := x.around(ctx, newcomer)
	if err != nil {
		return nil, err
	}
	skills := around.skills.Entries
	return lists.Filter(around.Judged(), func(p Pair) bool { return skills[p.A].IsCandidate || skills[p.B].IsCandidate }), nil
}

// A Verdict says whether a pair of skills is reported for the actions (such as commands and flags)
// that both use, under which rule, and why.
type Verdict = rules.Verdict

type (
	// Features are the measurements from which a pair's likelihood of being duplicates is computed.
	Features = likelihood.Features
	// An Assessment holds a pair's likelihood of being duplicates, and the features from which it was
	// computed.
	Assessment = likelihood.Assessment
	// A Reason is the contribution of one measurement, such as shared text, to that likelihood.
	Reason = likelihood.Reason
)

// Assess computes, for each pair, the likelihood that its two entries are duplicates. Entries are
// given by name or path. The error lists every entry that was not found.
func (x *Index) Assess(pairs [][2]string) ([]Assessment, error) {
	assessments, errs := make([]Assessment, len(pairs)), make([]error, len(pairs))
	comparers := lists.Map(x.pools, func(pool rules.Pool) *likelihood.Comparer { return pool.Space.Comparer() })
	for i, pair := range pairs {
		pool, at, err := x.locate(pair[0], pair[1])
		if err != nil {
			errs[i] = err
			continue
		}
		assessments[i].Pair, assessments[i].Features = comparers[pool.Number].Compare(at[0], at[1])
	}
	return assessments, errors.Join(errs...)
}
