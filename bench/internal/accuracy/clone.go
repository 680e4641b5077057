package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/overlap-lint/overlap/corpus/fspath"
)

// layOut returns the folder that holds a catalog at its commit, and writes it first if need be.
func (b *benchmark) layOut(ctx context.Context, c *catalog) (string, error) {
	folder, err := filepath.Abs(filepath.Join(b.catalogs, c.name))
	if err != nil || fspath.Exists(folder) {
		return folder, err
	}
	clone := filepath.Join(b.clones, strings.ReplaceAll(c.repository, "/", "+"))
	if fspath.Exists(filepath.Join(clone, "repo")) {
		clone = filepath.Join(clone, "repo")
	}
	draft := folder + ".draft"
	git := func(arguments ...string) error {
		command := exec.CommandContext(ctx, "git", append([]string{"-C", clone}, arguments...)...)
		command.Env = append(command.Environ(), "GIT_INDEX_FILE="+draft+".index", "GIT_LFS_SKIP_SMUDGE=1")
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %.500s", strings.Join(arguments, " "), err, output)
		}
		return nil
	}
	defer os.Remove(draft + ".index")
	if err := errors.Join(os.RemoveAll(draft), os.MkdirAll(draft, 0o755)); err != nil {
		return "", err
	}
	if !fspath.Exists(clone) {
		if err := errors.Join(os.MkdirAll(clone, 0o755), git("init", "--bare")); err != nil {
			return "", err
		}
	}
	if git("cat-file", "-e", c.commit) != nil {
		if err := git("fetch", "--depth=1", "https://github.com/"+c.repository, c.commit); err != nil {
			return "", err
		}
	}
	// A clone may lack its largest files, so only a missing root is an error.
	if err := git("--work-tree="+draft, "checkout", c.commit, "--", c.root); err != nil && !fspath.Exists(filepath.Join(draft, c.root)) {
		return "", err
	}
	return folder, os.Rename(draft, folder)
}
