// Package oracle pairs each fast algorithm of the gate with a slow, simple one that looks at every
// pair. Tests, the self-test and benchmarks compare their results. The slow versions do not use the
// gate's replaceable stages, so a bug that is planted in a stage to check the self-test (a mutant)
// cannot break both versions at once.
package oracle

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/intern"
	"github.com/overlap-lint/overlap/detector/internal/join"
	"github.com/overlap-lint/overlap/detector/prose"
	"github.com/overlap-lint/overlap/detector/scenario"
)

// An Edge is one result about two skills or scenarios, which are given by their positions. The meaning
// of Value depends on the algorithm.
type Edge struct{ A, B, Value int }

// A Twin is a fast and a slow way to compute the same sorted result. Both start from the same data,
// and use every core.
type Twin struct {
	Name       string
	Fast, Slow func() []Edge
}

// A Catalog holds skills and scenarios that are already read and parsed, so that timing a Twin
// measures only its algorithms.
type Catalog struct {
	names []string
	// markdown holds, for each skill, the texts in which it may name another skill: its
	// description, body and bundled files.
	markdown   [][]string
	signatures [][]uint32
	actions    int
	texts      []prose.Text
	lexicon    *intern.Strings
	scenarios  []scenario.Fingerprint
}

// Load reads the skills and feature files of listing. It skips a skill that cannot be read.
func Load(listing corpus.Listing) *Catalog {
	c := &Catalog{lexicon: intern.NewStrings()}
	actions, reader := intern.NewStrings(), prose.NewReader(c.lexicon)
	for _, files := range listing.Entries {
		skill, contents := read(files)
		if skill.Name == "" {
			continue
		}
		sightings, _ := action.Read(contents)
		signature := lists.Map(action.Platform().Sift(sightings), func(seen action.Sighting) uint32 { return actions.ID(seen.Action) })
		text, _, _ := reader.Split(skill, nil, nil)
		c.names = append(c.names, skill.Name)
		c.markdown = append(c.markdown, append([]string{skill.Description}, lists.Map(contents, func(c corpus.Content) string { return c.Visible })...))
		c.signatures = append(c.signatures, lists.Set(signature))
		c.texts = append(c.texts, text)
	}
	c.actions = actions.Len()
	for _, file := range listing.Features {
		scenarios, _ := corpus.ReadFeature(file, "")
		c.scenarios = append(c.scenarios, scenario.Fingerprints(scenarios)...)
	}
	return c
}

// Skills is the number of skills that were read.
func (c *Catalog) Skills() int { return len(c.names) }

// Scenarios is the number of scenarios that were read.
func (c *Catalog) Scenarios() int { return len(c.scenarios) }

// Twins returns the pairs of fast and slow algorithms that apply to the catalog: those for skills,
// those for scenarios, or both.
func (c *Catalog) Twins() (twins []Twin) {
	if len(c.names) > 0 {
		twins = append(twins, c.handOffs(), c.judgedPairs(), c.copies(), c.cosines())
	}
	if len(c.scenarios) > 0 {
		twins = append(twins, c.duplicateScenarios())
	}
	return twins
}

func read(files corpus.Entry) (skill corpus.Source, contents []corpus.Content) {
	skill, _ = corpus.ReadEntry(files)
	for _, document := range append([]corpus.Document{skill.Body}, skill.Bundle...) {
		content, _ := corpus.Parse(document, corpus.Warning)
		contents = append(contents, content)
	}
	return skill, contents
}

// eachRow calls row for each number below n, in parallel, and returns all the edges, sorted.
func eachRow(n int, row func(a int) []Edge) []Edge {
	return sorted(slices.Concat(parallel.Map(lists.Range(n), row)...))
}

// allPairs calls measure for every pair a < b of the numbers below n, and returns an edge for each
// pair that it keeps.
func allPairs(n int, measure func(a, b int) (value int, keep bool)) []Edge {
	return eachRow(n, func(a int) (edges []Edge) {
		for b := a + 1; b < n; b++ {
			if value, keep := measure(a, b); keep {
				edges = append(edges, Edge{a, b, value})
			}
		}
		return edges
	})
}

func sorted(edges []Edge) []Edge {
	slices.SortFunc(edges, func(x, y Edge) int { return cmp.Or(x.A-y.A, x.B-y.B) })
	return slices.Compact(edges)
}

