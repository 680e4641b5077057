// Package gitfs reads files from git: the state of a repository at a commit, the files that a
// sparse checkout leaves out, and the list of ignored files.
//
// Start with New. A View overlays the files of a commit on the real file system, and serves them through fs.FS.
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
	"sync"
	"sync/atomic"

	"github.com/overlap-lint/overlap/corpus/fspath"
	"github.com/overlap-lint/overlap/corpus/lists"
)

// A Git runs git, and keeps the processes that read blobs. It is safe for concurrent use. Close it
// after use.
type Git struct {
	ctx         context.Context
	environment []string
	// hookIndex is the index file that git is about to commit, if overlap runs in a hook. It is a
	// temporary one if the user commits only some paths.
	hookIndex string

	mutex   sync.Mutex
	readers map[repository]*blobReader
	failure atomic.Pointer[error]
}

// New returns a Git whose processes run in the given environment, and end when ctx does.
func New(ctx context.Context, environment []string) *Git {
	g := &Git{ctx: ctx, readers: map[repository]*blobReader{}}
	for _, setting := range environment {
		name, value, _ := strings.Cut(setting, "=")
		if name == "GIT_INDEX_FILE" {
			g.hookIndex = fspath.Resolved(value)
		}
		// Leave out the variables that git sets for a hook, so that git finds each repository from the
		// folder that it runs in.
		if !slices.Contains(hookVariables, name) {
			g.environment = append(g.environment, setting)
		}
	}
	return g
}

func (g *Git) fail(err error) { g.failure.CompareAndSwap(nil, &err) }

