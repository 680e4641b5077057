package main

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTheFitFindsTheWeightsThatMadeTheLabels(t *testing.T) {
	truth, random := model{bias: -1}, rand.New(rand.NewPCG(1, 1))
	truth.weights[0], truth.weights[1] = 2, -1
	pairs := make([]pair, 5000)
	for i := range pairs {
		p := &pairs[i]
		p.pool, p.Label.Label, p.features[0], p.features[1], p.features[2] = more, "distinct", random.NormFloat64(), random.NormFloat64(), random.NormFloat64()
		if random.Float64() < truth.likelihood(p.features) {
			p.Label.Label = "duplicate"
		}
	}
	got := fit(pairs)
	for i, want := range truth.weights {
		if math.Abs(got.weights[i]-want) > 0.15 || math.Abs(got.bias-truth.bias) > 0.15 {
			t.Fatalf("the fit is %.2f, with bias %.2f", got.weights, got.bias)
		}
	}
}
