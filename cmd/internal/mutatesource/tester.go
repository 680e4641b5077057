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
)

type verdict string

const (
	killed     verdict = "killed"
	hung       verdict = "hung"
	survived   verdict = "survived"
	uncompiled verdict = "did not compile" // which is no kill
)

// testTime is several times what the slowest package takes.
const testTime = "30s"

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
	for _, trial := range []struct {
		source []byte
		want   verdict
	}{{source, survived}, {[]byte("not Go"), uncompiled}} {
		if got, err := t.test(ctx, file, trial.source); err != nil || got != trial.want {
			return errors.Join(err, fmt.Errorf("a control mutant should have the verdict %q, and has %q", trial.want, got))
		}
	}
	return nil
}

func (t tester) try(ctx context.Context, m mutation) (verdict, error) {
	source, err := os.ReadFile(m.at.Filename)
	if err != nil {
		return "", err
	}
	return t.test(ctx, m.at.Filename, m.apply(source))
}

func (t tester) test(ctx context.Context, file string, source []byte) (verdict, error) {
	absolute, err := filepath.Abs(file)
	if err != nil {
		return "", err
	}
	replacement, overlay := filepath.Join(t.scratch, "mutant.go"), filepath.Join(t.scratch, "overlay.json")
	description, err := json.Marshal(map[string]map[string]string{"Replace": {absolute: replacement}})
	if err := errors.Join(err, os.WriteFile(replacement, source, 0o600), os.WriteFile(overlay, description, 0o600)); err != nil {
		return "", err
	}
	own := "./" + filepath.ToSlash(filepath.Dir(file))
	if exec.CommandContext(ctx, "go", "build", "-overlay", overlay, "-o", os.DevNull, own).Run() != nil {
		return uncompiled, ctx.Err()
	}
	others := slices.DeleteFunc(slices.Clone(t.packages), func(name string) bool { return name == own })
	for _, name := range append([]string{own}, others...) {
		output, err := exec.CommandContext(ctx, "sh", "-c", `ulimit -d "$0"; exec "$@"`, memoryKiB,
			"go", "test", "-overlay", overlay, "-vet=off", "-short", "-failfast", "-timeout", testTime, name).CombinedOutput()
		switch {
		case err == nil:
		case bytes.Contains(output, []byte("[build failed]")):
			return uncompiled, ctx.Err()
		case bytes.Contains(output, []byte("test timed out")):
			return hung, ctx.Err()
		default:
			return killed, ctx.Err()
		}
	}
	return survived, nil
}
