package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus/plant"
)

// A clone is a git repository that a test works in.
type clone struct {
	t      *testing.T
	folder string
}

// newClone returns a repository whose branch main has two copies of one skill, and a third skill.
func newClone(t *testing.T) clone {
	t.Helper()
	c := clone{t, t.TempDir()}
	c.git("init", "--quiet", "--initial-branch=main")
	c.commit("old-one", "old")
	c.commit("old-two", "old")
	c.commit("plain", "plain")
	return c
}

// try runs a program in the repository, and returns its output and its exit status.
func (c clone) try(environment []string, program string, arguments ...string) (string, int) {
	c.t.Helper()
	command := exec.CommandContext(c.t.Context(), program, arguments...)
	command.Dir = c.folder
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t")
	command.Env = append(command.Env, environment...)
	output, err := command.CombinedOutput()
	if _, hasExited := errors.AsType[*exec.ExitError](err); err != nil && !hasExited {
		c.t.Fatal(err)
	}
	return strings.TrimSpace(string(output)), command.ProcessState.ExitCode()
}

func (c clone) git(arguments ...string) string {
	c.t.Helper()
	output, status := c.try(nil, "git", arguments...)
	if status != 0 {
		c.t.Fatalf("git %v: %s", arguments, output)
	}
	return output
}

func (c clone) write(name, text string) {
	c.t.Helper()
	name = filepath.Join(c.folder, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
		c.t.Fatal(err)
	}
}

// writeSkill writes a skill that is a copy of every other with the same seed.
func (c clone) writeSkill(name, seed string) {
	c.write("my skills/"+name+"/SKILL.md", plant.Skill(seed, plant.Words(seed, 60)))
}

func (c clone) commit(name, seed string) {
	c.writeSkill(name, seed)
	c.git("add", "--all")
	c.git("commit", "--quiet", "--message", name)
}

// checkOut returns what actions/checkout makes of a commit: a detached HEAD, with all branches or else with no history at all.
func (c clone) checkOut(commit string, isShallow bool) clone {
	runner := clone{c.t, c.t.TempDir()}
	runner.git("init", "--quiet")
	runner.git("remote", "add", "origin", "file://"+c.folder)
	if isShallow {
		runner.git("fetch", "--quiet", "--depth=1", "origin", commit)
	} else {
		runner.git("fetch", "--quiet", "origin", "+refs/heads/*:refs/remotes/origin/*", commit)
	}
	runner.git("checkout", "--quiet", "--detach", commit)
	return runner
}

