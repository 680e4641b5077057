package ranking

import (
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector/internal/finding"
	"github.com/overlap-lint/overlap/detector/internal/index"
	"github.com/overlap-lint/overlap/detector/internal/likelihood"
	"github.com/overlap-lint/overlap/detector/internal/rules"
)

// A Newcomer is the verdict on one new skill.
type Newcomer struct {
	Path    string      `json:"path"`
	Outcome string      `json:"outcome"` // "blocked", "passed", or "present" if the catalog has the very same skill
	Nearest []Neighbour `json:"nearest"`
}

// A Neighbour is one of the skills nearest to a newcomer.
type Neighbour struct {
	Path       string  `json:"path"`
	Likelihood float64 `json:"likelihood"`
}

// Newcomers returns a verdict for each of some skills, given the findings that are shown.
func Newcomers(x *index.Index, space *likelihood.Space, skills []int, findings []finding.Finding) []Newcomer {
	isBlocked := map[string]bool{}
	for _, f := range findings {
		for _, member := range f.Members {
			isBlocked[member.Path] = isBlocked[member.Path] || f.Level == corpus.Error
		}
	}
	newcomers := make([]Newcomer, len(skills))
	for i, pairs := range space.Nearest(skills, rules.Nearest) {
		newcomers[i] = Newcomer{x.Entries[skills[i]].Path, "passed", []Neighbour{}}
		if x.Entries[skills[i]].IsCandidate && x.IsPresent(skills[i]) {
			newcomers[i].Outcome = "present"
		} else if isBlocked[newcomers[i].Path] {
			newcomers[i].Outcome = "blocked"
		}
		for _, pair := range pairs {
			newcomers[i].Nearest = append(newcomers[i].Nearest, Neighbour{x.Entries[pair.A+pair.B-skills[i]].Path, pair.Likelihood})
		}
	}
	return newcomers
}
