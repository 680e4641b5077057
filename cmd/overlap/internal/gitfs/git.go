// Package gitfs reads files from git: the state of a repository at a commit, the files that a
// sparse checkout leaves out, and the list of ignored files.
//
// A View overlays the files of a commit on the real file system, and serves them through fs.FS.
// Blobs are read on demand from one "git cat-file" process for each repository. The package never
// changes the work tree or the index.
package gitfs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

type repository struct {
	ctx    context.Context
	folder string
	// borrowed, if set, is an extra object folder for git to read.
	borrowed string
}

// hookVariables are set by git when it runs a hook, and describe the hook's repository. If they
// were passed on, git would use that repository for submodules too.
var hookVariables = strings.Fields(`GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_PREFIX GIT_IMPLICIT_WORK_TREE
	GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_GRAFT_FILE GIT_SHALLOW_FILE`)

// withoutHookVariables returns an environment in which git finds a repository from its working folder alone.
func withoutHookVariables(environment []string) []string {
	return slices.DeleteFunc(environment, func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(hookVariables, name)
	})
}

type environmentKey struct{}

// WithEnvironment returns a context under which git runs with the given environment instead of the
// process's.
func WithEnvironment(ctx context.Context, environment []string) context.Context {
	return context.WithValue(ctx, environmentKey{}, environment)
}

func (r repository) command(arguments ...string) *exec.Cmd {
	// Turn off fsmonitor, because a repository's settings could make it run a program.
	command := exec.CommandContext(r.ctx, "git", append([]string{"-C", r.folder, "-c", "core.fsmonitor=false"}, arguments...)...)
	command.Env, _ = r.ctx.Value(environmentKey{}).([]string)
	command.Env = withoutHookVariables(command.Environ())
	if r.borrowed != "" {
		command.Env = append(command.Env, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+r.borrowed)
	}
	return command
}

// output runs git with the given input, and returns its output. If git fails, the error is what it
// printed to stderr.
func (r repository) output(input io.Reader, arguments ...string) ([]byte, error) {
	command := r.command(arguments...)
	command.Stdin = input
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New(string(bytes.TrimSpace(exit.Stderr)))
	}
	return out, err
}

func (r repository) run(arguments ...string) (string, error) {
	out, err := r.output(nil, arguments...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// list runs a git command whose output is NUL-terminated records, and returns the records.
func (r repository) list(input io.Reader, arguments ...string) ([]string, error) {
	out, err := r.output(input, arguments...)
	records := strings.Split(string(out), "\x00")
	return records[:len(records)-1], err
}

// isTrue reports whether git says "true".
func (r repository) isTrue(arguments ...string) bool {
	answer, _ := r.run(arguments...)
	return answer == "true"
}

func (r repository) isShallow() bool { return r.isTrue("rev-parse", "--is-shallow-repository") }

// Top returns the root of the work tree that contains folder. If that is a submodule of the working
// folder's repository, Top returns the root of the outer repository, because the refs that the user
// names are there.
func Top(ctx context.Context, folder string) (string, error) {
	top, err := repository{ctx: ctx, folder: folder}.run("rev-parse", "--show-toplevel")
	if err != nil {
		return "", fmt.Errorf("needs git, and %s in a repository: %w", folder, err)
	}
	working, _ := repository{ctx: ctx, folder: "."}.run("rev-parse", "--show-toplevel")
	for above := top; above != ""; {
		if above == working {
			return filepath.FromSlash(working), nil
		}
		above, _ = repository{ctx: ctx, folder: above}.run("rev-parse", "--show-superproject-working-tree")
	}
	return filepath.FromSlash(top), nil
}

// MergeBases returns the commits at which HEAD diverged from ref, or ref itself if they have no
// history in common. There can be several after criss-cross merges, and when ref is HEAD during a
// merge.
func MergeBases(ctx context.Context, top, ref string) ([]string, error) {
	r := repository{ctx: ctx, folder: top}
	isShallow := r.isShallow()
	id, err := r.run("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{object}")
	if err != nil && !isShallow {
		return nil, fmt.Errorf("git knows no ref %q; check its spelling, or run git fetch", ref)
	} else if err != nil {
		return nil, fmt.Errorf("this shallow clone lacks %q; %s", ref, howToDeepen(ref))
	}
	// During a merge, the work tree has what both sides had.
	merged, _ := r.run("rev-parse", "--verify", "--quiet", "MERGE_HEAD")
	heads := strings.Fields("HEAD " + merged)
	if merged != "" && (ref == "HEAD" || ref == "@") {
		return []string{id, merged}, nil // The commit being made has both as parents.
	}
	found, err := r.run(append([]string{"merge-base", "--all", id}, heads...)...)
	bases := strings.Fields(found)
	switch {
	case isShallow && (err != nil || r.mayHideLaterBase(id, heads, bases)):
		// Do not guess. Comparing with the tip of ref would blame the branch for everything that
		// ref has removed since, and an older base would blame it for everything that ref has
		// added.
		return nil, fmt.Errorf("this shallow clone does not reach where HEAD left %q; %s", ref, howToDeepen(ref))
	case err != nil:
		return []string{id}, nil //nolint:nilerr // They have no commit in common.
	default:
		return bases, nil
	}
}

// mayHideLaterBase reports whether a shallow clone might be missing a more recent merge base than
// those found. That is so if part of the branch's history is cut off before it reaches a base,
// unless the base is the tip of the ref.
func (r repository) mayHideLaterBase(id string, heads, bases []string) bool {
	tip, _ := r.run("rev-parse", "--verify", "--quiet", id+"^{commit}")
	cut, _ := r.run(slices.Concat([]string{"rev-list", "--max-parents=0"}, heads, []string{"--not"}, bases)...)
	return cut != "" && bases[0] != tip
}

func howToDeepen(ref string) string {
	fetch := "git fetch --unshallow"
	switch branch, isRemote := strings.CutPrefix(ref, "origin/"); {
	case strings.ContainsAny(ref, "~^"):
	case isRemote:
		fetch += " origin " + branch + ":refs/remotes/" + ref
	case len(ref) < 40:
		fetch += " origin " + ref + ":" + ref
	default:
		fetch += " origin " + ref
	}
	return "run " + fetch + " (or set fetch-depth: 0 on actions/checkout)"
}
