package selftest

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"strings"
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
		if err := playOrUpdate(t, name); err != nil {
			t.Errorf("%s (to accept the change, run with -update):\n%s", name, strings.ReplaceAll(err.Error(), "; ", "\n"))
		}
	}
}

// playOrUpdate plays a fixture of the library. With -update, it writes the answers into its want sections.
func playOrUpdate(t *testing.T, name string) error {
	t.Helper()
	source, err := os.ReadFile(name)
	if err != nil || checkOf(name, source).OfCommand {
		return err
	}
	sections, err := expand(source)
	if err != nil {
		return err
	}
	stages := detector.New(detector.DefaultPolicy()).Stages
	if !*update {
		return playQuestions(t.Context(), sections, stages, sameLines)
	}
	archive, next := txtar.Parse(source), 0
	err = playQuestions(t.Context(), sections, stages, func(got, _ string) error {
		for !strings.HasPrefix(archive.Files[next].Name, "want ") {
			next++
		}
		archive.Files[next].Data = []byte(got)
		next++
		return nil
	})
	if err != nil {
		return err
	}
	return os.WriteFile(name, txtar.Format(archive), 0o644)
}

// A refit of today's labels moves few likelihoods by more than this, in log-odds.
func TestARefitChangesNoFixture(t *testing.T) {
	if *update {
		t.Skip("the embedded fixtures are from before the update")
	}
	for _, shift := range []float64{-0.3, 0.3} {
		gate := detector.New(detector.DefaultPolicy())
		fitted := gate.Stages.Likelihood
		gate.Stages.Likelihood = func(f detector.Features) float64 {
			odds := math.Exp(shift) * fitted(f)
			return odds / (odds + 1 - fitted(f))
		}
		for _, result := range Run(t.Context(), Checks(), &Subject{Gate: gate, Catalog: sample.Reference()}) {
			if result.Status != Passed && !result.OfCommand {
				t.Errorf("at %+.1f, %s: %s", shift, result.ID, result.Detail)
			}
		}
	}
}
