package selftest

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/overlap-lint/overlap/corpus/sample"
	"github.com/overlap-lint/overlap/detector"
)

var update = flag.Bool("update", false, "rewrite what the fixtures want; read the diff before you commit it")

func TestFixtures(t *testing.T) {
	names, _ := filepath.Glob("fixtures/*.txtar")
	if len(names) == 0 {
		t.Fatal("no fixture was found")
	}
	for _, name := range names {
		parsed, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		err = eachAnswer(t.Context(), parsed, detector.New(detector.DefaultPolicy()).Stages, func(section *txtar.File, got string) error {
			if *update {
				section.Data = []byte(got)
			}
			return sameLines(got, string(section.Data))
		})
		if err == nil && *update {
			err = os.WriteFile(name, txtar.Format(parsed), 0o644)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// A refit of today's labels moves few likelihoods by more than this, in log-odds.
func TestARefitChangesNoFixture(t *testing.T) {
	for _, shift := range []float64{-0.3, 0.3} {
		gate := detector.New(detector.DefaultPolicy())
		fitted := gate.Stages.Likelihood
		gate.Stages.Likelihood = func(f detector.Features) float64 {
			odds := math.Exp(shift) * fitted(f)
			return odds / (odds + 1 - fitted(f))
		}
		for _, result := range Run(t.Context(), Checks(), &Subject{Gate: gate, Catalog: sample.Reference()}) {
			if result.Status != Passed {
				t.Errorf("at %+.1f, %s: %s", shift, result.ID, result.Detail)
			}
		}
	}
}