func TestTheActionBlocksADuplicateInAnyNewCommit(t *testing.T) {
	_, err := exec.LookPath("bash")
	need(t, "bash", err == nil)
	script, _ := filepath.Abs("../../.github/actions/gate/gate.sh")
	const zeros = "0000000000000000000000000000000000000000"
	// Each event is given the commit where the branch "topic" left main. It leaves HEAD at what GitHub would check out.
	events := map[string]func(c clone, start string) []string{
		"a pull request": func(c clone, start string) []string {
			// Meanwhile main has gained a duplicate of its own, which is not the pull request's.
			c.git("checkout", "--quiet", "main")
			c.commit("old-three", "old")
			c.git("checkout", "--quiet", "--detach")
			c.git("merge", "--quiet", "--no-ff", "--no-edit", "topic")
			c.git("update-ref", "refs/pull/1/merge", "HEAD")
			return []string{"GITHUB_EVENT_NAME=pull_request", "PULL_REQUEST_BASE=" + start}
		},
		"a merge queue": func(_ clone, start string) []string {
			return []string{"GITHUB_EVENT_NAME=merge_group", "MERGE_GROUP_BASE=" + start}
		},
		"a push": func(_ clone, start string) []string {
			return []string{"GITHUB_EVENT_NAME=push", "GITHUB_REF=refs/heads/topic", "PUSH_BEFORE=" + start}
		},
		"the first push of a branch": func(clone, string) []string {
			return []string{"GITHUB_EVENT_NAME=push", "GITHUB_REF=refs/heads/topic", "PUSH_BEFORE=" + zeros}
		},
	}
	for name, event := range events {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, c := range []struct {
				firstSeed string
				isShallow bool
				want      int
			}{{"plain", false, 1}, {"new", false, 0}, {"plain", true, 1}, {"new", true, 0}} {
				origin := newClone(t)
				start := origin.git("rev-parse", "HEAD")
				origin.git("checkout", "--quiet", "-b", "topic")
				origin.commit("first", c.firstSeed)
				origin.commit("second", "second")
				environment := event(origin, start)
				head, summary := origin.git("rev-parse", "HEAD"), filepath.Join(t.TempDir(), "summary")
				runner := origin.checkOut(head, c.isShallow)
				output, status := runner.try(append(environment, "GITHUB_ACTIONS=true", "GITHUB_SHA="+head, "GITHUB_STEP_SUMMARY="+summary, "DEFAULT_BRANCH=main",
					"INPUT_PATHS=my skills\n", "INPUT_FLAGS=--exclude $(touch${IFS}ran)", "INPUT_BASE="), "bash", script)
				written, _ := os.ReadFile(summary)
				isAnnotated := strings.Contains(output, "::error file=my skills/first/SKILL.md")
				if status != c.want || isAnnotated != (c.want == 1) || !strings.Contains(output, "self-test: ") || !strings.Contains(string(written), "## overlap") {
					t.Errorf("%+v: exit status %d:\n%s\n%s", c, status, output, written)
				}
				if runner.git("status", "--porcelain") != "" {
					t.Error("an input was run as code")
				}
			}
		})
	}
}

var hookExample = regexp.MustCompile("(?s)```yaml\n(repos:\n  - repo: (\\S+)\n    rev: (\\S+)\n.*?)```")

// TestThePreCommitExampleWorksAsWritten has git find this work tree at the example's address. Only the revision is replaced.
func TestThePreCommitExampleWorksAsWritten(t *testing.T) {
	tools, _ := filepath.Abs("../../.tools/pre-commit/bin")
	_, missing := os.Stat(filepath.Join(tools, "pre-commit"))
	need(t, "pre-commit", missing == nil)
	page, _ := os.ReadFile("../../docs/ci.md")
	example := hookExample.FindStringSubmatch(string(page))
	if example == nil {
		t.Fatal("docs/ci.md has no example")
	}
	top, _ := filepath.Abs("../..")
	hooks := clone{t, t.TempDir()}
	hooks.git("init", "--quiet")
	hooks.git("--work-tree", top, "add", "--all")
	hooks.git("commit", "--quiet", "--message", "hooks")
	modules, _ := hooks.try(nil, "go", "env", "GOMODCACHE")
	environment := []string{
		"PRE_COMMIT_HOME=" + t.TempDir(), "GOMODCACHE=" + modules,
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url." + hooks.folder + ".insteadOf", "GIT_CONFIG_VALUE_0=" + example[2],
	}

	c := newClone(t)
	c.write(".pre-commit-config.yaml", strings.Replace(example[1], example[3], hooks.git("rev-parse", "HEAD"), 1))
	c.write(".overlap.yaml", "version: 1\n")
	c.git("add", "--all")
	c.writeSkill("draft", "plain")
	if output, status := c.try(environment, filepath.Join(tools, "pre-commit"), "install"); status != 0 {
		t.Fatal(output)
	}
	if output, status := c.try(environment, "git", "commit", "--message", "unrelated"); status != 0 || strings.Count(output, "Passed") != 2 {
		t.Fatalf("an old duplicate or an untracked draft blocks:\n%s", output)
	}
	c.git("add", "--all")
	if output, status := c.try(environment, "git", "commit", "--message", "a copy"); status == 0 || !strings.Contains(output, "draft and plain are copies") {
		t.Errorf("a staged copy does not block:\n%s", output)
	}
}
