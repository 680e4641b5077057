package selftest

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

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
