package likelihood

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryFeatureHasOneWeight(t *testing.T) {
	var named []string
	for line := range strings.Lines(weightsFile) {
		if !strings.HasPrefix(line, "#") {
			named = append(named, strings.Fields(line)[0])
		}
	}
	weights := fitted().weights
	if want := append([]string{"bias"}, Features{}.Names()...); !slices.Equal(named, want) || slices.Contains(weights[:], 0) {
		t.Errorf("weights.txt has %v, and the model needs a number for each of %v; run make fit", named, want)
	}
}
