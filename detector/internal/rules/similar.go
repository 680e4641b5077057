package rules

import (
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
)

// Similar is the name of the rule.
const Similar finding.Rule = "similar"

var similarRule = Definition{
	Name:        Similar,
	Summary:     "Two skills are close in their distinctive wording",
	Fix:         "Read both. If one request could go to either, merge them or say in the descriptions which to pick.",
	Level:       corpus.Note,
	IsAboutPair: true,
	find:        (*Pass).findSimilar,
	detail:      (*Pass).addSharedWords,
}

// Nearest is how many of each skill's nearest neighbours the similar rule normally reports.
// SimilarFloor is the lowest likelihood of doing the same job at which it reports a pair.
const (
	Nearest      = 3
	SimilarFloor = 0.05
)

func (p *Pass) findSimilar() []finding.Finding {
	return lists.Map(p.nearestPairs(), func(pair *likelihood.Pair) finding.Finding {
		return p.about(*pair, pair.Likelihood, p.named(pair.A, pair.B)+" are close in wording"+p.whereHandedOff(pair.A, pair.B))
	})
}

// nearestPairs returns the pairs in which one skill is among the p.MostSimilar nearest neighbours
// of the other, ranked by their likelihood of doing the same job.
func (p *Pass) nearestPairs() (pairs []*likelihood.Pair) {
	g := p.Grouping()
	nearer, ranked := make([]int, len(g.Groups)), map[pairKey]bool{}
	all := p.Space.Close()
	for i, pair := range all {
		groups, key := g.PairOf(pair.A, pair.B), p.keyOf(pair.A, pair.B)
		if pair.Likelihood < SimilarFloor || ranked[key] {
			continue
		}
		ranked[key] = true
		nearer[groups.Low]++
		nearer[groups.High]++
		if min(nearer[groups.Low], nearer[groups.High]) > p.MostSimilar || p.AreNamesakes(pair.A, pair.B) || p.isOnlyFamily(pair) {
			continue
		}
		pairs = append(pairs, &all[i])
	}
	return pairs
}

// familyFloor is the lowest likelihood reported for two skills of one family (from the same
// template or boilerplate), since all such pairs are somewhat similar.
const familyFloor = 0.25

func (p *Pass) isOnlyFamily(pair likelihood.Pair) bool {
	setOf := p.Families().SetOf
	return setOf[pair.A] == setOf[pair.B] && pair.Likelihood < familyFloor
}
