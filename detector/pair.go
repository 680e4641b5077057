package detector

import (
	"cmp"
	"context"
	"errors"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/ranking"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// A Pair is two skills, and all that the action rules ask about them.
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

// Pairs returns the judged pairs that one more skill would be in.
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

// A Verdict is what the action rules make of a pair.
type Verdict = rules.Verdict

type (
	// Features are what the likelihood of a pair is made from.
	Features = likelihood.Features
	// An Assessment is the likelihood of a pair, and what it was made from.
	Assessment = likelihood.Assessment
	// A Reason is what one feature adds to a likelihood.
	Reason = likelihood.Reason
	// A Neighbour is one of the skills nearest to a Newcomer.
	Neighbour = ranking.Neighbour
	// A Newcomer is the verdict on one new skill, and its nearest.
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