// Err returns the first error that git gave while a file of a view was read. Such an error makes the
// file look unreadable, so results from that view cannot be trusted.
func (g *Git) Err() error {
	if err := g.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// Close ends the git processes.
func (g *Git) Close() {
	for _, reader := range g.readers {
		_, _ = reader.requests.Close(), reader.process.Wait() // Read errors are reported by g.Err.
	}
}

type repository struct {
	*Git
	folder string
	// variable, if set, is one more NAME=VALUE for git's environment.
	variable string
}

func (g *Git) in(folder string) repository { return repository{Git: g, folder: folder} }

// hookVariables are set by git when it runs a hook, and describe the hook's repository. If they
// were passed on, git would use that repository for submodules too.
var hookVariables = strings.Fields(`GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_PREFIX GIT_IMPLICIT_WORK_TREE
	GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_GRAFT_FILE GIT_SHALLOW_FILE`)

func (r repository) command(arguments ...string) *exec.Cmd {
	// Turn off fsmonitor, because a repository's settings could make it run a program.
	command := exec.CommandContext(r.ctx, "git", append([]string{"-C", r.folder, "-c", "core.fsmonitor=false"}, arguments...)...)
	command.Env = slices.Clip(r.environment)
	if r.variable != "" {
		command.Env = append(command.Env, r.variable)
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

// isTrue runs git with the given arguments, and reports whether it prints "true".
func (r repository) isTrue(arguments ...string) bool {
	answer, _ := r.run(arguments...)
	return answer == "true"
}

// Top returns the root of the work tree that contains folder. If that is a submodule of the working
// folder's repository, Top returns the root of the outer repository, because the refs that the user
// names are there.
func (g *Git) Top(folder string) (string, error) {
	top, err := g.in(folder).run("rev-parse", "--show-toplevel")
	if err != nil {
		return "", fmt.Errorf("needs git, and %s in a repository: %w", folder, err)
	}
	working, _ := g.in(".").run("rev-parse", "--show-toplevel")
	for above := top; above != ""; {
		if above == working {
			return filepath.FromSlash(working), nil
		}
		above, _ = g.in(above).run("rev-parse", "--show-superproject-working-tree")
	}
	return filepath.FromSlash(top), nil
}

// MergeBases returns the commits at which HEAD diverged from ref, or ref itself if they have no
// history in common. There can be several after criss-cross merges, and when ref is HEAD during a
// merge.
func (g *Git) MergeBases(top, ref string) ([]string, error) {
	r := g.in(top)
	isShallow := g.IsShallow(top)
	id, err := r.run("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{object}")
	if err != nil && !isShallow {
		return nil, fmt.Errorf("git knows no ref %q; check its spelling, or run git fetch", ref)
	} else if err != nil {
		return nil, fmt.Errorf("this shallow clone lacks %q; %s", ref, r.howToDeepen(ref))
	}
	// During a merge, the work tree has the changes of both HEAD and MERGE_HEAD, so look for the
	// merge base of ref with both of them.
	merged, _ := r.run("rev-parse", "--verify", "--quiet", "MERGE_HEAD")
	heads := strings.Fields("HEAD " + merged)
	if merged != "" && (ref == "HEAD" || ref == "@") {
		return []string{id, merged}, nil // The commit being made has both as parents.
	}
	found, err := r.run(append([]string{"merge-base", "--all", id}, heads...)...)
	bases := strings.Fields(found)
	switch {
	case isShallow && (err != nil || r.mayHideLaterBase(id, heads, bases)):
		// The shallow clone may lack the true merge base, so fail rather than guess. Comparing with
		// the tip of ref would blame the branch for everything that ref has removed since, and an
		// older base would blame it for everything that ref has added.
		return nil, fmt.Errorf("this shallow clone does not reach where HEAD left %q; %s", ref, r.howToDeepen(ref))
	case err != nil:
		return []string{id}, nil //nolint:nilerr // They have no commit in common.
	default:
		return bases, nil
	}
}

// mayHideLaterBase reports whether a shallow clone might lack a merge base of id and heads that is
// more recent than bases, the ones that git found. That is so if part of the history of heads is cut
// off before it reaches one of bases, unless the base is the commit id itself.
func (r repository) mayHideLaterBase(id string, heads, bases []string) bool {
	tip, _ := r.run("rev-parse", "--verify", "--quiet", id+"^{commit}")
	cut, _ := r.run(slices.Concat([]string{"rev-list", "--max-parents=0"}, heads, []string{"--not"}, bases)...)
	return cut != "" && bases[0] != tip
}

// howToDeepen returns advice on how to fetch ref, with its history, into a shallow clone.
func (r repository) howToDeepen(ref string) string {
	fetch := "git fetch --unshallow"
	remotes, _ := r.run("remote")
	remote, branch, _ := strings.Cut(strings.TrimPrefix(ref, "refs/remotes/"), "/")
	isCommitID := strings.Trim(ref, "0123456789abcdef") == "" && len(ref) >= 7
	switch {
	case strings.ContainsAny(ref, "~^"), isCommitID && len(ref) < 40: // A server takes neither as the name of what to send.
	case isCommitID:
		fetch += " origin " + ref
	case slices.Contains(strings.Fields(remotes), remote):
		fetch += fmt.Sprintf(" %s %s:refs/remotes/%[1]s/%[2]s", remote, branch)
	default:
		fetch += " origin " + ref + ":" + ref
	}
	return "run " + fetch + " (or set fetch-depth: 0 on actions/checkout)"
}

// IsShallow reports whether the repository at top lacks older commits.
func (g *Git) IsShallow(top string) bool {
	return g.in(top).isTrue("rev-parse", "--is-shallow-repository")
}

// HasCommit reports whether the repository around a folder has a commit checked out. A new one has none.
func (g *Git) HasCommit(folder string) bool {
	_, err := g.in(folder).run("rev-parse", "--verify", "--quiet", "HEAD")
	return err == nil
}

// A Commit is a commit in the first-parent history of HEAD.
type Commit struct {
	ID, Parent, Subject string
	Changed             []string // absolute paths
}

// History lists the commits of the repository at top that touch any of folders, which must be
// absolute. The newest comes first. A commit whose parent is not in the clone is left out.
func (g *Git) History(top string, folders []string) (commits []Commit, err error) {
	fields, err := g.in(top).list(nil,
		append([]string{"--literal-pathspecs", "log", "-z", "--first-parent", "-m", "--no-show-signature", "--no-renames", "--no-follow",
			"--name-only", "--format=/%H/%P/%s", "HEAD", "--"}, folders...)...)
	for _, field := range fields {
		if parts := strings.SplitN(field, "/", 4); parts[0] == "" && len(parts) == 4 {
			parent, _, _ := strings.Cut(parts[2], " ")
			commits = append(commits, Commit{ID: parts[1], Parent: parent, Subject: parts[3]})
		} else if last := len(commits) - 1; last >= 0 {
			commits[last].Changed = append(commits[last].Changed, filepath.Join(top, strings.TrimPrefix(field, "\n")))
		}
	}
	return lists.Filter(commits, func(c Commit) bool { return c.Parent != "" }), err
}
