package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/corpus/lists"
)

const original = `package main

func count(a, b int) (n int) {
	if a < b && b != 3 {
		n++
	}
	return n
}
`

// driver prints, for no mutation and then for each, what count gives for four inputs.
const driver = `package main

import "fmt"

var chosenMutation int

func main() {
	for chosenMutation = -1; chosenMutation < %d; chosenMutation++ {
		fmt.Println(count(1, 2), count(2, 2), count(1, 3), count(4, 3))
	}
}
`

func TestNestedMutationsEachChangeOneThing(t *testing.T) {
	folder := t.TempDir()
	write := func(name, text string) string {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(folder, name)
	}
	mutations, err := mutationsOf(write("count.go", original))
	if err != nil {
		t.Fatal(err)
	}
	changed := write("count.go", mutated(original, mutations, lists.Range(len(mutations))))
	output, err := exec.Command("go", "run", changed, write("main.go", fmt.Sprintf(driver, len(mutations)))).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	got := strings.Split(strings.TrimSpace(string(output)), "\n")
	for i, m := range mutations {
		got[i+1] += " " + m.about
	}
	want := []string{
		`1 0 0 0`,
		`0 0 0 0 never true: "a < b && b != 3"`,
		`1 1 1 0 && and || swapped: "a < b && b != 3"`,
		`1 1 0 0 off by one: "a < b"`,
		`0 1 0 0 negated: "a < b"`,
		`0 0 1 0 negated: "b != 3"`,
		`0 0 0 0 skipped: "n++"`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMutationsAreJudgedByTheTests(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.MkdirAll("cmd/overlap", 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"cmd/overlap/main.go": "package main\n\nimport \"m\"\n\nvar _ = m.Big\n\nfunc main() {}\n",
		"go.mod":              "module m\n\ngo 1.26\n",
		"m.go":                "package m\n\nfunc Big(n int) bool { return n > 5 }\n",
		"m_test.go":           "package m\n\nimport \"testing\"\n\nfunc TestBig(t *testing.T) {\n\tif !Big(9) {\n\t\tt.Fail()\n\t}\n}\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// The test kills n <= 5, and n >= 5 survives.
	if percent, err := run(t.Context(), []string{"."}); percent != 50 || err != nil {
		t.Errorf("%v%% were killed: %v", percent, err)
	}
	if err := (program{t.TempDir()}).build(t.Context(), nil); err == nil {
		t.Error("a command with no change in it was accepted")
	}
}
