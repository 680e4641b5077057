// Package gitfs asks git what it ignores, and reads folders as they were at a ref. It touches neither the work tree nor the index.
package gitfs

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
)

type repository struct {
	ctx    context.Context
	folder string
}

func (r repository) command(arguments ...string) *exec.Cmd {
	// A repository's own settings could name a monitor to run.
	command := exec.CommandContext(r.ctx, "git", append([]string{"-C", r.folder, "-c", "core.fsmonitor=false"}, arguments...)...)
	// A git hook sets these, and they would make the folder pass for the repository's root.
	command.Env = slices.DeleteFunc(command.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "GIT_DIR=") || strings.HasPrefix(setting, "GIT_WORK_TREE=")
	})
	return command
}

func (r repository) run(arguments ...string) (string, error) {
	out, err := r.command(arguments...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New(string(bytes.TrimSpace(exit.Stderr)))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// missing says how to get a ref that the clone lacks.
func (r repository) missing(ref string) error {
	if shallow, _ := r.run("rev-parse", "--is-shallow-repository"); shallow != "true" {
		return fmt.Errorf("--base: git knows no ref %q; check its spelling, or run git fetch", ref)
	}
	fetch := "git fetch --unshallow"
	if branch, isRemote := strings.CutPrefix(ref, "origin/"); !strings.ContainsAny(ref, "~^") {
		if fetch = "git fetch --depth=1 origin " + branch; isRemote {
			fetch += ":refs/remotes/" + ref
		} else if len(ref) < 40 {
			fetch += ":" + ref
		}
	}
	return fmt.Errorf("--base: this shallow clone lacks %q; run %s (or set fetch-depth: 0 on actions/checkout)", ref, fetch)
}

// blobs is one "git cat-file --batch", which answers one request at a time.
type blobs struct {
	mutex    sync.Mutex
	command  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

func (r repository) openBlobs() (*blobs, error) {
	command := r.command("cat-file", "--batch")
	requests, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &blobs{command: command, requests: requests, answers: bufio.NewReader(answers)}, command.Start()
}

func (b *blobs) read(file *node) ([]byte, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if _, err := fmt.Fprintln(b.requests, file.object); err != nil {
		return nil, err
	}
	if header, err := b.answers.ReadString('\n'); err != nil || header != fmt.Sprintf("%s blob %d\n", file.object, file.size) {
		return nil, errors.New("git does not have object " + file.object)
	}
	data := make([]byte, file.size+1) // A newline follows.
	_, err := io.ReadFull(b.answers, data)
	return data[:file.size], err
}
