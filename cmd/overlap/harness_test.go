package main

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/cli"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/proof"
	"github.com/overlap-lint/overlap/mutants"
	"github.com/overlap-lint/overlap/mutants/selftest"
)

// TestTheMatrixHolds is the one run of every check against every mutant.
func TestTheMatrixHolds(t *testing.T) {
	_, err := exec.LookPath("git")
	need(t, "the matrix, which needs git,", err == nil)
	var matrix mutants.Matrix
	if err := json.Unmarshal([]byte(run(t, t.TempDir(), "mutants", "--json")), &matrix); err != nil {
		t.Fatal(err)
	}
	for _, fault := range matrix.Faults {
		t.Error(fault)
	}
	killers := map[string]bool{}
	for _, trial := range matrix.Mutants[:10] {
		killers[strings.Join(trial.KilledBy, " ")] = true
	}
	if len(killers) != 10 {
		t.Errorf("M1 to M10 have only %d sets of killers", len(killers))
	}
	for _, trial := range matrix.Mutants {
		if slices.ContainsFunc(matrix.Checks, func(c selftest.Result) bool { return c.Live && slices.Contains(trial.Killers, c.ID) }) {
			t.Errorf("%s names a live probe", trial.ID)
		}
	}
}

// benchmarkCommand times a command line on the folder that CATALOG names, or else on the built-in catalog.
func benchmarkCommand(b *testing.B, arguments ...string) {
	b.Helper()
	program := cli.New("")
	program.Mutants = proof.Mutants()
	if !slices.Contains(arguments, "--installed") {
		arguments = append(arguments, cmp.Or(os.Getenv("CATALOG"), "--demo"))
	}
	for b.Loop() {
		if status := program.Run(b.Context(), arguments, io.Discard, io.Discard); status > 1 {
			b.Fatalf("exit status %d", status)
		}
	}
}

func BenchmarkGate(b *testing.B)           { benchmarkCommand(b) }
func BenchmarkSelfTest(b *testing.B)       { benchmarkCommand(b, "--self-test") }
func BenchmarkMutateAll(b *testing.B)      { benchmarkCommand(b, "--mutate", "all") }
func BenchmarkCalibrateCheck(b *testing.B) { benchmarkCommand(b, "calibrate", "--check") }

// BenchmarkInstalled times what the agents load from the home that AGENT_HOME names.
func BenchmarkInstalled(b *testing.B) {
	if os.Getenv("AGENT_HOME") == "" {
		b.Skip("AGENT_HOME is not set")
	}
	b.Setenv("HOME", os.Getenv("AGENT_HOME"))
	benchmarkCommand(b, "--installed")
}
