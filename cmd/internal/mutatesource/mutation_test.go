package main

import (
	"os"
	"testing"
)

func TestMutantsAreJudgedByTheTests(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"go.mod":    "module m\n",
		"m.go":      "package m\n\nfunc Big(n int) bool { return n > 5 }\n\nvar S = \"a\" + \"b\"\n",
		"m_test.go": "package m\n\nimport \"testing\"\n\nfunc TestBig(t *testing.T) {\n\tif !Big(9) {\n\t\tt.Fail()\n\t}\n}\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// n <= 5 is killed, n >= 5 survives, and "a" - "b" does not count.
	if percent, err := run(t.Context(), []string{"."}, nil, 10, 1); percent != 50 || err != nil {
		t.Errorf("%v%% were killed: %v", percent, err)
	}
}
