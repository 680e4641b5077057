package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

type verdict string

const (
	killed     verdict = "killed"
	hung       verdict = "hung"
	survived   verdict = "survived"
	uncompiled verdict = "did not compile" // which is no kill
)

// These are several times what the slowest package, and the self-test, take.
const (
	testTime     = "60s"
	selfTestTime = 20 * time.Second
)

// memoryKiB stops a mutant that appends for ever before it takes the machine with it.
const memoryKiB = "4000000"

type tester struct {
	scratch  string
	packages []string
}

// prove shows that the tests pass as they are, and that an overlay takes effect: Go ignores one whose path is wrong.
func (t tester) prove(ctx context.Context, file string) error {
	source, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	for _, control := range []struct {
		source []byte
		want   verdict
	}{{source, survived}, {[]byte("not Go"), uncompiled}} {
		if got, err := t.test(ctx, file, control.source); err != nil || got.tests != control.want {
			return errors.Join(err, fmt.Errorf("a control mutant should have the verdict %q, and has %q", control.want, got.tests))
		}
	}
	return nil
}

// A trial is what the unit tests made of a change, and what the shipped self-test did alone.
type trial struct{ tests, selfTest verdict }

func (t tester) try(ctx context.Context, m mutation) (trial, error) {
	source, err := os.ReadFile(m.at.Filename)
	if err != nil {
		return trial{}, err
	}
	return t.test(ctx, m.at.Filename, m.apply(source))
}

func (t tester) test(ctx context.Context, file string, source []byte) (trial, error) {
	absolute, err := filepath.Abs(file)
	if err != nil {
		return trial{}, err
	}
	replacement, overlay, binary := filepath.Join(t.scratch, "mutant.go"), filepath.Join(t.scratch, "overlay.json"), filepath.Join(t.scratch, "overlap")
	description, err := json.Marshal(map[string]map[string]string{"Replace": {absolute: replacement}})
	if err := errors.Join(err, os.WriteFile(replacement, source, 0o600), os.WriteFile(overlay, description, 0o600)); err != nil {
		return trial{}, err
	}
	if exec.CommandContext(ctx, "go", "build", "-overlay", overlay, "-ldflags=-s", "-o", binary, "./cmd/overlap").Run() != nil {
		return trial{uncompiled, uncompiled}, ctx.Err()
	}
	result := trial{selfTest: selfTest(ctx, binary)}
	// The unit tests run every check of the self-test too.
	if result.tests = result.selfTest; result.selfTest == survived {
		result.tests = t.unitTests(ctx, overlay, "./"+filepath.ToSlash(filepath.Dir(file)))
	}
	return result, ctx.Err()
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

func (t tester) unitTests(ctx context.Context, overlay, own string) verdict {
	others := slices.DeleteFunc(slices.Clone(t.packages), func(name string) bool { return name == own })
	for _, name := range append([]string{own}, others...) {
		output, err := limited(ctx, "go", "test", "-overlay", overlay, "-vet=off", "-short", "-failfast", "-timeout", testTime, name).CombinedOutput()
		switch {
		case err == nil:
		case bytes.Contains(output, []byte("test timed out")):
			return hung
		default:
			return killed
		}
	}
	return survived
}
