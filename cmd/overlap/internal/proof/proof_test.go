package proof

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/cli"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/mutants"
	"github.com/overlap-lint/overlap/mutants/selftest"
)

// Scripts refer to mutants by number. A new one is added to the end of the file; no line changes.
func TestNumbersKeepTheirMeaning(t *testing.T) {
	released, err := os.ReadFile("../../../../mutants/testdata/numbers.txt")
	if err != nil {
		t.Fatal(err)
	}
	var now strings.Builder
	for _, mutant := range mutants.InOrder(mutants.All(), Mutants()) {
		now.WriteString(mutant.ID + " " + mutant.Slug + "\n")
	}
	if diff := cmp.Diff(string(released), now.String()); diff != "" {
		t.Error(diff)
	}
}

func TestEachCheckHasAMutantThatItKills(t *testing.T) {
	if _, err := exec.LookPath("git"); errors.Is(err, exec.ErrNotFound) {
		t.Skip(err)
	}
	for _, fault := range mutants.RunMatrixWith(t.Context(), cli.New(""), Checks(), Mutants(), nil).Faults {
		t.Error(fault)
	}
}

// notPassed runs the checks under a temporary folder of their own, which they must leave empty.
func notPassed(t *testing.T) (ids []string) {
	t.Helper()
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	subject := &selftest.Subject{Gate: detector.New(detector.DefaultPolicy()), Command: cli.New("")}
	for _, result := range selftest.Run(t.Context(), Checks(), subject) {
		if result.Status != selftest.Passed {
			ids = append(ids, result.ID+" "+string(result.Status))
		}
	}
	if left, err := os.ReadDir(temporary); len(left) > 0 || err != nil {
		t.Errorf("left behind: %v, %v", left, err)
	}
	return ids
}

func TestWithoutGitOnlyItsChecksAreSkipped(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if got, want := notPassed(t), []string{"base skipped", "git-ignores skipped"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheUsersGitSettingsDoNotCount(t *testing.T) {
	want, home := notPassed(t), t.TempDir()
	for name, text := range map[string]string{
		".gitconfig": "[commit]\ngpgsign = true\n[core]\nexcludesFile = ~/ignore\nhooksPath = ~/\n",
		"ignore":     "skills/\n", "pre-commit": "#!/bin/sh\nexit 1\n",
	} {
		if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HOME", home)
	t.Setenv("GIT_DIR", filepath.Join(home, "missing"))
	t.Setenv("GIT_INDEX_FILE", filepath.Join(home, "index"))
	if got := notPassed(t); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
