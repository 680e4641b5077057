// Package calibrate says what max-overlap should be for a catalog, and what that value would catch.
package calibrate

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/detector"
)

// A Status says whether there is a value to recommend.
type Status string

// The statuses.
const (
	OK               Status = "ok"
	InsufficientData Status = "insufficient-data" // no pair is judged
	Saturated        Status = "saturated"         // no multiple of 0.05 is in the band
)

// Advice is the band for a catalog, and where its threshold stands. What is undefined is nil.
type Advice struct {
	Status      Status     `json:"status"`
	Ceiling     *float64   `json:"ceiling"`
	CeilingPair *[2]string `json:"ceiling_pair"`
	Band        *Band      `json:"band"`
	Recommended *float64   `json:"recommended"`
	Current     float64    `json:"current"`
	InBand      *bool      `json:"in_band"`
}

// A Band is the thresholds that pass every pair the catalog has, and still catch one not much closer.
type Band struct {
	Above float64 `json:"above"`
	UpTo  float64 `json:"up_to"`
}

// NeedsChange reports whether the threshold is outside the band, and there is a better one.
func (a Advice) NeedsChange() bool { return a.Status == OK && !*a.InBand }

// Advise finds the ceiling, the band and the value to set. It scores nothing again.
func Advise(index *detector.Index) Advice {
	return advise(ceilingPairs(index), index.Policy().MaxOverlap)
}

// ceilingPairs returns the pairs that can set the ceiling, highest first.
// Containment 1.0 is left out: no threshold would excuse it.
func ceilingPairs(index *detector.Index) []detector.Pair {
	pairs := slices.DeleteFunc(index.Judged(), detector.Pair.Subsumed)
	slices.SortFunc(pairs, func(p, q detector.Pair) int {
		return cmp.Or(cmp.Compare(q.Containment(), p.Containment()), cmp.Compare(p.A, q.A), cmp.Compare(p.B, q.B))
	})
	return pairs
}

func advise(pairs []detector.Pair, current float64) Advice {
	if len(pairs) == 0 {
		return Advice{Status: InsufficientData, Current: current}
	}
	ceiling := pairs[0].Score()
	advice := Advice{
		Status: Saturated, Current: current, InBand: new(inBand(detector.Decimal(current), ceiling)),
		Ceiling: new(ceiling.Float()), CeilingPair: &[2]string{pairs[0].Left, pairs[0].Right},
		Band: &Band{Above: ceiling.Float(), UpTo: min(1, times(ceiling, bandPercent).Float())},
	}
	for step := int64(1); step < steps; step++ {
		if threshold := (detector.Fraction{Num: step, Den: steps}); inBand(threshold, ceiling) {
			advice.Status, advice.Recommended = OK, new(threshold.Float())
			if !times(ceiling, headroomPercent).Above(threshold) {
				break
			}
		}
	}
	return advice
}

const (
	steps           = 20  // a recommendation is a multiple of 0.05
	bandPercent     = 150 // of the ceiling: the top of the band
	headroomPercent = 115 // of the ceiling: room for the closest pair to grow
)

func times(f detector.Fraction, percent int64) detector.Fraction {
	return detector.Fraction{Num: f.Num * percent, Den: f.Den * 100}
}

func inBand(threshold, ceiling detector.Fraction) bool {
	return threshold.Above(ceiling) && !threshold.Above(times(ceiling, bandPercent)) && threshold.Num < threshold.Den
}
