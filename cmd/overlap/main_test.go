package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/overlap-lint/overlap/corpus/plant"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata and in the docs")

// TestMain puts this package's main on the PATH, as overlap.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"overlap": main})
}

func TestScripts(t *testing.T) {
	stored, err := filepath.Abs("testdata/v1")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: *update,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "skill": skill},
		Setup: func(env *testscript.Env) error {
			env.Setenv("V1", stored)
			for _, name := range []string{"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"} {
				env.Setenv(name, "test")
			}
			return nil
		},
	})
}

// exits N ARGUMENTS... runs overlap, and wants exactly that status.
func exits(ts *testscript.TestScript, _ bool, arguments []string) {
	status := 0
	if err := ts.Exec("overlap", arguments[1:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if fmt.Sprint(status) != arguments[0] {
		ts.Fatalf("exit status %d, want %s", status, arguments[0])
	}
}

// skill FOLDER SEED [TOOL:N...] writes a skill with the prose of a seed, and N actions of each tool.
func skill(ts *testscript.TestScript, _ bool, arguments []string) {
	body := plant.Words(arguments[1], 100)
	for _, part := range arguments[2:] {
		tool, count, _ := strings.Cut(part, ":")
		n, err := strconv.Atoi(count)
		ts.Check(err)
		body += plant.Shell(tool, n)
	}
	folder := ts.MkAbs(arguments[0])
	ts.Check(os.MkdirAll(folder, 0o755))
	ts.Check(os.WriteFile(filepath.Join(folder, "SKILL.md"), []byte(plant.Skill(arguments[1], body)), 0o644))
}

// run returns overlap's output in a folder, whatever it finds.
func run(t *testing.T, folder string, arguments ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "overlap", arguments...)
	command.Dir, command.Stderr, command.Env = folder, os.Stderr, append(os.Environ(), "GITHUB_ACTIONS=")
	output, err := command.Output()
	if err != nil && command.ProcessState.ExitCode() != 1 {
		t.Fatalf("overlap %v: %v", arguments, err)
	}
	return string(output)
}

func onDisk(t *testing.T, files plant.Files) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, files.Root().FS); err != nil {
		t.Fatal(err)
	}
	return folder
}

// need skips a test that lacks a program, unless CI has promised it.
func need(t *testing.T, what string, isThere bool) {
	t.Helper()
	switch {
	case testing.Short():
		t.Skipf("%s is slow", what)
	case !isThere && os.Getenv("OVERLAP_TEST_ALL") != "":
		t.Fatalf("%s is not installed", what)
	case !isThere:
		t.Skipf("%s is not installed; .ci/run installs it", what)
	}
}
