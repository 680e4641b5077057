package main

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"github.com/overlap-lint/overlap/corpus/lists"
	"github.com/overlap-lint/overlap/detector"
)

// penalty is the strength of the L2 regularisation in fit, which applies to the weights of the
// standardised features. It was set before the features were chosen, and not tuned.
const penalty = 5.0

// poolWeights gives the weight of a labelled pair in the regression, according to its pool (how the
// pair was chosen). The pairs in "near" were labelled twice, so they are more reliable. Those in
// "removed", which a maintainer removed as duplicates, are the most reliable.
var poolWeights = map[string]float64{near: 2, removed: 3, more: 1, drawn: 1, blocked: 1, far: 1}

type model struct {
	bias           float64
	weights, means detector.Features
}

func (m model) likelihood(f detector.Features) float64 {
	sum := m.bias
	for i, value := range f {
		sum += m.weights[i] * (value - m.means[i])
	}
	return 1 / (1 + math.Exp(-sum))
}

// fit fits a logistic regression to the labelled pairs, with an L2 penalty.
func fit(pairs []pair) model {
	var means, deviations detector.Features
	for i := range means {
		values := lists.Map(pairs, func(p pair) float64 { return p.features[i] })
		means[i], deviations[i] = stat.MeanStdDev(values, nil)
		deviations[i] = max(deviations[i], 1e-9)
	}
	modelOf := func(x []float64) model {
		m := model{bias: x[len(means)], means: means}
		for i := range means {
			m.weights[i] = x[i] / deviations[i]
		}
		return m
	}
	lossAndSlope := func(slope, x []float64) (loss float64) {
		clear(slope)
		for i, w := range x[:len(means)] {
			loss, slope[i] = loss+penalty*w*w/2, penalty*w
		}
		m := modelOf(x)
		for _, p := range pairs {
			got, want := m.likelihood(p.features), 0.0
			if p.IsOverlap() {
				want = 1
			}
			loss -= poolWeights[p.pool] * math.Log(1-math.Abs(got-want))
			miss := poolWeights[p.pool] * (got - want)
			for i, value := range p.features {
				slope[i] += miss * (value - means[i]) / deviations[i]
			}
			slope[len(means)] += miss
		}
		return loss
	}
	start := make([]float64, len(means)+1)
	// The error is ignored: the loss is convex, so Minimize fails only when it is so close to the
	// minimum that its steps are too small to measure.
	result, _ := optimize.Minimize(optimize.Problem{
		Func: func(x []float64) float64 { return lossAndSlope(make([]float64, len(x)), x) },
		Grad: func(slope, x []float64) { lossAndSlope(slope, x) },
	}, start, &optimize.Settings{GradientThreshold: 1e-4}, &optimize.LBFGS{})
	return modelOf(result.X)
}

func (m model) file() []byte {
	text := fmt.Appendf(nil, "# Written by make fit. Log-odds are the bias, and each weight times its feature less the mean.\n# feature weight mean\n%-22s %8.3f %7.3f\n",
		"bias", m.bias, 0.0)
	for i, name := range m.weights.Names() {
		text = fmt.Appendf(text, "%-22s %8.3f %7.3f\n", name, m.weights[i], m.means[i])
	}
	return text
}
