package prose

import (
	"math"

	"github.com/overlap-lint/overlap/corpus/parallel"
)

// Terms maps the words of a catalog to terms (stems), and holds each term's rarity.
type Terms struct {
	Of       []uint32  // by word
	Rarity   []float32 // by term
	Profiles []Profile // by text
}

// A Profile holds the weighted terms of each part of a text. Each list has length 1 as a vector.
type Profile struct{ Name, Description, Body []Weighted }

// Weighted is a term with its weight.
type Weighted struct {
	Term   uint32
	Weight float32
}

// Parts returns the three lists.
func (p *Profile) Parts() [3][]Weighted { return [...][]Weighted{p.Name, p.Description, p.Body} }

// NewTerms counts the terms of some texts. rarity is given each term that occurs, and the number of texts that have it.
func NewTerms(texts []Text, termOf []uint32, rarity func(term uint32, holders int) float32) Terms {
	t := Terms{Of: termOf, Rarity: make([]float32, len(termOf)), Profiles: make([]Profile, len(texts))}
	parallel.Workers(len(texts), func() func(int) {
		counts := newTally(len(termOf))
		count := func(words []uint32) []Weighted {
			counts.addTerms(words, termOf)
			return counts.take()
		}
		return func(i int) {
			t.Profiles[i] = Profile{count(texts[i].Name), count(texts[i].Description), count(texts[i].Body)}
		}
	})
	for term, holders := range holdersOf(t.Profiles, len(termOf)) {
		if holders.count > 0 {
			t.Rarity[term] = rarity(uint32(term), int(holders.count))
		}
	}
	parallel.For(len(texts), func(i int) {
		for _, part := range t.Profiles[i].Parts() {
			weigh(part, t.Rarity)
		}
	})
	return t
}

// holders are the texts that have a term. last is one more than the position of the last that was counted.
type holders struct{ count, last int32 }

func holdersOf(profiles []Profile, terms int) []holders {
	byTerm := make([]holders, terms)
	for i := range profiles {
		for _, part := range profiles[i].Parts() {
			for _, w := range part {
				if h := &byTerm[w.Term]; h.last != int32(i+1) {
					h.count, h.last = h.count+1, int32(i+1)
				}
			}
		}
	}
	return byTerm
}

var damped = func() (table [64]float32) {
	for count := range table {
		table[count] = 1 + float32(math.Log(float64(count)))
	}
	return table
}()

// weigh turns counts into weights.
func weigh(terms []Weighted, rarity []float32) {
	var square float32
	for i, w := range terms {
		terms[i].Weight = damped[min(int(w.Weight), len(damped)-1)] * rarity[w.Term]
		square += terms[i].Weight * terms[i].Weight
	}
	scale := float32(1 / math.Sqrt(float64(square)))
	for i := range terms {
		terms[i].Weight *= scale
	}
}
