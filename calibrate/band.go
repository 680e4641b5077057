// Package calibrate recommends a value of max-overlap for a catalog, and measures what that value
// would catch.
//
// A pair's overlap, or containment, is the share of the smaller skill's actions that the other
// skill also has. The ceiling is the highest overlap among the accepted pairs, which are those not
// taken for duplicates. A good threshold lies in a band just above the ceiling: high enough to pass
// those pairs, and low enough to catch a slightly closer one. Advise computes that band. Run also
// generates duplicates of real skills, and counts how many are caught.
package calibrate

import (
	"cmp"
	"slices"

	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/detector/action"
)

// A Status says whether calibration found a value of max-overlap to recommend.
type Status string

// The statuses.
const (
	OK               Status = "ok"
	InsufficientData Status = "insufficient-data" // no pair shares enough actions to be compared, apart from outliers and labelled pairs
	Saturated        Status = "saturated"         // no multiple of 0.05 is both in the Band and low enough to catch the outliers
)

// Advice holds the range of good values for max-overlap (the band), and says whether the current value
// is in it. A field is nil if the catalog has too little data to compute it.
type Advice struct {
	Status      Status     `json:"status"`
	Ceiling     *float64   `json:"ceiling"`
	CeilingPair *[2]string `json:"ceiling_pair"`
	Band        *Band      `json:"band"`
	Recommended *float64   `json:"recommended"`
	Current     float64    `json:"current"`
	InBand      *bool      `json:"in_band"`
	JudgedPairs int        `json:"judged_pairs"` // pairs that share enough actions to be compared, including Outliers and LabelledPairs
	// LabelledPairs counts the pairs that were ignored when the highest overlap (Ceiling) was
	// computed, because they are labelled distinct.
	LabelledPairs int        `json:"labelled_pairs"`
	Outliers      *[]Outlier `json:"outliers"` // a pointer, so that Advice stays comparable
}

// An Outlier is an unlabelled pair whose overlap is above the default max-overlap. It is assumed to
// be a duplicate until it is labelled distinct.
type Outlier struct {
	Pair        [2]string `json:"pair"`
	Containment float64   `json:"containment"`
	Declared    bool      `json:"declared"`
}

// weakEvidence is the fewest pairs from which the ceiling (the highest overlap among pairs that are
// not taken for duplicates) can be trusted. With fewer, it is mostly chance.
const weakEvidence = 10

// RestsOn returns the number of accepted pairs (those not taken for duplicates), of which a.Ceiling
// is the highest overlap. It also reports whether they are too few to trust a.Ceiling.
func (a Advice) RestsOn() (pairs int, isWeak bool) {
	pairs = a.JudgedPairs - len(*a.Outliers) - a.LabelledPairs
	return pairs, pairs < weakEvidence
}

// A Band is the range of good values for max-overlap. They are above the highest overlap of any
// accepted pair (one not taken for a duplicate), so that all such pairs pass, and at most 1.5 times
// that overlap, so that a somewhat closer pair is still caught.
type Band struct {
	Above float64 `json:"above"`
	UpTo  float64 `json:"up_to"`
}

// NeedsChange reports whether the current max-overlap is outside the range of good values (a.Band),
// and a better value can be recommended.
func (a Advice) NeedsChange() bool { return a.Status == OK && !*a.InBand }

// Advise computes the range of good values of max-overlap for a catalog, and recommends one. It is
// quick, because it uses the overlaps that index already has.
func Advise(index *detector.Index) Advice { return adviseOn(index, index.Judged()) }

// adviseOn is like Advise, but takes the pairs of skills that share enough actions to be compared.
// It adds the pairs with a command or an agent, if the settings let those block.
func adviseOn(index *detector.Index, pairs []detector.Pair) Advice {
	return adviseBeside(pairsOf(slices.Concat(pairs, index.JudgedOthers())), index.Policy().MaxOverlap)
}

const distinct = "distinct"

// judged holds the pairs that share enough actions to affect the recommended max-overlap: accepted
// pairs, which it should pass, and outliers, which it should catch. Each list has the highest
// overlap first.
type judged struct {
	accepted, outliers []detector.Pair
	labelled           int // the number of pairs labelled distinct that are in neither list
}

// toleratedLabels is how many pairs labelled distinct are ignored when max-overlap is chosen,
// starting with the highest overlap. Their labels already stop them from blocking, so a few such
// pairs are no reason to raise the threshold for the whole catalog.
const toleratedLabels = 4

