package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

type verdict string

const (
	killed   verdict = "killed"
	hung     verdict = "hung"
	survived verdict = "survived"
)

// These are several times what the slowest package, and the self-test, take.
const (
	testTime     = "40s"
	selfTestTime = 3 * time.Second
)

// memoryKiB limits memory, so that a mutant that appends forever cannot exhaust the machine.
const memoryKiB = "4000000"

type tester struct {
	program
	packages     []string
	selfTestOnly bool
	compiled     []string
}

// An outcome holds the verdicts on a change from the unit tests and from the shipped self-test
// alone.
type outcome struct{ tests, selfTest verdict }

// try tests the folders given first, then the others.
func (t *tester) try(ctx context.Context, id int, first ...string) (result outcome, err error) {
	if err := t.choose(id); err != nil {
		return result, err
	}
	result.selfTest = selfTest(ctx, t.binary())
	// The unit tests run every check of the self-test too.
	if result.tests = result.selfTest; result.selfTest == survived && !t.selfTestOnly {
		result.tests, err = t.unitTests(ctx, first)
	}
	return result, errors.Join(err, ctx.Err())
}

func limited(ctx context.Context, words ...string) *exec.Cmd {
	return exec.CommandContext(ctx, "sh", append([]string{"-c", `ulimit -d "$0"; exec "$@"`, memoryKiB}, words...)...)
}

func selfTest(ctx context.Context, binary string) verdict {
	ctx, cancel := context.WithTimeout(ctx, selfTestTime)
	defer cancel()
	switch err := limited(ctx, binary, "--self-test", "--demo").Run(); {
	case err == nil:
		return survived
	case ctx.Err() != nil:
		return hung
	default:
		return killed
	}
}

func (t *tester) unitTests(ctx context.Context, first []string) (verdict, error) {
	others := slices.DeleteFunc(slices.Clone(t.packages), func(name string) bool { return slices.Contains(first, name) })
	for _, name := range slices.Concat(first, others) {
		binary, err := t.testsOf(ctx, name)
		if errors.Is(err, fs.ErrNotExist) {
			continue // The package has no tests.
		} else if err != nil {
			return "", err
		}
		tests := limited(ctx, binary, "-test.short", "-test.failfast", "-test.timeout", testTime)
		tests.Dir = name
		switch output, err := tests.CombinedOutput(); {
		case err == nil:
		case bytes.Contains(output, []byte("test timed out")):
			return hung, nil
		default:
			return killed, nil
		}
	}
	return survived, nil
}

// testsOf compiles a package's tests, the first time that they are needed.
func (t *tester) testsOf(ctx context.Context, name string) (string, error) {
	binary := filepath.Join(t.scratch, url.PathEscape(name)+".test")
	if !slices.Contains(t.compiled, name) {
		build := exec.CommandContext(ctx, "go", "test", "-c", "-vet=off", "-overlay", t.overlay(), allErrors, "-o", binary, name)
		if output, err := build.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%w: %s", err, output)
		}
		t.compiled = append(t.compiled, name)
	}
	_, err := os.Stat(binary)
	return binary, err
}
