package proof

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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
	lines, all := strings.Split(string(released), "\n"), mutants.InOrder(mutants.All(), Mutants())
	for _, mutant := range all {
		if want := lines[mutant.Number()-1]; want != mutant.ID+" "+mutant.Slug {
			t.Errorf("%s %s has the number of %q", mutant.ID, mutant.Slug, want)
		}
	}
	// --mutate takes every number up to the newest for one that has been used.
	if newest := all[len(all)-1]; newest.Number() != len(lines)-1 {
		t.Errorf("the newest mutant is %s, but %d numbers have been used", newest.ID, len(lines)-1)
	}
}

func commandChecks() []selftest.Check {
	return slices.DeleteFunc(selftest.Checks(), func(c selftest.Check) bool { return !c.OfCommand })
}

// notPassed runs the checks under a temporary folder of their own, which they must leave empty.
func notPassed(t *testing.T) (ids []string) {
	t.Helper()
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	subject := &selftest.Subject{Gate: detector.New(detector.DefaultPolicy()), Command: cli.New("")}
	for _, result := range selftest.Run(t.Context(), commandChecks(), subject) {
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
	if got, want := notPassed(t), []string{"base skipped", "cleared skipped", "git-ignores skipped", "staged skipped"}; !slices.Equal(got, want) {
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
