// Package likelihood says, from 0 to 1, whether a maintainer would merge two
// skills or want a hand-off between them. The model is a logistic regression
// over named features; weights.txt holds it, and make fit writes that.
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
		sum += float64(m.weights[i] * (value - m.means[i])) // Rounded apart, so that every processor agrees.
	}
	return 1 / (1 + math.Exp(-sum))
}

// A Reason is what one feature adds to a pair's log-odds, beside an average labelled pair.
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
		reasons[i] = Reason{features[i].name, features[i].doc, math.Round(100*value) / 100, math.Round(100*m.weights[i]*(value-m.means[i])) / 100}
	}
	slices.SortStableFunc(reasons, func(a, b Reason) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
	return reasons
}
