package main

import (
	"os"
	"testing"
)

func TestMutantsAreJudgedByTheTests(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.MkdirAll("cmd/overlap", 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"cmd/overlap/main.go": "package main\n\nimport \"m\"\n\nvar _ = m.Big\n\nfunc main() {}\n",
		"go.mod":              "module m\n\ngo 1.26\n",
		"m.go":                "package m\n\nfunc Big(n int) bool { return n > 5 }\n\nvar S, Twice = \"\", func(s string) string { return s + s }\n\nfunc Small(n int) bool { return !Big(max(n, 0)) }\n\nfunc Reset(is bool) {\n\tif is {\n\t\tS = \"\"\n\t}\n}\n",
		"m_test.go":           "package m\n\nimport \"testing\"\n\nfunc TestBig(t *testing.T) {\n\tif !Big(9) || Small(9) {\n\t\tt.Fail()\n\t}\n}\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// n <= 5 and the loss of ! are killed, n >= 5 and the loss of the branch or the assignment survive, and s - s does not count.
	if percent, err := (trial{targets: []string{"."}, sample: 10, seed: 1}).run(t.Context()); percent != 40 || err != nil {
		t.Errorf("%v%% were killed: %v", percent, err)
	}
	if _, err := build(t.Context(), t.TempDir(), nil); err == nil {
		t.Error("a command with no change in it was accepted")
	}
	// min for max is killed, and 1 for 0 survives.
	if percent, err := (trial{targets: []string{"."}, sample: 10, seed: 1, words: true}).run(t.Context()); percent != 50 || err != nil {
		t.Errorf("%v%% of the swapped words were killed: %v", percent, err)
	}
}
