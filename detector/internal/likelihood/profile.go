package likelihood

import (
	"math"

	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A vector is terms with weights. Once weighed, its length is 1.
type vector []entry

type entry struct {
	term   uint32
	weight float32
}

// A profile is what is compared of one skill.
type profile struct {
	name, description, body vector
}

// A counter counts the terms of one text at a time.
type counter struct {
	termOf []uint32
	counts []float32
	seen   []uint32
}

func (c *counter) add(words []uint32) *counter {
	for _, word := range words {
		term := c.termOf[word]
		if term == prose.NoTerm {
			continue
		}
		if c.counts[term] == 0 {
			c.seen = append(c.seen, term)
		}
		c.counts[term]++
	}
	return c
}

func (c *counter) take() vector {
	v := make(vector, len(c.seen))
	for i, term := range c.seen {
		v[i], c.counts[term] = entry{term, c.counts[term]}, 0
	}
	c.seen = c.seen[:0]
	return v
}

func (c *counter) profile(text *prose.Text) profile {
	return profile{name: c.add(text.Name).take(), description: c.add(text.Description).take(), body: c.add(text.Body).take()}
}

// profilesOf weighs each term by its count and its rarity.
func profilesOf(x *index.Index) []profile {
	terms, profiles := x.Terms(), make([]profile, len(x.Entries))
	parallel.Workers(len(profiles), func() func(int) {
		c := &counter{termOf: terms.Of, counts: make([]float32, len(terms.Of))}
		return func(s int) {
			profiles[s] = c.profile(&x.Texts[s])
			for _, v := range [...]vector{profiles[s].name, profiles[s].description, profiles[s].body} {
				v.weigh(terms.Rarity)
			}
		}
	})
	return profiles
}

var damped = func() (table [64]float32) {
	for count := range table {
		table[count] = 1 + float32(math.Log(float64(count)))
	}
	return table
}()

func (v vector) weigh(rarity []float32) {
	var square float32
	for i, e := range v {
		v[i].weight = damped[min(int(e.weight), len(damped)-1)] * rarity[e.term]
		square += v[i].weight * v[i].weight
	}
	scale := float32(1 / math.Sqrt(float64(square)))
	for i := range v {
		v[i].weight *= scale
	}
}
