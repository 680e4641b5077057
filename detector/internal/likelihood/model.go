// Package likelihood estimates, from 0 to 1, how likely it is that a maintainer would merge two
// skills or want a hand-off between them. The estimate ranks pairs for review, and never blocks by
// itself.
//
// The model is a logistic regression over the named features in features.go. Its weights are in
// weights.txt, which "make fit" generates from labelled pairs.
package likelihood

import (
	"cmp"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
)

//go:embed weights.txt
var weightsFile string

// A model adds, to its bias, each feature's weight times its distance from the mean.
type model struct {
	bias           float64
	weights, means Features
}

var fitted = sync.OnceValue(func() (m model) {
	for line := range strings.Lines(weightsFile) {
		var name string
		var weight, mean float64
		if n, _ := fmt.Sscan(line, &name, &weight, &mean); n == 3 { // The others are comments.
			if i := slices.Index(m.weights.Names(), name); i >= 0 {
				m.weights[i], m.means[i] = weight, mean
			} else if name == "bias" {
				m.bias = weight
			}
		}
	}
	return m
})

// Of returns the likelihood of a pair.
func Of(f Features) float64 {
	m := fitted()
	sum := m.bias
	for i, value := range f {
		// The conversion prevents a fused multiply-add, whose result differs between processors.
		sum += float64(m.weights[i] * (value - m.means[i]))
	}
	return 1 / (1 + math.Exp(-sum))
}

// A Reason is the contribution of one feature to a pair's log-odds, relative to the average
// labelled pair.
type Reason struct {
	Feature string  `json:"feature"`
	Doc     string  `json:"doc"`
	Value   float64 `json:"value"`
	Effect  float64 `json:"effect"`
}

// Reasons returns every feature, those that weigh most first.
func Reasons(f Features) []Reason {
	m, reasons := fitted(), make([]Reason, len(f))
	for i, value := range f {
		doc := features[i].high
		if value < m.means[i] {
			doc = features[i].low
		}
		effect := m.weights[i] * (value - m.means[i])
		reasons[i] = Reason{Feature: features[i].name, Doc: doc, Value: twoPlaces(value), Effect: twoPlaces(effect)}
	}
	slices.SortStableFunc(reasons, func(a, b Reason) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
	return reasons
}

func twoPlaces(x float64) float64 { return math.Round(100*x) / 100 }