// merge visits the items that two sorted lists have in common.
func merge(a, b []uint32, visit func(item uint32)) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			visit(a[0])
			a, b = a[1:], b[1:]
		}
	}
}

// The fast and slow algorithms are compared at the gate's default settings.
const (
	maxSpread   = 5
	copyPercent = 90
	threshold   = 0.5
)

// judgedPairs returns a fast and a slow way to find the pairs of skills that share at least five
// distinctive actions, which are those that at most maxSpread skills have. Each edge's value is the
// number of shared actions, distinctive or not.
func (c *Catalog) judgedPairs() Twin {
	holders, distinctive := make([]int, c.actions), make([]bool, c.actions)
	for _, signature := range c.signatures {
		for _, id := range signature {
			holders[id]++
			distinctive[id] = holders[id] <= maxSpread
		}
	}
	return Twin{
		Name: "actions",
		Fast: func() []Edge {
			rows := make([][]Edge, len(c.signatures))
			action.NewTable(c.signatures, c.signatures, distinctive, &join.Meter{}).Suspects(func(block action.Block) {
				row := &rows[block.Left[0]]
				block.Each(func(a, b int) { *row = append(*row, Edge{a, b, block.Shared}) })
			})
			return sorted(slices.Concat(rows...))
		},
		Slow: func() []Edge {
			return allPairs(len(c.signatures), func(a, b int) (int, bool) {
				shared, rare := 0, 0
				merge(c.signatures[a], c.signatures[b], func(id uint32) {
					shared++
					if distinctive[id] {
						rare++
					}
				})
				return shared, rare >= action.Floor
			})
		},
	}
}

// copies returns a fast and a slow way to find copied text. Its result has an edge from the first skill of each
// set of copies to each other member.
func (c *Catalog) copies() Twin {
	return Twin{
		Name: "copies",
		Fast: func() []Edge {
			links := prose.NewShingles(c.texts, &join.Meter{}).Copies(copyPercent)
			return stars(len(c.texts), lists.Map(links, func(link prose.Link) Edge { return Edge{A: link.A, B: link.B} }))
		},
		Slow: func() []Edge {
			sets, ownWords := c.shingleSets(), c.ownWords()
			return stars(len(sets), allPairs(len(sets), func(a, b int) (int, bool) {
				if len(sets[a]) > len(sets[b]) {
					a, b = b, a
				}
				shorter, longer := sets[a], sets[b]
				// Stop once too many shingles are missing. Even a simple implementation would do
				// this, so leaving it out would overstate how much faster the gate is.
				missing, j := 0, 0
				for _, shingle := range shorter {
					for j < len(longer) && longer[j] < shingle {
						j++
					}
					if j == len(longer) || longer[j] != shingle {
						missing++
						if 100*missing > (100-copyPercent)*len(shorter) {
							return 0, false
						}
					}
				}
				lacksOwn := func(body int) bool {
					return missing > prose.LeastOwn/2 && ownWords(body) >= prose.LeastOwn && missing > ownWords(body)/2
				}
				return 0, len(shorter) > 0 && (!lacksOwn(a) || len(shorter) == len(longer) && !lacksOwn(b))
			}))
		},
	}
}

// shingleSets returns the hashes of each body's five-word sequences. It uses a different hash function
// from the gate's, so that the two cannot share a mistake.
func (c *Catalog) shingleSets() [][]uint64 {
	sets := make([][]uint64, len(c.texts))
	parallel.For(len(sets), func(i int) {
		body := c.texts[i].Body
		for start := 0; len(body) >= prose.MinWords && start+5 <= len(body); start++ {
			hash := uint64(14695981039346656037)
			for _, word := range body[start : start+5] {
				hash = bits.RotateLeft64((hash^uint64(word))*1099511628211, 29)
			}
			sets[i] = append(sets[i], hash)
		}
		sets[i] = lists.Set(sets[i])
	})
	return sets
}

// stars converts links to a canonical form: an edge from the first member of each connected set to
// every other member.
func stars(n int, links []Edge) (edges []Edge) {
	groups := join.NewPartition(n)
	for _, link := range links {
		groups.Join(link.A, link.B)
	}
	for i := range n {
		if first := groups.Find(i); first != i {
			edges = append(edges, Edge{A: first, B: i})
		}
	}
	return sorted(edges)
}

