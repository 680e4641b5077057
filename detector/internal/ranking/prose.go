package ranking

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/corpus/parallel"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/prose"
)

// A Resemblance is two skills that are alike in wording. A's name sorts before B's.
type Resemblance struct {
	A          string   `json:"a"`
	B          string   `json:"b"`
	APath      string   `json:"a_path"`
	BPath      string   `json:"b_path"`
	Similarity float64  `json:"similarity"`
	SharedTop  []string `json:"shared_top"`
}

// Resemblances returns the top matches, highest first and ties by name; 0 is all.
func Resemblances(x *index.Index, space prose.Space, matches []prose.Match, top int) []Resemblance {
	matches, _ = lists.First(ranked(x, matches), top)
	pairs := make([]Resemblance, len(matches))
	parallel.Workers(len(matches), func() func(int) {
		comparer := space.Comparer()
		return func(i int) {
			a, b := &x.Entries[matches[i].A], &x.Entries[matches[i].B]
			_, shared := comparer.Compare(matches[i].A, matches[i].B)
			pairs[i] = Resemblance{a.Name, b.Name, a.Path, b.Path, matches[i].Cosine, shared}
		}
	})
	return pairs
}

// ranked rounds the scores as they are shown, and puts each pair and the list in order.
func ranked(x *index.Index, matches []prose.Match) []prose.Match {
	byName, rank := lists.Range(len(x.Entries)), make([]int, len(x.Entries))
	slices.SortStableFunc(byName, func(a, b int) int { return cmp.Compare(x.Entries[a].FolderName, x.Entries[b].FolderName) })
	for place, s := range byName {
		rank[s] = place
	}
	for i, m := range matches {
		if rank[m.A] > rank[m.B] {
			m.A, m.B = m.B, m.A
		}
		matches[i] = prose.Match{A: m.A, B: m.B, Cosine: finding.Round(m.Cosine)}
	}
	slices.SortFunc(matches, func(m, n prose.Match) int {
		return cmp.Or(cmp.Compare(n.Cosine, m.Cosine), rank[m.A]-rank[n.A], rank[m.B]-rank[n.B])
	})
	return matches
}

// Cosines scores pairs of skills, each given by its folder. A folder with no skill scores 0.
func Cosines(x *index.Index, space prose.Space, pairs [][2]string) []float64 {
	cosines, comparer := make([]float64, len(pairs)), space.Comparer()
	for i, pair := range pairs {
		a, hasLeft := x.WithID(pair[0])
		if b, hasRight := x.WithID(pair[1]); hasLeft && hasRight {
			cosines[i], _ = comparer.Compare(a, b)
		}
	}
	return cosines
}