// pairsOf divides pairs into outliers, which the recommended max-overlap should catch, and accepted
// pairs, which it should pass. An outlier is an unlabelled pair whose overlap is above the default
// max-overlap.
//
// Three kinds of pair are in neither list: those that no threshold affects (one skill has all of
// the other's actions, or the two use one tool for different things), those labelled duplicate or
// competing, and the few highest pairs that are labelled distinct (see toleratedLabels).
func pairsOf(pairs []detector.Pair) (j judged) {
	sortPairs(pairs)
	isTolerated := map[[2]int]bool{} // keyed by each skill's group of copies, so that copies of a pair count once
	for _, pair := range pairs {
		switch {
		case pair.Subsumed(), pair.Siblings, pair.Label != "" && pair.Label != distinct:
		case pair.Label == distinct && (isTolerated[pair.Groups] || len(isTolerated) < toleratedLabels):
			isTolerated[pair.Groups] = true
			j.labelled++
		case pair.Label == "" && pair.Score().Above(defaultThreshold()):
			j.outliers = append(j.outliers, pair)
		default:
			j.accepted = append(j.accepted, pair)
		}
	}
	return j
}

func defaultThreshold() action.Fraction {
	return action.Decimal(detector.DefaultPolicy().MaxOverlap)
}

func sortPairs(pairs []detector.Pair) {
	slices.SortStableFunc(pairs, func(p, q detector.Pair) int {
		return cmp.Or(cmp.Compare(q.Containment(), p.Containment()), cmp.Compare(p.A, q.A), cmp.Compare(p.B, q.B))
	})
}

func adviseBeside(j judged, current float64) Advice {
	below, outliers := action.Fraction{Num: 1, Den: 1}, []Outlier{}
	for _, pair := range j.outliers {
		outliers = append(outliers, Outlier{[2]string{pair.Left, pair.Right}, pair.Containment(), pair.Declared})
		if !pair.Declared {
			below = pair.Score()
		}
	}
	advice := advise(j.accepted, current, below)
	advice.JudgedPairs = len(j.accepted) + len(outliers) + j.labelled
	advice.Outliers = &outliers
	advice.LabelledPairs = j.labelled
	return advice
}

// advise computes the range of good thresholds from the accepted pairs, which must be sorted by
// descending overlap. current is the max-overlap in use. The parameter below is an exclusive upper
// limit on the recommendation, so that a suspected duplicate with that overlap is still reported.
func advise(pairs []detector.Pair, current float64, below action.Fraction) Advice {
	if len(pairs) == 0 {
		return Advice{Status: InsufficientData, Current: current}
	}
	ceiling := pairs[0].Score()
	advice := Advice{
		Status: Saturated, Current: current, InBand: new(inBand(action.Decimal(current), ceiling)),
		Ceiling: new(ceiling.Float()), CeilingPair: &[2]string{pairs[0].Left, pairs[0].Right},
		Band: &Band{Above: ceiling.Float(), UpTo: min(1, times(ceiling, bandPercent).Float())},
	}
	for step := int64(1); step < steps; step++ {
		if threshold := (action.Fraction{Num: step, Den: steps}); inBand(threshold, ceiling) && below.Above(threshold) {
			advice.Status, advice.Recommended = OK, new(threshold.Float())
			// Stop at the first value that leaves the margin set by headroomPercent. Also stop once
			// the default max-overlap is reached, since each increase beyond it misses more real
			// duplicates.
			if !times(ceiling, headroomPercent).Above(threshold) || !defaultThreshold().Above(threshold) {
				break
			}
		}
	}
	return advice
}

const (
	steps           = 20  // the recommended max-overlap is a multiple of 1/steps, or 0.05
	bandPercent     = 150 // a good max-overlap is at most this percentage of the highest overlap that must pass
	headroomPercent = 115 // a recommendation is at least this percentage of that overlap, if possible, to allow for edits
)

func times(f action.Fraction, percent int64) action.Fraction {
	return action.Fraction{Num: f.Num * percent, Den: f.Den * 100}
}

func inBand(threshold, ceiling action.Fraction) bool {
	return threshold.Above(ceiling) && !threshold.Above(times(ceiling, bandPercent)) && threshold.Num < threshold.Den
}
