package score

import (
	"cmp"
	"math"
	"slices"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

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

// A RuleRate is the rates of one rule's errors and warnings.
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
		sum := 0.0
		for _, point := range curve {
			sum += point.Precision
		}
		result.AveragePrecision = new(sum / float64(len(curve)))
	}
	return result
}

// RatesOf computes the rates of a detector that reports the pairs which pass the given test.
func RatesOf(pairs []Pair, isFound func(Pair) bool) Rates {
	found := lists.Filter(pairs, isFound)
	r := Rates{Right: lists.Count(found, Pair.IsOverlap), Found: len(found), Overlaps: lists.Count(pairs, Pair.IsOverlap)}
	r.Precision, r.PrecisionInterval = share(r.Right, r.Found)
	r.Recall, r.RecallInterval = share(r.Right, r.Overlaps)
	return r
}

// share returns hits/of and its 95% Wilson interval, which is valid even for small counts and rates
// near 0 or 1.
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

// A Point is the recall and precision of the ranking down to one overlapping pair.
type Point struct{ Recall, Precision float64 }

// Curve returns the precision-recall curve, with a point for each true overlap in the ranking. Ties
// count against the detector.
func Curve(pairs []Pair) (curve []Point) {
	// The sort is stable, so among equal scores the pairs that do not overlap stay first.
	ranked := slices.Concat(lists.Filter(pairs, func(p Pair) bool { return !p.IsOverlap() }), lists.Filter(pairs, Pair.IsOverlap))
	slices.SortStableFunc(ranked, func(a, b Pair) int { return cmp.Compare(b.Likelihood, a.Likelihood) })
	for rank, pair := range ranked {
		if pair.IsOverlap() {
			hits := float64(len(curve) + 1)
			curve = append(curve, Point{hits, hits / float64(rank+1)})
		}
	}
	for i := range curve {
		curve[i].Recall /= float64(len(curve))
	}
	return curve
}
