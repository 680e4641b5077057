// Package proof holds the checks and the mutants of the command line. A check calls the entry point
// that main calls, on files in a temporary folder, and looks at the exit status and at what was written.
package proof

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/cli"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/mutants/selftest"
)

// A trial is one check's folder. After its first failure it does nothing more.
type trial struct {
	ctx     context.Context
	subject *selftest.Subject
	stages  detector.Stages
	folder  string
	writes  int
	last    selftest.Called
	err     error
}

func check(id, doc string, steps func(*trial)) selftest.Check {
	return selftest.Check{ID: id, Doc: doc, OfCommand: true, Run: func(ctx context.Context, subject *selftest.Subject) error {
		if subject.Command == nil {
			return fmt.Errorf("%w: it needs the command line", selftest.ErrSkipped)
		}
		above, err := os.MkdirTemp("", "overlap-self-test-")
		if err != nil {
			return fmt.Errorf("%w: it needs a temporary folder: %w", selftest.ErrSkipped, err)
		}
		defer os.RemoveAll(above)
		t := &trial{ctx: ctx, subject: subject, stages: subject.Gate.Stages}
		t.folder, t.err = filepath.Abs(filepath.Join(above, "catalog"))
		// The search for settings stops at a .git, so none of the user's are found above the temporary folder.
		t.must(os.MkdirAll(t.path(".git"), 0o755))
		steps(t)
		return t.err
	}}
}

func (t *trial) must(err error) { t.err = cmp.Or(t.err, err) }

func (t *trial) path(name string) string { return filepath.Join(t.folder, name) }

// write dates each file back, and each differently, so that a stored index trusts its time.
func (t *trial) write(name, text string) {
	t.writes++
	then := time.Now().Add(time.Duration(t.writes)*time.Second - time.Hour)
	t.must(os.MkdirAll(filepath.Dir(t.path(name)), 0o755))
	t.must(os.WriteFile(t.path(name), []byte(text), 0o644))
	t.must(os.Chtimes(t.path(name), then, then))
}

// skill writes one with the prose of a seed, and then the code given.
func (t *trial) skill(folder, seed string, code ...string) {
	t.write(folder+"/SKILL.md", plant.Skill(plant.Words(folder, 6), plant.Words(seed, 60)+strings.Join(code, "")))
}

// copies writes skills with one text.
func (t *trial) copies(folders ...string) {
	for _, folder := range folders {
		t.skill(folder, "one text")
	}
}

// pair writes frob-a and frob-b, which share so many of their twelve actions.
func (t *trial) pair(shared int) {
	t.skill("skills/frob-a", "a", plant.Shell("frob", shared), plant.Shell("left", 12-shared))
	t.skill("skills/frob-b", "b", plant.Shell("frob", shared), plant.Shell("right", 12-shared))
}

// environment has nothing of the user's but what finds programs, so neither their git settings nor a hook's variables count.
func (t *trial) environment() []string {
	environment := []string{
		"HOME=" + t.path("home"), "USERPROFILE=" + t.path("home"), "PWD=" + t.folder,
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1",
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(t.folder), "GIT_TEMPLATE_DIR=",
	}
	for _, name := range []string{"PATH", "SYSTEMROOT", "GIT_EXEC_PATH"} {
		if value, isSet := os.LookupEnv(name); isSet {
			environment = append(environment, name+"="+value)
		}
	}
	return environment
}

// exits runs a command line, in which a word that starts with ./ is a path in the folder.
func (t *trial) exits(status int, line string) *trial {
	if t.err != nil {
		return t
	}
	arguments := strings.Fields(line)
	for i, word := range arguments {
		if strings.HasPrefix(word, "./") {
			arguments[i] = t.path(word)
		}
	}
	return t.ended(status, line, t.subject.Command.Call(t.ctx, t.stages, t.environment(), arguments...))
}

func (t *trial) ended(status int, line string, called selftest.Called) *trial {
	if t.last = called; called.Status != status {
		t.must(fmt.Errorf("overlap %s exited with %d, not %d", line, called.Status, status))
	}
	return t
}

// processExits is exits for a process of its own, which starts in the folder. It covers main itself, and the default PATH.
func (t *trial) processExits(status int, line string) *trial {
	program, _ := t.subject.Command.(cli.Program)
	if program.Executable == "" || t.err != nil {
		return t
	}
	var stdout strings.Builder
	process := exec.CommandContext(t.ctx, program.Executable, strings.Fields(line)...)
	process.Dir, process.Env, process.Stdout = t.folder, t.environment(), &stdout
	if err := process.Run(); process.ProcessState == nil {
		t.must(fmt.Errorf("%w: it cannot start itself: %w", selftest.ErrSkipped, err))
		return t
	}
	return t.ended(status, line, selftest.Called{Status: process.ProcessState.ExitCode(), Stdout: stdout.String()})
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

// failsToWrite is exits where the report cannot be written.
func (t *trial) failsToWrite(status int, line string) {
	if program, isOurs := t.subject.Command.(cli.Program); isOurs && t.err == nil {
		t.ended(status, line, selftest.Called{Status: int(program.Run(t.ctx, strings.Fields(line), fullDisk{}, io.Discard))})
	}
}

// says wants each pattern in the last command's report.
func (t *trial) says(patterns ...string) *trial {
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(t.last.Stdout) {
			t.must(fmt.Errorf("the report lacks %q", pattern))
		}
	}
	return t
}

// omits wants a pattern nowhere in the last command's report.
func (t *trial) omits(pattern string) {
	if regexp.MustCompile(pattern).MatchString(t.last.Stdout) {
		t.must(fmt.Errorf("the report has %q", pattern))
	}
}

func (t *trial) git(line string) {
	if t.err != nil {
		return
	}
	git := exec.CommandContext(t.ctx, "git",
		strings.Fields("-c user.name=overlap -c user.email=overlap@example.com -c maintenance.auto=false "+line)...)
	git.Dir, git.Env = t.folder, t.environment()
	if err := git.Run(); err != nil {
		t.must(fmt.Errorf("%w: it needs git: %w", selftest.ErrSkipped, err))
	}
}

func (t *trial) commit() {
	t.git("add --all")
	t.git("commit --quiet --allow-empty --message step")
}

// startRepository puts HEAD on a branch named main, whatever git's default is.
func (t *trial) startRepository() {
	t.git("init --quiet")
	t.git("symbolic-ref HEAD refs/heads/main")
}

// inOrder goes through a table by its keys, so that a check always fails at the same row.
func inOrder[V string | int](table map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(table)) {
			if !yield(key, table[key]) {
				return
			}
		}
	}
}