// cosines returns a fast and a slow way to find the pairs whose word counts have a cosine of 0.5 or more. Each
// edge's value is the cosine in millionths.
func (c *Catalog) cosines() Twin {
	space := prose.Raw(prose.NewCatalog(c.texts, c.lexicon, &join.Meter{}))
	millionths := func(cosine float64) int { return int(math.Round(cosine * 1e6)) }
	return Twin{
		Name: "cosine",
		Fast: func() []Edge {
			return sorted(lists.Map(space.Above(threshold), func(m prose.Match) Edge { return Edge{m.A, m.B, millionths(m.Cosine)} }))
		},
		Slow: func() []Edge {
			vectors, rows := space.Vectors, make([][]Edge, len(space.Vectors))
			parallel.Workers(len(vectors), func() func(int) {
				dense := make([]float32, c.lexicon.Len())
				return func(a int) {
					clear(dense)
					for _, w := range vectors[a].Terms {
						dense[w.Term] = w.Weight
					}
					for b := a + 1; b < len(vectors); b++ {
						dot := 0.0
						for _, w := range vectors[b].Terms {
							dot += float64(dense[w.Term]) * float64(w.Weight)
						}
						if squares := vectors[a].Square * vectors[b].Square; dot > 0 && dot*dot >= threshold*threshold*squares {
							rows[a] = append(rows[a], Edge{a, b, millionths(dot / math.Sqrt(squares))})
						}
					}
				}
			})
			return slices.Concat(rows...)
		},
	}
}

// duplicateScenarios returns a fast and a slow way to find identical scenarios. Its result has an edge from the
// first scenario of each such set to each other member.
func (c *Catalog) duplicateScenarios() Twin {
	type place struct {
		path string
		line int
	}
	position, nodes := map[place]int{}, make([]string, len(c.scenarios))
	for i, s := range c.scenarios {
		position[place{s.Path, s.Line}], nodes[i] = i, s.Path[:strings.LastIndexByte(s.Path, '/')+1]
	}
	return Twin{
		Name: "scenarios",
		Fast: func() (edges []Edge) {
			for _, group := range scenario.Groups(c.scenarios, scenario.CrossNode) {
				if first := group.Members[0]; group.Kind == scenario.ExactDuplicate {
					for _, member := range group.Members[1:] {
						edges = append(edges, Edge{A: position[place{first.Path, first.Line}], B: position[place{member.Path, member.Line}]})
					}
				}
			}
			return sorted(edges)
		},
		Slow: func() []Edge {
			return stars(len(nodes), allPairs(len(nodes), func(a, b int) (int, bool) {
				x, y := &c.scenarios[a], &c.scenarios[b]
				return 0, x.Steps == y.Steps && x.Length > 0 && x.Background == y.Background && nodes[a] != nodes[b]
			}))
		},
	}
}

// ownWords returns a function that counts the words of a body that are not boilerplate. Boilerplate
// is text that at least prose.BoilerplateSpread distinct bodies have. Only runs of at least
// prose.OwnStretch other words are counted.
func (c *Catalog) ownWords() func(body int) int {
	type shingle [5]uint32
	holders := sync.OnceValue(func() map[shingle]int {
		bodies := lists.UniqueBy(c.texts, func(text prose.Text) string { return fmt.Sprint(text.Body) })
		return lists.Counts(lists.FlatMap(bodies, func(text prose.Text) (own []shingle) {
			for start := 0; len(text.Body) >= prose.MinWords && start+len(shingle{}) <= len(text.Body); start++ {
				own = append(own, shingle(text.Body[start:]))
			}
			return lists.Unique(own)
		}))
	})
	return func(body int) (own int) {
		words := c.texts[body].Body
		stretch, coveredUpTo := 0, 0
		for at := 0; at <= len(words); at++ {
			if at+len(shingle{}) <= len(words) && holders()[shingle(words[at:])] >= prose.BoilerplateSpread {
				coveredUpTo = at + len(shingle{})
			}
			if at < len(words) && at >= coveredUpTo {
				stretch++
				continue
			}
			if stretch >= prose.OwnStretch {
				own += stretch
			}
			stretch = 0
		}
		return own
	}
}
