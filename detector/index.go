package detector

import (
	"cmp"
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
	"github.com/overlap-lint/overlap/detector/internal/ranking"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// An Index is a catalog that has been read and analysed, and can now be asked for reports and about
// pairs. It is safe for concurrent use.
type Index struct {
	gate  Gate
	input Input
	read  load.Loaded

	// These fields describe one pool: a set of entries that are compared with each other.
	index      *index.Index
	space      *likelihood.Space
	resolution known.Resolution
	// pools lists the index of every pool. The first has the skills, and is the one that callers
	// get.
	pools []*Index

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
	pools := make([]*Index, len(read.Pools))
	for i, pool := range read.Pools {
		x := &Index{gate: g, input: input, read: read, index: pool, pools: pools}
		x.space = likelihood.NewSpace(pool, g.Stages.Likelihood)
		x.resolution = x.resolve(input.Labels)
		pools[i] = x
	}
	x := pools[0]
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
	found := make([][]Finding, len(x.pools))
	parallel.For(len(found), func(i int) {
		pass := x.pools[i].pass()
		pass.Tolerance, pass.MostSimilar = tolerance, selection.MostSimilar
		found[i] = pass.Run(selection.HasRule)
	})
	findings := found[0] // It is by far the longest, so it is not copied.
	for _, more := range found[1:] {
		findings = append(findings, more...)
	}
	rules.Sort(findings)
	return findings
}

func (x *Index) pass() *rules.Pass {
	return rules.NewPass(x.index, x.space, rules.Settings{
		Tolerance: x.gate.Policy.Tolerance, Verdict: x.gate.Stages.Verdict, Decisions: x.resolution.Decisions, MostSimilar: rules.Nearest,
	})
}

// Report applies every rule.
func (x *Index) Report() Report {
	var findings []Finding
	var counts action.Counts
	parallel.Do(
		func() { findings = x.run(Selection{MostSimilar: rules.Nearest}) },
		x.space.Prepare, // Only the later rules need this, so compute it in parallel with the earlier ones.
		func() { counts = x.index.Count() },
	)
	return x.report(findings, counts, true)
}

// ActionReport applies only the subsumed and undeclared rules. Because the copy rule is not run,
// they also report each set of copies, once.
func (x *Index) ActionReport() Report {
	byActions := func(rule *Definition) bool { return rule.Name == Subsumed || rule.Name == Undeclared }
	return x.report(x.run(Selection{HasRule: byActions}), x.index.Count(), false)
}

// locate finds entries by name or path. It returns the pool that contains all of them, and their
// positions in it.
func (x *Index) locate(namesOrPaths ...string) (*Index, []int, error) {
	paths, errs := make([]string, len(namesOrPaths)), make([]error, len(namesOrPaths))
	for i, given := range namesOrPaths {
		paths[i], errs[i] = index.Find(x.read.Pools, given)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, nil, err
	}
	if len(paths) == 2 && paths[0] == paths[1] {
		return nil, nil, fmt.Errorf("%s and %s are one skill", namesOrPaths[0], namesOrPaths[1])
	}
	for _, pool := range x.pools {
		var entries []int
		for _, main := range paths {
			if s, exists := pool.index.At(main); exists {
				entries = append(entries, s)
			}
		}
		if len(entries) == len(paths) {
			return pool, entries, nil
		}
	}
	return nil, nil, fmt.Errorf("%s are of kinds that never compete for a request, so they are not compared", strings.Join(paths, " and "))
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
	return pool.index.Entries[at[0]].Files, pool.IsCompared(at[0]), nil
}

// Involves reports whether f has the skill at path as a member, or one of that skill's copies or
// mirrors.
func (x *Index) Involves(f Finding, path string) bool { return x.index.AnyTwin(path, f.Has) }

// Skills lists the skills that could be judged, by path. Their positions here are the numbers in a Pair.
func (x *Index) Skills() []corpus.Entry { return x.index.Files() }

// IsEmpty reports whether no entry of any kind could be judged.
func (x *Index) IsEmpty() bool { return len(x.index.Entries) == 0 && len(x.pools) == 1 }

// HandOffs returns the names, in lower case, of the other skills that one names.
func (x *Index) HandOffs(skill int) []string { return slices.Clone(x.index.Entries[skill].HandOffs) }

// IsCompared reports whether a skill's body is long enough to be a copy of another.
func (x *Index) IsCompared(skill int) bool { return x.index.IsCompared(skill) }

// Policy returns the policy of the gate that built the index.
func (x *Index) Policy() Policy { return x.gate.Policy }

// Problems lists the files that could not be read, or were read only in part.
func (x *Index) Problems() []corpus.Problem { return slices.Clone(x.read.Problems) }

// Signature returns an entry's actions, sorted, with where each was first seen.
func (x *Index) Signature(nameOrPath string) ([]action.Sighting, error) {
	pool, at, err := x.locate(nameOrPath)
	if err != nil {
		return nil, err
	}
	return ranking.Signature(pool.index, at[0]), nil
}

// LargestSignature returns the number of actions of the skill that has the most.
func (x *Index) LargestSignature() int { return x.index.LargestSignature() }

// gather concatenates the lists of all pools, sorts the result if order is not nil, and returns
// the first top items. If top is 0, it returns all.
func gather[T any](x *Index, list func(pool *Index) []T, order func(a, b T) int, top int) []T {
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

// A Pair is two skills, with the measurements from which the subsumed and undeclared rules decide
// about them.
type Pair = index.Pair

// Judged returns every pair that shares enough actions to be judged, whether or not one names the
// other. Pairs of copies and mirrors are left out.
func (x *Index) Judged() []Pair { return ranking.Judged(x.pass()) }

// JudgedOthers is like Judged, for the pairs that include a command or an agent. It returns nothing
// unless the levels setting makes undeclared an error, since only then can such pairs block.
func (x *Index) JudgedOthers() (pairs []Pair) {
	for _, pool := range x.pools[1:] {
		if x.gate.Policy.Levels[Undeclared] == corpus.Error {
			pairs = append(pairs, lists.Filter(pool.Judged(), func(p Pair) bool { return pool.index.Owns(p.A, p.B) })...)
		}
	}
	return pairs
}

// Pairs returns the pairs that newcomer, a skill outside the catalog, would form with the skills with
// which it shares enough actions to be judged.
func (x *Index) Pairs(ctx context.Context, newcomer corpus.Root) ([]Pair, error) {
	around, err := x.around(ctx, newcomer)
	if err != nil {
		return nil, err
	}
	skills := around.index.Entries
	return lists.Filter(around.Judged(), func(p Pair) bool { return skills[p.A].IsCandidate || skills[p.B].IsCandidate }), nil
}

// A ScoredPair is two skills that share five actions or more.
type ScoredPair = ranking.ScoredPair

// Scored returns the top pairs by containment; 0 is all of them.
func (x *Index) Scored(top int) []ScoredPair {
	byContainment := func(a, b ScoredPair) int { return cmp.Compare(b.Containment, a.Containment) }
	return gather(x, func(pool *Index) []ScoredPair { return ranking.Scored(pool.index, top) }, byContainment, top)
}

// A QueuedPair is two skills that the action rules could not judge, and a person should read.
type QueuedPair = ranking.QueuedPair

// Queue suggests n pairs to read, among those that have no hand-off and too few actions to be
// judged. Pairs with the least code come first, then those with the most shared words. Every skill
// appears once before any appears twice.
func (x *Index) Queue(n int) []QueuedPair {
	return gather(x, func(pool *Index) []QueuedPair { return ranking.Queue(pool.index, n) }, nil, n)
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
	// A Neighbour is one of the skills nearest to a Newcomer.
	Neighbour = ranking.Neighbour
	// A Newcomer is the result for one new entry: whether it is blocked, and which existing entries
	// are most similar.
	Newcomer = ranking.Newcomer
)

// Assess computes the likelihood of each pair of entries, given by ID. The error lists every entry
// that was not found.
func (x *Index) Assess(pairs [][2]string) ([]Assessment, error) {
	assessments, errs := make([]Assessment, len(pairs)), make([]error, len(pairs))
	comparers := map[*Index]*likelihood.Comparer{}
	for i, pair := range pairs {
		pool, at, err := x.locate(pair[0], pair[1])
		if err != nil {
			errs[i] = err
			continue
		}
		if comparers[pool] == nil {
			comparers[pool] = pool.space.Comparer()
		}
		assessments[i].Pair, assessments[i].Features = comparers[pool].Compare(at[0], at[1])
	}
	return assessments, errors.Join(errs...)
}
