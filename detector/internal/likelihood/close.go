package likelihood

import (
	"cmp"
	"maps"
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/prose"
)

const (
	// leastWording is the lowest cosine similarity of wording at which a pair is considered. Wording
	// is the model's strongest feature, so pairs below it are rarely duplicates.
	leastWording = 0.1
	// If Nearest is asked about at most maxScanned skills, it compares each with the whole catalog.
	// For more skills, it relies on the approximate search of Close.
	maxScanned = 200
	scanDepth  = 24

	// A description is taken to come from a template if at least templateTwins other skills have one
	// whose cosine similarity to it is templateCosine or more.
	templateTwins  = 3
	templateCosine = 0.6
)

func (s *Space) findClose() []Pair {
	x, space := s.x, s.wording()
	// Of each set of copies, accept only the first as a neighbour. Otherwise the copies of one skill
	// could fill another skill's whole list of nearest neighbours.
	g := x.Grouping()
	isFirst := lists.Map(lists.Range(len(x.Entries)), func(s int) bool { return g.Copies[g.CopyOf[s]][0] == s })
	matches := space.Nearest(leastWording, func(a, b int) bool { return isFirst[b] && !x.AreTwins(a, b) })
	cosines := space.Comparer()
	for pair := range maps.Keys(x.Moves()) {
		if !x.AreTwins(pair[0], pair[1]) {
			cosine, _ := cosines.Compare(pair[0], pair[1])
			matches = append(matches, prose.Match{A: pair[0], B: pair[1], Cosine: cosine})
		}
	}
	slices.SortStableFunc(matches, func(m, n prose.Match) int { return cmp.Or(m.A-n.A, m.B-n.B) })
	pairs := s.measureAll(slices.CompactFunc(matches, func(m, n prose.Match) bool { return m.A == n.A && m.B == n.B }))
	s.markTemplates(pairs)
	slices.SortFunc(pairs, func(p, q Pair) int { return cmp.Or(cmp.Compare(q.Likelihood, p.Likelihood), p.A-q.A, p.B-q.B) })
	return pairs
}

func (s *Space) measureAll(matches []prose.Match) []Pair {
	pairs := make([]Pair, len(matches))
	parallel.Workers(len(matches), func() func(int) {
		comparer := s.Comparer()
		return func(i int) { pairs[i], _ = comparer.measure(matches[i].A, matches[i].B, matches[i].Cosine) }
	})
	return pairs
}

func sortPairs(pairs []Pair) {
	slices.SortStableFunc(pairs, func(p, q Pair) int { return cmp.Compare(q.Likelihood, p.Likelihood) })
}

// markTemplates sets FromTemplate for the pairs whose descriptions many entries share. That includes
// identical descriptions, which are then usually a placeholder: on the labelled catalogs, reporting
// them added 9 warnings, of which 1 was right.
func (s *Space) markTemplates(pairs []Pair) {
	twins := map[int][]int{}
	for _, pair := range pairs {
		if pair.Description >= templateCosine {
			twins[pair.A] = append(twins[pair.A], pair.B)
			twins[pair.B] = append(twins[pair.B], pair.A)
		}
	}
	for i, pair := range pairs {
		if pair.Description >= templateCosine && max(s.x.Spread(twins[pair.A]), s.x.Spread(twins[pair.B])) >= templateTwins {
			pairs[i].FromTemplate = true
		}
	}
}

// Nearest returns, for each of skills, its n pairs that are likeliest to be duplicates, however low
// they score. Pairs with the skill's own copies and mirrors are included.
func (s *Space) Nearest(skills []int, n int) [][]Pair {
	nearest, place := make([][]Pair, len(skills)), make(map[int]int, len(skills))
	for i, skill := range skills {
		place[skill] = i
	}
	for _, pair := range s.Close() {
		for _, skill := range [...]int{pair.A, pair.B} {
			if i, isAsked := place[skill]; isAsked {
				nearest[i] = append(nearest[i], pair)
			}
		}
	}
	g := s.x.Grouping()
	parallel.Workers(len(skills), func() func(int) {
		comparer := s.Comparer()
		return func(i int) {
			skill, group := skills[i], g.Groups[g.GroupOf[skills[i]]]
			others := slices.Clone(group[:min(len(group), n+1)])
			if len(skills) <= maxScanned {
				for _, match := range s.wording().Scan(skill, max(scanDepth, n), 0, func(b int) bool { return s.x.MeasuredAs(b) == b }) {
					others = append(others, Pair{A: match.A, B: match.B}.Other(skill))
				}
			}
			for _, other := range others {
				if other != skill && !slices.ContainsFunc(nearest[i], func(p Pair) bool { return p.Other(skill) == other }) {
					pair, _ := comparer.Compare(skill, other)
					pair.A, pair.B = min(skill, other), max(skill, other)
					nearest[i] = append(nearest[i], pair)
				}
			}
			sortPairs(nearest[i])
			nearest[i] = s.firstDifferent(withClosestWording(nearest[i], n), skill, n)
		}
	})
	return nearest
}

// withClosestWording makes sure that the pair with the most similar wording is among the first n of
// pairs, by moving it to the last of those places if necessary. The model gives a low likelihood to
// related skills for one product, but the closest of them is where a maintainer would merge a new
// skill.
func withClosestWording(pairs []Pair, n int) []Pair {
	if len(pairs) <= n || n < 2 {
		return pairs
	}
	closest := slices.Index(pairs, slices.MaxFunc(pairs, func(p, q Pair) int { return cmp.Compare(p.Wording, q.Wording) }))
	if closest < n {
		return pairs
	}
	pair := pairs[closest]
	return slices.Insert(slices.Delete(pairs, closest, closest+1), n-1, pair)
}

// firstDifferent returns the first n of pairs, which all contain skill, but prefers pairs with
// different neighbours. A copy or mirror of a neighbour that is already chosen is used only if there
// would otherwise be fewer than n.
func (s *Space) firstDifferent(pairs []Pair, skill, n int) []Pair {
	var kept, repeats []Pair
	for _, pair := range pairs {
		other := pair.Other(skill)
		isRepeat := func(earlier Pair) bool { return s.x.AreOne(earlier.Other(skill), other) }
		switch {
		case len(kept) == n:
			return kept
		case !s.x.AreOne(skill, other) && slices.ContainsFunc(kept, isRepeat):
			repeats = append(repeats, pair)
		default:
			kept = append(kept, pair)
		}
	}
	kept = append(kept, repeats[:min(len(repeats), n-len(kept))]...)
	sortPairs(kept)
	return kept
}
