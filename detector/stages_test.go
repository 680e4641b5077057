package detector_test

import (
	"os"
	"reflect"
	"sync"
	"testing"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/synth"
	"github.com/overlap-lint/overlap/detector"
)

// benchInput is the folder that CATALOG names, or else a synthetic catalog.
func benchInput(b *testing.B) detector.Input {
	b.Helper()
	folder := os.Getenv("CATALOG")
	if folder == "" {
		folder = b.TempDir()
		for _, shape := range []synth.Shape{synth.Ordinary, synth.Scenarios} {
			if err := (synth.Catalog{Shape: shape, Size: 1000, Seed: 1}).Write(b.Context(), folder); err != nil {
				b.Fatal(err)
			}
		}
	}
	return detector.Input{Roots: []corpus.Root{must(corpus.OnDisk(folder))}}
}

// BenchmarkStage records what one run asks of each stage, and times answering all of it again, on one goroutine.
func BenchmarkStage(b *testing.B) {
	input := benchInput(b)
	for _, field := range reflect.VisibleFields(reflect.TypeFor[detector.Stages]()) {
		stage := reflect.ValueOf(gate.Stages).FieldByIndex(field.Index)
		if stage.Kind() != reflect.Func {
			continue
		}
		b.Run(field.Name, func(b *testing.B) {
			var mutex sync.Mutex
			var calls [][]reflect.Value
			recording := gate
			reflect.ValueOf(&recording.Stages).Elem().FieldByIndex(field.Index).Set(reflect.MakeFunc(field.Type,
				func(in []reflect.Value) []reflect.Value {
					mutex.Lock()
					calls = append(calls, in)
					mutex.Unlock()
					return stage.Call(in)
				}))
			must(recording.Run(b.Context(), input))
			must(recording.Prose(b.Context(), input, detector.ProseQuery{Weighting: detector.RawWeights, Threshold: 0.9}))
			if len(calls) == 0 {
				b.Skip("this catalog does not reach it")
			}
			for b.Loop() {
				for _, in := range calls {
					stage.Call(in)
				}
			}
		})
	}
}
