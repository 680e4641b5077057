// Package score measures a detector against labelled pairs. The subfolder "data" holds the labels
// of the public benchmark, which is run by "make accuracy".
package score

import (
	"cmp"
	"math"
	"path"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// None is the Level of a pair for which the detector reported nothing.
const None corpus.Level = "none"

// A Pair is two skills with their true label, and the result that a detector gave for them.
type Pair struct {
	Left       string        `json:"left"`
	Right      string        `json:"right"`
	Label      string        `json:"label"`
	Likelihood float64       `json:"likelihood"`
	Level      corpus.Level  `json:"level"`
	Rule       detector.Rule `json:"rule"`
}

// IsOverlap reports whether the label says that the two skills overlap: it is "duplicate", or
// "competing" (a request could go to either).
func (p Pair) IsOverlap() bool { return detector.Label{Label: p.Label}.IsOverlap() }

// IsBlocked reports whether the detector reported the pair as an error.
func (p Pair) IsBlocked() bool { return p.Level == corpus.Error }

// IsReported reports whether the detector reported the pair as an error or a warning.
func (p Pair) IsReported() bool { return p.IsBlocked() || p.Level == corpus.Warning }

// Gate returns a Pair for each label, with the likelihood that index gives to the two skills being
// duplicates, and the level and rule of its most severe finding about both. index should have been
// built without labels, since they would affect the findings.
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
			if detector.Define(f.Rule).IsAboutPair && (f.Parts == nil || f.Level != corpus.Note) {
				findingsOf[member.Path] = append(findingsOf[member.Path], i)
			}
		}
	}
	// findingsAbout lists, most severe first, the findings that name an entry, and those about its text
	// or code that name a copy of it. If the pair's other entry is itself such a copy, only the former count.
	findingsAbout := func(id, otherID string) []int {
		entry, _, _ := index.Entry(id) // Assess has found both entries.
		other, _, _ := index.Entry(otherID)
		twins := index.Twins(entry.Main.Path)
		if slices.Contains(twins, other.Main.Path) {
			return findingsOf[entry.Main.Path]
		}
		ofCopies := lists.FlatMap(twins[1:], func(main string) []int { return findingsOf[main] })
		return lists.Set(findingsOf[entry.Main.Path], slices.DeleteFunc(ofCopies, func(f int) bool { return detector.Define(findings[f].Rule).IsAboutNames }))
	}
	pairs := make([]Pair, len(labels))
	for i, label := range labels {
		pairs[i] = Pair{Left: label.Left, Right: label.Right, Label: label.Label, Likelihood: assessments[i].Likelihood, Level: None}
		left, right := findingsAbout(folders[i][0], folders[i][1]), findingsAbout(folders[i][1], folders[i][0])
		if at := slices.IndexFunc(left, func(f int) bool { return slices.Contains(right, f) }); at >= 0 {
			pairs[i].Level, pairs[i].Rule = findings[left[at]].Level, findings[left[at]].Rule
		}
	}
	return pairs, nil
}

// Scored is the score that another detector gives to two skills. Each is named by its folder or its
// SKILL.md file.
type Scored struct {
	Left  string  `json:"left"`
	Right string  `json:"right"`
	Score float64 `json:"score"`
}

// Other returns each labelled pair with the score that another detector gave it, or with 0 if scored
// lacks the pair.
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

// A Result holds the accuracy of one detector. A rate whose denominator is zero is nil.
type Result struct {
	Blocking         Rates      `json:"blocking"` // counting only errors as detections
	Reported         Rates      `json:"reported"` // counting errors and warnings as detections
	ByRule           []RuleRate `json:"by_rule"`
	AveragePrecision *float64   `json:"average_precision"`
	Pairs            []Pair     `json:"pairs"`
}

// Rates holds the precision and recall of a set of findings, with 95% intervals.
type Rates struct {
	Precision         *float64    `json:"precision"`
	Recall            *float64    `json:"recall"`
	PrecisionInterval *[2]float64 `json:"precision_interval"`
	RecallInterval    *[2]float64 `json:"recall_interval"`
	Right             int         `json:"right"`
	Found             int         `json:"found"`
	Overlaps          int         `json:"overlaps"`
}

// A RuleRate holds the precision and recall of one rule, counting its errors and warnings.
type RuleRate struct {
	Rule detector.Rule `json:"rule"`
	Rates
}

// Measure computes all the metrics for a list of pairs.
func Measure(pairs []Pair) Result {
	result := Result{Blocking: RatesOf(pairs, Pair.IsBlocked), Reported: RatesOf(pairs, Pair.IsReported), ByRule: []RuleRate{}, Pairs: pairs}
	for _, rule := range detector.Rules() {
		if rates := RatesOf(pairs, func(p Pair) bool { return p.Rule == rule.Name && p.IsReported() }); rates.Found > 0 {
			result.ByRule = append(result.ByRule, RuleRate{rule.Name, rates})
		}
	}
	if curve := Curve(pairs); len(curve) > 0 {
		result.AveragePrecision = new(lists.Sum(curve, func(p Point) float64 { return p.Precision }) / float64(len(curve)))
	}
	return result
}

// RatesOf computes the precision and recall of a detector that reports exactly the pairs for which
// isFound returns true.
func RatesOf(pairs []Pair, isFound func(Pair) bool) Rates {
	found := lists.Filter(pairs, isFound)
	r := Rates{Right: lists.Count(found, Pair.IsOverlap), Found: len(found), Overlaps: lists.Count(pairs, Pair.IsOverlap)}
	r.Precision, r.PrecisionInterval = share(r.Right, r.Found)
	r.Recall, r.RecallInterval = share(r.Right, r.Overlaps)
	return r
}

// share returns the proportion hits/of and its 95% Wilson confidence interval, which is valid even
// for small counts and proportions near 0 or 1. Both results are nil if the denominator is 0.
func share(hits, of int) (*float64, *[2]float64) {
	if of == 0 {
		return nil, nil
	}
	const z = 1.96
	n := float64(of)
	p := float64(hits) / n
	centre, half := (p+z*z/(2*n))/(1+z*z/n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))/(1+z*z/n)
	return &p, &[2]float64{max(0, centre-half), min(1, centre+half)}
}

// A Point is one point of a precision-recall curve. It gives the recall and precision of reporting
// all pairs from the top of the ranking down to one of the true overlaps.
type Point struct{ Recall, Precision float64 }

// Curve ranks pairs by descending Likelihood, and returns the precision-recall curve, with a point
// for each true overlap. Among pairs with equal scores the true overlaps are ranked last, so that
// ties cannot flatter the detector.
func Curve(pairs []Pair) (curve []Point) {
	// The sort is stable, so among equal scores the pairs that do not overlap stay first.
	overlaps, others := lists.Split(pairs, Pair.IsOverlap)
	ranked := slices.Concat(others, overlaps)
	slices.SortStableFunc(ranked, func(a, b Pair) int { return cmp.Compare(b.Likelihood, a.Likelihood) })
	for rank, pair := range ranked {
		if pair.IsOverlap() {
			hits := float64(len(curve) + 1)
			curve = append(curve, Point{hits / float64(len(overlaps)), hits / float64(rank+1)})
		}
	}
	return curve
}
