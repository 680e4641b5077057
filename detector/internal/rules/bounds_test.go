package rules

import (
	"testing"

	"github.com/overlap-lint/overlap/detector/internal/likelihood"
)

// Each pair is at the bounds of one of the ways in which docs/rules.md says that a rule holds.
func TestARuleHoldsAtItsBoundsAndNotJustBelow(t *testing.T) {
	sameJob := func(pair likelihood.Pair) bool { return IsSameJob(pair, 0.6) }
	for name, c := range map[string]struct {
		holds func(likelihood.Pair) bool
		pair  likelihood.Pair
	}{
		"most text, and likely":          {IsFork, likelihood.Pair{OwnText: MostText, Likelihood: mostTextLikelihood}},
		"most text, and one description": {IsFork, likelihood.Pair{OwnText: MostText, Description: triggerCosine}},
		"most text in a bundle":          {IsFork, likelihood.Pair{MovedText: MostText}},
		"absorbed": {
			IsFork, likelihood.Pair{OwnText: absorbedText, LengthRatio: absorbedRatio, Likelihood: mostTextLikelihood},
		},
		"much text":             {IsFork, likelihood.Pair{OwnText: muchText, Likelihood: muchTextLikelihood}},
		"much text in a bundle": {IsFork, likelihood.Pair{MovedText: muchText, Likelihood: muchTextLikelihood}},
		"forked several times":  {IsFork, likelihood.Pair{CommonText: MostText, Likelihood: muchTextLikelihood}},
		"one trigger":           {IsSameTrigger, likelihood.Pair{Description: triggerCosine}},
		"one trigger from a template": {
			IsSameTrigger, likelihood.Pair{Description: triggerCosine, FromTemplate: true, Likelihood: triggerLikelihood},
		},
		"one job": {sameJob, likelihood.Pair{Likelihood: 0.6}},
	} {
		pair := &c.pair
		if !c.holds(*pair) {
			t.Errorf("%s: it does not hold", name)
		}
		for _, measure := range []*float64{&pair.OwnText, &pair.CommonText, &pair.MovedText, &pair.LengthRatio, &pair.Description, &pair.Likelihood} {
			bound := *measure
			if *measure *= 0.99; bound > 0 && c.holds(*pair) {
				t.Errorf("%s: it holds for %+v", name, *pair)
			}
			*measure = bound
		}
	}
}
