package selftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/overlap-lint/overlap/detector"
)

// A Command is the command line under test.
type Command interface {
	// Call runs the entry point that main calls, and returns the exit status.
	Call(ctx context.Context, call Call) int
	// Executable returns the path of the program, for checks that start it as a separate process. It
	// returns "" if there is no such program.
	Executable() string
}

// A Call is one run of the command line.
type Call struct {
	Gate        detector.Gate // the detector to use; its Policy is set from the settings file and the flags
	Environment []string
	Arguments   []string
	Stdout      io.Writer
}

// A workspace is the state of one self-test check (a fixture) that runs the command line on files
// in a temporary folder.
type workspace struct {
	ctx     context.Context
	command Command
	gate    detector.Gate
	folder  string
	files   fstest.MapFS
	writes  int
	isFull  bool // simulate a full disk, so that writing the report fails
}

func playCommands(ctx context.Context, sections []txtar.File, subject *Subject) error {
	if subject.Command == nil {
		return fmt.Errorf("%w: it needs the command line", ErrSkipped)
	}
	temporary, err := temporaryFolder()
	if err != nil {
		return err
	}
	defer os.RemoveAll(temporary)
	w := &workspace{ctx: ctx, command: subject.Command, gate: subject.Gate, folder: filepath.Join(temporary, "catalog"), files: fstest.MapFS{}}
	// The search for a settings file goes up through parent folders until it meets a .git. Create
	// one, so that the user's own settings above the temporary folder are not found.
	err = os.MkdirAll(w.path(".git"), 0o755)
	for i := 0; i < len(sections) && err == nil; i++ {
		err = w.play(strings.Fields(sections[i].Name), string(sections[i].Data))
	}
	return err
}

func (w *workspace) play(words []string, text string) error {
	switch words[0] {
	case "run":
		return w.run(words[1], words[2:], text)
	case "start":
		return w.start(words[1], text)
	case "git":
		return w.git(words[1:])
	case "remove":
		return os.RemoveAll(w.path(words[1]))
	case "set":
		return w.set(words[1])
	default:
		return w.write(words[0], words[1:], text)
	}
}

// set applies a fixture's "set KEY" directive, which simulates a condition that files cannot
// express: a full disk, a crash, or a stored index that is too large to load whole.
func (w *workspace) set(key string) error {
	switch key {
	case "full-disk":
		w.isFull = true
	case "crash":
		w.gate.Stages.Outcome = func(detector.Policy, detector.Report) detector.Outcome { panic("planted") }
	case "large-index":
		w.gate.MaxLoadedWhole = 0
	default:
		return fmt.Errorf("a fixture for the command line has no setting %s", key)
	}
	return nil
}

func (w *workspace) path(name string) string { return filepath.Join(w.folder, name) }

// write writes a file, replacing $WORK with the folder's path. Each file gets a different
// modification time in the past, because a stored index distrusts very recent times.
func (w *workspace) write(name string, options []string, text string) error {
	file, err := fileOf(options, strings.ReplaceAll(text, "$WORK", filepath.ToSlash(w.folder)), w.files)
	if err := cmp.Or(err, os.MkdirAll(filepath.Dir(w.path(name)), 0o755)); err != nil {
		return err
	}
	w.files[name] = file
	if file.Mode == fs.ModeSymlink {
		if err := os.Symlink(string(file.Data), w.path(name)); err != nil {
			return fmt.Errorf("%w: it needs a temporary folder that takes links: %w", ErrSkipped, err)
		}
		return nil
	}
	w.writes++
	then := time.Now().Add(time.Duration(w.writes)*time.Second - time.Hour)
	return cmp.Or(os.WriteFile(w.path(name), file.Data, 0o644), os.Chtimes(w.path(name), then, then))
}

// environment returns the environment for overlap and git. It has a temporary home folder, and
// inherits only the variables that are needed to find programs, so that the user's git settings and
// a hook's variables have no effect.
func (w *workspace) environment() []string {
	environment := []string{
		"HOME=" + w.path("home"), "USERPROFILE=" + w.path("home"), "PWD=" + w.folder,
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1",
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(w.folder), "GIT_TEMPLATE_DIR=",
	}
	for _, name := range []string{"PATH", "SYSTEMROOT", "GIT_EXEC_PATH"} {
		if value, isSet := os.LookupEnv(name); isSet {
			environment = append(environment, name+"="+value)
		}
	}
	return environment
}

// run calls the command line in this process, and checks that it exits with wantStatus and that its
// output matches patterns, one regular expression to a line. An argument that starts with "./" is
// resolved against the fixture's temporary folder.
func (w *workspace) run(wantStatus string, arguments []string, patterns string) error {
	var stdout strings.Builder
	call := Call{Gate: w.gate, Environment: w.environment(), Arguments: slices.Clone(arguments), Stdout: &stdout}
	for i, word := range arguments {
		if strings.HasPrefix(word, "./") {
			call.Arguments[i] = w.path(word)
		}
	}
	if w.isFull {
		call.Stdout = fullDisk{}
	}
	status := w.command.Call(w.ctx, call)
	if strconv.Itoa(status) != wantStatus {
		return fmt.Errorf("overlap %s exited with %d, not %s", strings.Join(arguments, " "), status, wantStatus)
	}
	return matchOutput(stdout.String(), patterns)
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

// start runs overlap as a separate process, with no arguments, in the fixture's temporary folder,
// and checks its exit status and output. This tests the main function, and that overlap reads the
// working directory when it is given no path.
func (w *workspace) start(wantStatus, patterns string) error {
	if w.command.Executable() == "" {
		return nil
	}
	process := exec.CommandContext(w.ctx, w.command.Executable())
	process.Dir, process.Env = w.folder, w.environment()
	stdout, err := process.Output()
	if process.ProcessState == nil {
		return fmt.Errorf("%w: it cannot start itself: %w", ErrSkipped, err)
	}
	if status := process.ProcessState.ExitCode(); strconv.Itoa(status) != wantStatus {
		return fmt.Errorf("overlap exited with %d, not %s", status, wantStatus)
	}
	return matchOutput(string(stdout), patterns)
}

func matchOutput(output, patterns string) error {
	for line := range strings.Lines(patterns) {
		pattern, isNegated := strings.CutPrefix(strings.TrimSpace(line), "! ")
		switch found, err := regexp.MatchString(pattern, output); {
		case err != nil:
			return err
		case found && isNegated:
			return fmt.Errorf("the report has %q", pattern)
		case !found && !isNegated:
			return fmt.Errorf("the report lacks %q", pattern)
		}
	}
	return nil
}

func (w *workspace) git(arguments []string) error {
	options := strings.Fields("-c user.name=overlap -c user.email=overlap@example.com -c maintenance.auto=false")
	git := exec.CommandContext(w.ctx, "git", append(options, arguments...)...)
	git.Dir, git.Env = w.folder, w.environment()
	if err := git.Run(); err != nil {
		return fmt.Errorf("%w: it needs git: %w", ErrSkipped, err)
	}
	return nil
}
