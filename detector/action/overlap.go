package action

import (
	"math"
)

// Floor is the fewest actions that a signature needs to be compared, and the
// fewest distinctive ones that a pair needs to be judged.
const Floor = 5

// An Overlap is what two signatures have in common.
type Overlap struct {
	Shared      int // actions that both have
	Distinctive int // those of them that few other skills have
	Smaller     int // the size of the smaller signature
}

// Containment is the share of the smaller signature that the other holds.
func (o Overlap) Containment() float64 {
	if o.Smaller == 0 {
		return 0
	}
	return float64(o.Shared) / float64(o.Smaller)
}

// Subsumed reports whether every action of one skill is also in the other, and enough of them are
// distinctive.
func (o Overlap) Subsumed() bool { return o.Shared == o.Smaller && o.Distinctive >= Floor }

// A Class says whether a pair is judged, or why not.
type Class string

// The classes; a pair falls in the first that fits.
const (
	UnderFloor     Class = "under_floor"
	UnderMinShared Class = "under_min_shared"
	Family         Class = "family"
	Judged         Class = "judged"
)

// Classify returns the class of a pair.
func Classify(o Overlap, minShared int) Class {
	switch {
	case o.Smaller < Floor:
		return UnderFloor
	case o.Shared < minShared:
		return UnderMinShared
	case o.Distinctive < Floor || 2*o.Distinctive < o.Shared:
		return Family
	default:
		return Judged
	}
}

// A Fraction is a score or a threshold that compares exactly: in floating
// point, 1.5 × 0.6 is less than 0.9.
type Fraction struct{ Num, Den int64 }

// Decimal reads a threshold to nine places.
func Decimal(value float64) Fraction { return Fraction{Num: int64(math.Round(value * 1e9)), Den: 1e9} }

// Above reports whether f is strictly greater than other.
func (f Fraction) Above(other Fraction) bool { return f.Num*other.Den > other.Num*f.Den }

// Float is the fraction for display.
func (f Fraction) Float() float64 { return float64(f.Num) / float64(f.Den) }

// Score is Containment as a Fraction.
func (o Overlap) Score() Fraction { return Fraction{int64(o.Shared), int64(o.Smaller)} }
