package main

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTiesCountAgainstTheRanking(t *testing.T) {
	labels := []label{{score: 0.9, isOverlap: true}, {score: 0.5, isOverlap: true}, {score: 0.5}, {score: 0.1}}
	if got := averagePrecision(labels, func(l label) float64 { return l.score }); math.Abs(got-(1+2.0/3)/2) > 1e-12 {
		t.Errorf("average precision = %v", got)
	}
}

func TestEvaluate(t *testing.T) {
	labels := filepath.Join(t.TempDir(), "labels.tsv")
	if err := os.WriteFile(labels, []byte("catalog\tleft\tright\tlabel\nskills\tpg-restore\tpg-backup\tcompeting\nskills\treview\tload-test\tdistinct\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err := evaluate(t.Context(), "../../../corpus/sample/demo", labels, &out)
	if err != nil || !regexp.MustCompile(`skills +2 +1.000 +1.000 +1 of 1 +1 of 1`).MatchString(out.String()) {
		t.Errorf("%v:\n%s", err, &out)
	}
}
