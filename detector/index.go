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

	// pools has each set of entries that are compared with each other. The first, which is also in skills,
	// has only the skills and the scenarios.
	pools  []rules.Pool
	skills rules.Pool
	// staleLabels no longer apply. doneLabels are about duplicates of which one has been dropped.
	staleLabels []known.StaleLabel
	doneLabels  []Label

	catalog func() nearby.Catalog // the catalog that Judge compares new skills with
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
	for _, pool := range read.Pools {
		labels := known.Resolve(pool, input.Labels, x.isGone)
		x.pools = append(x.pools, rules.Pool{Index: pool, Space: likelihood.NewSpace(pool, g.Stages.Likelihood), Decisions: labels.Decisions})
		x.staleLabels = append(x.staleLabels, labels.Stale...)
		x.doneLabels = append(x.doneLabels, labels.Done...)
	}
	x.skills = x.pools[0]
	x.catalog = sync.OnceValue(func() nearby.Catalog { return nearby.InMemory(x.Skills(), g.reader(Input{}, load.Skills).NewKeyReader) })
	return x
}

// A Selection says which findings a command needs.
type Selection struct {
	// HasRule reports whether a rule is applied. If it is nil, all are.
	HasRule func(*Definition) bool
	// MostSimilar is how many similar notes each skill may have.
	MostSimilar int
}

// run applies some rules under the gate's policy.
func (x *Index) run(selection Selection) []Finding {
	return x.gate.Stages.Rules(x, x.gate.Policy.Tolerance, selection)
}

// apply runs the selected rules in every pool. Errors come first.
func (x *Index) apply(tolerance Tolerance, selection Selection) []Finding {
	settings := rules.Settings{Tolerance: tolerance, Verdict: x.gate.Stages.Verdict, MostSimilar: selection.MostSimilar}
	found := parallel.Map(x.pools, func(pool rules.Pool) []Finding { return rules.NewPass(pool, settings).Run(selection.HasRule) })
	findings := append(found[0], slices.Concat(found[1:]...)...) //nolint:gocritic // The first is by far the longest, so it is not copied.
	rules.Sort(findings)
	return findings
}

// pass returns a pass over pool, for questions about single pairs.
func (x *Index) pass(pool rules.Pool) *rules.Pass {
	return rules.NewPass(pool, rules.Settings{Tolerance: x.gate.Policy.Tolerance, Verdict: x.gate.Stages.Verdict})
}

// Report applies every rule.
func (x *Index) Report() Report {
	var findings []Finding
	var counts action.Counts
	parallel.Do(
		func() { findings = x.run(Selection{MostSimilar: rules.Nearest}) },
		x.skills.Space.Prepare, // Only the later rules need this, so compute it in parallel with the earlier ones.
		func() { counts = x.skills.Count() },
	)
	return x.report(findings, counts, true)
}

// ActionReport applies only the subsumed and undeclared rules. Because the copy rule is not run,
// they also report each set of copies, once.
func (x *Index) ActionReport() Report {
	byActions := func(rule *Definition) bool { return rule.Name == Subsumed || rule.Name == Undeclared }
	return x.report(x.run(Selection{HasRule: byActions}), x.skills.Count(), false)
}

// locate finds entries by name or path. It returns the pool that contains all of them, and their
// positions in it.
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

// Has reports whether two entries, each given by name or path, are here and are compared with each other.
func (x *Index) Has(left, right string) bool {
	_, _, err := x.locate(left, right)
	return err == nil
}

// Entry finds an entry by name or path. isCompared reports whether its body is long enough to be
// compared as text.
func (x *Index) Entry(nameOrPath string) (entry corpus.Entry, isCompared bool, err error) {
	pool, at, err := x.locate(nameOrPath)
	if err != nil {
		return entry, false, err
	}
	return pool.Entries[at[0]].Files, pool.IsCompared(at[0]), nil
}

// Involves reports whether f has the skill at path as a member, or one of that skill's copies or
// mirrors.
func (x *Index) Involves(f Finding, path string) bool { return x.skills.AnyTwin(path, f.Has) }

// Skills lists the skills that could be judged, by path. Their positions here are the numbers in a Pair.
func (x *Index) Skills() []corpus.Entry {
	return lists.Map(x.skills.Entries, func(e index.Entry) corpus.Entry { return e.Files })
}

// IsEmpty reports whether no entry of any kind could be judged.
func (x *Index) IsEmpty() bool { return len(x.skills.Entries) == 0 && len(x.pools) == 1 }

// HandOffs returns the names, in lower case, of the other skills that one names.
func (x *Index) HandOffs(skill int) []string { return slices.Clone(x.skills.Entries[skill].HandOffs) }

// IsCompared reports whether a skill's body is long enough to be a copy of another.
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

// gather concatenates the lists of all pools, sorts the result if order is not nil, and returns
// the first top items. If top is 0, it returns all.
func gather[T any](x *Index, list func(pool rules.Pool) []T, order func(a, b T) int, top int) []T {
	all := append([]T{}, lists.FlatMap(x.pools, list)...)
	if order != nil && len(x.pools) > 1 {
		slices.SortStableFunc(all, order)
	}
	first, _ := lists.First(all, top)
	return first
}

// A Pair is two skills, with the measurements from which the subsumed and undeclared rules decide
// about them.
type Pair = index.Pair

// Pairs returns the pairs that newcomer, a skill outside the catalog, would form with the skills with
// which it shares enough actions to be judged.
func (x *Index) Pairs(ctx context.Context, newcomer corpus.Root) ([]Pair, error) {
	around, err := x.around(ctx, newcomer)
	if err != nil {
		return nil, err
	}
	skills := around.skills.Entries
	return lists.Filter(around.Judged(), func(p Pair) bool { return skills[p.A].IsCandidate || skills[p.B].IsCandidate }), nil
}

// A Verdict says whether a pair's shared actions make a finding, under which rule, and why.
type Verdict = rules.Verdict

type (
	// Features are the measurements from which a pair's likelihood of being duplicates is computed.
	Features = likelihood.Features
	// An Assessment holds a pair's likelihood of being duplicates, and the features from which it was
	// computed.
	Assessment = likelihood.Assessment
	// A Reason is what one feature adds to a likelihood.
	Reason = likelihood.Reason
)

// Assess computes the likelihood of each pair of entries, given by ID. The error lists every entry
// that was not found.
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
