package ranking

import (
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// A Newcomer is the result for one new entry: whether it is blocked, and which existing entries are
// most similar.
type Newcomer struct {
	Agent   string `json:"agent,omitempty"` // set if the entry was compared with what an agent loads
	Path    string `json:"path"`
	Outcome string `json:"outcome"` // "blocked", "passed", or "present" if the catalog has the very same skill
	// CompetesWith has the paths of the entries that it may duplicate: the other members of its
	// errors, warnings and leads.
	CompetesWith []string    `json:"competes_with"`
	Nearest      []Neighbour `json:"nearest"`
}

// A Neighbour is one of the skills nearest to a newcomer.
type Neighbour struct {
	Path       string  `json:"path"`
	Likelihood float64 `json:"likelihood"`
}

// Newcomers returns a verdict for each of some skills, given the findings that are shown.
func Newcomers(x *index.Index, space *likelihood.Space, skills []int, findings []finding.Finding) []Newcomer {
	isBlocked, loud := map[string]bool{}, map[string][][]finding.Member{}
	for _, f := range findings {
		for _, member := range f.Members {
			isBlocked[member.Path] = isBlocked[member.Path] || f.Level == corpus.Error
			if rules.SaysOverlap(f) {
				loud[member.Path] = append(loud[member.Path], f.Members)
			}
		}
	}
	newcomers := make([]Newcomer, len(skills))
	for i, pairs := range space.Nearest(skills, rules.Nearest) {
		main := x.Entries[skills[i]].Path
		newcomers[i] = Newcomer{Path: main, Outcome: "passed", CompetesWith: rivalsOf(main, loud[main])}
		if x.Entries[skills[i]].IsCandidate && x.IsPresent(skills[i]) {
			newcomers[i].Outcome = "present"
		} else if isBlocked[newcomers[i].Path] {
			newcomers[i].Outcome = "blocked"
		}
		newcomers[i].Nearest = lists.Map(pairs, func(pair likelihood.Pair) Neighbour {
			return Neighbour{x.Entries[pair.Other(skills[i])].Path, pair.Likelihood}
		})
	}
	return newcomers
}

// maxRivals limits the competitors listed for each new skill, so that thousands of new copies do
// not each list all the others.
const maxRivals = 12

func rivalsOf(newcomer string, findings [][]finding.Member) []string {
	rivals := []string{}
	for _, members := range findings {
		for i := 0; i < len(members) && len(rivals) < maxRivals; i++ {
			if path := members[i].Path; path != newcomer && !slices.Contains(rivals, path) {
				rivals = append(rivals, path)
			}
		}
	}
	return rivals
}
