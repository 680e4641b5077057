package action

import "math"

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
