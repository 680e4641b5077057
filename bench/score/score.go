// Package score measures a detector against labelled pairs. The folder data
// holds the labels of the public benchmark, which make accuracy runs.
package score

import (
	"path"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// None is the level of a pair that no finding is about.
const None corpus.Level = "none"

// A Pair is a labelled pair, and what a detector made of it.
type Pair struct {
	Left       string        `json:"left"`
	Right      string        `json:"right"`
	Label      string        `json:"label"`
	Likelihood float64       `json:"likelihood"`
	Level      corpus.Level  `json:"level"`
	Rule       detector.Rule `json:"rule"`
}

// IsOverlap reports whether the label is duplicate or competing.
func (p Pair) IsOverlap() bool { return detector.Label{Label: p.Label}.IsOverlap() }

// IsBlocked reports whether the pair is an error.
func (p Pair) IsBlocked() bool { return p.Level == corpus.Error }

// IsReported reports whether the pair is an error or a warning.
func (p Pair) IsReported() bool { return p.IsBlocked() || p.Level == corpus.Warning }

// Gate returns each labelled pair with its likelihood and its most severe finding. index should
// have been built without labels.
func Gate(index *detector.Index, labels []detector.Label) ([]Pair, error) {
	folders := lists.Map(labels, func(label detector.Label) [2]string {
		return [2]string{path.Clean(label.Left), path.Clean(label.Right)}
	})
	assessments, err := index.Assess(folders)
	if err != nil {
		return nil, err
	}
	findings, findingsOf := index.Report().Findings, map[string][]int{}
	for i, f := range findings {
		for _, member := range f.Members {
			if folder := corpus.IDOf(member.Path); detector.Define(f.Rule).IsAboutPair && (f.Parts == nil || f.Level != corpus.Note) {
				findingsOf[folder] = append(findingsOf[folder], i)
			}
		}
	}
	pairs := make([]Pair, len(labels))
	for i, label := range labels {
		pairs[i] = Pair{Left: label.Left, Right: label.Right, Label: label.Label, Likelihood: assessments[i].Likelihood, Level: None}
		left, right := findingsOf[folders[i][0]], findingsOf[folders[i][1]]
		if at := slices.IndexFunc(left, func(f int) bool { return slices.Contains(right, f) }); at >= 0 {
			pairs[i].Level, pairs[i].Rule = findings[left[at]].Level, findings[left[at]].Rule
		}
	}
	return pairs, nil
}

// A Scored pair is what another detector says of two skills, by their folders or their SKILL.md files.
type Scored struct {
	Left  string  `json:"left"`
	Right string  `json:"right"`
	Score float64 `json:"score"`
}

// Other gives each label another detector's score, or 0 if that has none.
func Other(scored []Scored, labels []detector.Label) []Pair {
	key := func(a, b string) [2]string {
		a, b = corpus.IDOf(path.Clean(a)), corpus.IDOf(path.Clean(b))
		return [2]string{min(a, b), max(a, b)}
	}
	scores := make(map[[2]string]float64, len(scored))
	for _, s := range scored {
		scores[key(s.Left, s.Right)] = s.Score
	}
	return lists.Map(labels, func(label detector.Label) Pair {
		return Pair{Left: label.Left, Right: label.Right, Label: label.Label, Likelihood: scores[key(label.Left, label.Right)], Level: None}
	})
}
