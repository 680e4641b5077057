package detector_test

import (
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/overlap-lint/overlap/detector"
)

// releasedStages may only grow.
var releasedStages = strings.Fields(`Find ReadSkill ReadFeature Parse Actions Platform Mentions Distinctive Suspects Classify Count
	Copies Groups Families Passages Weigh Cosines Nearest Scenarios Verdict Waives Knows Outcome`)

// A program written against the release may fill Stages itself, and knows of no later one.
func TestEachReleasedStageIsReachedAndNoOtherIsNeeded(t *testing.T) {
	g := detector.Gate{Policy: detector.DefaultPolicy()}
	g.Policy.Allow = []detector.Waiver{{Rule: detector.Copy, Members: []string{"nightly-archive", "restic-snapshots"}, Reason: "x"}}
	reached := make([]atomic.Bool, len(releasedStages))
	for i, name := range releasedStages {
		next := reflect.ValueOf(gate.Stages).FieldByName(name)
		reflect.ValueOf(&g.Stages).Elem().FieldByName(name).Set(reflect.MakeFunc(next.Type(), func(in []reflect.Value) []reflect.Value {
			reached[i].Store(true)
			return next.Call(in)
		}))
	}
	input := demo
	input.Baselines = []detector.Baseline{{Entries: must(gate.Run(t.Context(), demo)).Baseline().Entries[1:]}}
	must(g.Run(t.Context(), input))
	must(g.Prose(t.Context(), demo, detector.ProseQuery{Weighting: detector.RawWeights, Threshold: 0.5}))
	for i, name := range releasedStages {
		if !reached[i].Load() {
			t.Errorf("%s was not called", name)
		}
	}
}
