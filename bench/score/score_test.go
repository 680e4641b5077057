package score

import (
	"fmt"
	"testing"

	"github.com/overlap-lint/overlap/detector"
)

func TestTiesCountAgainstAndAnAbsentPairScoresZero(t *testing.T) {
	labels := []detector.Label{
		{Left: "a", Right: "b", Label: "duplicate"}, {Left: "a", Right: "c", Label: "distinct"},
		{Left: "b", Right: "c", Label: "competing"}, {Left: "c", Right: "d", Label: "distinct"},
	}
	result := Measure(Other([]Scored{{"b/SKILL.md", "./a", 0.5}, {"a", "c", 0.5}}, labels))
	if *result.AveragePrecision != (1.0/2+2.0/4)/2 || result.Blocking.Precision != nil || *result.Blocking.Recall != 0 {
		t.Errorf("average precision %v, blocking %+v", *result.AveragePrecision, result.Blocking)
	}
	if Measure(nil).AveragePrecision != nil {
		t.Error("no overlap has an average precision")
	}
}

func TestTheIntervalIsWilsons(t *testing.T) {
	if _, interval := share(8, 10); fmt.Sprintf("%.3f", *interval) != "[0.490 0.943]" {
		t.Errorf("8 of 10 is within %.3f", *interval)
	}
}
