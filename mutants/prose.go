package mutants

import (
	"slices"

	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/prose"
)

// Faults in comparing text.

func copyPercent(percent int) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Copies
		s.Copies = func(shingles *prose.Shingles, _ int) []prose.Link {
			reached()
			return next(shingles, percent)
		}
	}
}

func groupPairsOnly(s *detector.Stages, reached func()) {
	next := s.Groups
	s.Groups = func(skills int, links []prose.Link) [][]int {
		reached()
		taken := map[int]bool{}
		return next(skills, slices.DeleteFunc(slices.Clone(links), func(link prose.Link) bool {
			if taken[link.A] || taken[link.B] {
				return true
			}
			taken[link.A], taken[link.B] = true, true
			return false
		}))
	}
}

func dropFamilies(s *detector.Stages, reached func()) {
	next := s.Families
	s.Families = func(groups, _ [][]int) [][]int {
		reached()
		return next(groups, nil)
	}
}

func ignoreFamilies(s *detector.Stages, reached func()) {
	next := s.Passages
	s.Passages = func(shingles *prose.Shingles, setOf []int, _ func(prose.Passage) prose.Passage) []prose.Passage {
		reached()
		alone := make([]int, len(setOf))
		for i := range alone {
			alone[i] = i
		}
		return next(shingles, alone, func(p prose.Passage) prose.Passage { return p })
	}
}

func afterPassages(damage func([]prose.Passage) []prose.Passage) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Passages
		s.Passages = func(shingles *prose.Shingles, setOf []int, pick func(prose.Passage) prose.Passage) []prose.Passage {
			reached()
			return damage(next(shingles, setOf, pick))
		}
	}
}

var (
	dropPassages = afterPassages(func([]prose.Passage) []prose.Passage { return nil })
	stopGrowing  = afterPassages(func(passages []prose.Passage) []prose.Passage {
		const seedWords = 50
		for _, passage := range passages {
			for i := range passage {
				passage[i].End = passage[i].Start + seedWords
			}
		}
		return passages
	})
	splitPassages = afterPassages(func(passages []prose.Passage) (pairs []prose.Passage) {
		for _, passage := range passages {
			for _, member := range passage[1:] {
				pairs = append(pairs, prose.Passage{passage[0], member})
			}
		}
		return pairs
	})
)

func beforeWeigh(damage func(*prose.Catalog)) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Weigh
		s.Weigh = func(weighting detector.Weighting, catalog prose.Catalog) prose.Space {
			reached()
			damage(&catalog)
			return next(weighting, catalog)
		}
	}
}

var (
	keepBoilerplate = beforeWeigh(func(c *prose.Catalog) { c.Boilerplate = make([][]prose.Span, len(c.Texts)) })
	flattenRarity   = beforeWeigh(func(c *prose.Catalog) { c.Terms.Rarity = slices.Repeat([]float32{1}, len(c.Terms.Rarity)) })
	weighBodiesOnly = beforeWeigh(func(c *prose.Catalog) {
		c.Texts = slices.Clone(c.Texts)
		for i := range c.Texts {
			c.Texts[i].Name, c.Texts[i].Description = nil, nil
		}
	})
	flattenWeights = beforeWeigh(func(c *prose.Catalog) {
		if c.Boilerplate != nil {
			return // Its spans are positions in the bodies as they are.
		}
		c.Texts = slices.Clone(c.Texts)
		for i := range c.Texts {
			c.Texts[i].Body = slices.Compact(slices.Sorted(slices.Values(c.Texts[i].Body)))
		}
	})
)

func dropDiscount(s *detector.Stages, reached func()) {
	next := s.Weigh
	s.Weigh = func(weighting detector.Weighting, catalog prose.Catalog) prose.Space {
		reached()
		space := next(weighting, catalog)
		space.Adjust = nil
		return space
	}
}

func scaleCosineThreshold(by float64) Fault {
	return func(s *detector.Stages, reached func()) {
		next := s.Cosines
		s.Cosines = func(space prose.Space, threshold float64) []prose.Match {
			reached()
			return next(space, threshold*by)
		}
	}
}

func dropNearest(s *detector.Stages, reached func()) {
	next := s.Nearest
	s.Nearest = func(space prose.Space, threshold float64, wanted func(a, b int) bool) []prose.Match {
		reached()
		return next(space, threshold, wanted)[:0]
	}
}
