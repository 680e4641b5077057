package prose

import "slices"

// minSeries is the number of names with one first word that makes a series.
const minSeries = 3

// siblings recognises skills that read alike because they were written as counterparts, such as
// aws-deploy and azure-deploy. They are the most common false alarm.
type siblings struct {
	names   [][]uint32 // by skill, as terms
	series  map[uint32]int
	vectors []Vector
}

func newSiblings(c Catalog, termOf []uint32, vectors []Vector) siblings {
	s := siblings{make([][]uint32, len(c.Texts)), map[uint32]int{}, vectors}
	for i := range c.Texts {
		for _, word := range c.Texts[i].Name {
			if termOf[word] != NoTerm {
				s.names[i] = append(s.names[i], termOf[word])
			}
		}
	}
	for _, group := range c.Groups {
		if name := s.names[group[0]]; len(name) > 1 {
			s.series[name[0]]++
		}
	}
	return s
}

// discount reduces the score of a pair of siblings by up to half. The closer they are, the smaller
// the reduction.
func (s siblings) discount(a, b int, cosine float64) float64 {
	if s.are(a, b) {
		return cosine * (1 + cosine) / 2
	}
	return cosine
}

// are reports whether a and b are siblings. Each name must have a word that the other lacks. In
// addition, either the names belong to one series, or neither skill uses the other's word anywhere.
func (s siblings) are(a, b int) bool {
	lacks := func(terms []uint32, skill int) bool {
		return slices.ContainsFunc(s.names[skill], func(term uint32) bool { return !slices.Contains(terms, term) })
	}
	if !lacks(s.names[a], b) || !lacks(s.names[b], a) {
		return false
	}
	first := s.names[a][0]
	return first == s.names[b][0] && s.series[first] >= minSeries || lacks(s.vectors[a].Terms, b) && lacks(s.vectors[b].Terms, a)
}
