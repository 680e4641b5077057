// Package cli implements overlap's command line.
//
// Program.Run picks a command, parses its flags into an options value, opens the catalog with its
// settings and labels, calls package detector, and has package render print the result. Each
// command is a value of type command, and commandGroups lists them all.
//
// Errors are returned, and one function turns them into an exit status: 2 by default, and 3 for a
// toolError.
package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/gitfs"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/agent"
	"github.com/overlap-lint/overlap/detector"
	"github.com/overlap-lint/overlap/mutants"
	"github.com/overlap-lint/overlap/mutants/selftest"
)

// A Program is the overlap command, with its steps held as replaceable functions. To prove that the
// self-test catches bugs, a mutant copies the Program and wraps one of its Steps in a deliberate
// bug. Mutants of a detector.Gate work in the same way.
type Program struct {
	Version string
	// File is the path of the running executable, if it is known.
	File        string
	Environment []string
	working     string // if set, replaces the working folder in the search for what agents have installed
	// Gate is the detector that every command starts from. Its policy is replaced by the one from the
	// settings and flags.
	Gate  detector.Gate
	Steps Steps
	// Mutants are the deliberate bugs that can be put into Steps to test the self-test. --mutate and
	// "overlap mutants" offer them together with those of package mutants.
	Mutants []mutants.Mutant
}

// Steps holds the functions that a command calls on its way from the arguments to the detector, and
// from the detector's report to the exit status. They are fields so that a mutant (a deliberate bug
// that the self-test must catch) can wrap one.
type Steps struct {
	Parse        func(flags *pflag.FlagSet, arguments []string) error
	FindSettings func(folder string) (string, error)
	FindLabels   func(folder string) (string, error)
	// Overlay applies the flags that were given on top of the settings.
	Overlay      func(settings, flags detector.Policy, isGiven func(flag string) bool) detector.Policy
	Roots        func(git *gitfs.Git, paths []string, settingsFolder string, readsIgnored bool) ([]corpus.Root, error)
	Load         func(agent.Machine, agent.Agent) agent.Set
	ReadBaseline func(name string) (detector.Baseline, error)
	MergeBases   func(git *gitfs.Git, top, ref string) (commits []string, err error)
	Open         func(detector.Gate, context.Context, detector.Input) (*detector.Index, error)
	Store        func(detector.Gate, context.Context, string, detector.Input) (detector.IndexChanges, error)
	LookUp       func(detector.Gate, context.Context, string, detector.Input) (detector.Report, error)
	Render       func(out render.Printer, format string, report render.Report) error
	Status       func(detector.Outcome) Status
	// Exit chooses the exit status, given a command's result.
	Exit func(Status, error) Status
}

// New returns the program that main runs. version may be empty.
func New(version string) Program {
	return Program{
		Version: buildVersion(version), Environment: os.Environ(), Gate: detector.New(detector.DefaultPolicy()),
		Steps: Steps{
			Parse:        (*pflag.FlagSet).Parse,
			FindSettings: store.FindSettings,
			FindLabels:   store.FindLabels,
			Overlay:      overlay,
			Roots:        rootsOf,
			Load:         agent.Machine.Load,
			ReadBaseline: store.ReadBaseline,
			MergeBases:   (*gitfs.Git).MergeBases,
			Open:         detector.Gate.Open,
			Store:        detector.Gate.Store,
			LookUp:       detector.Gate.LookUp,
			Render:       render.Printer.Report,
			Status:       statusOf,
			Exit:         exitStatus,
		},
	}
}

// Run runs one command line, and returns its exit status. Both main and the self-test call it, so the
// self-test covers the real entry point.
func (p Program) Run(ctx context.Context, arguments []string, stdout, stderr io.Writer) Status {
	s := p.newSession(ctx, stdout, stderr)
	defer s.git.Close()
	return s.finish(s.guarded(arguments))
}

func (p Program) newSession(ctx context.Context, stdout, stderr io.Writer) *session {
	bar := newProgress(stderr)
	return &session{
		Program: p, ctx: ctx, git: gitfs.New(ctx, p.Environment),
		progress: bar, out: p.newPrinter(stdout, bar), log: p.newPrinter(stderr, bar),
	}
}

// Call implements selftest.Command. Calls run concurrently in one process, so they cannot change the
// working folder. The variable PWD in call.Environment says where to look for installed agents.
func (p Program) Call(ctx context.Context, call selftest.Call) int {
	p.Gate, p.Environment = call.Gate, call.Environment
	p.working = p.getenv("PWD")
	return int(p.Run(ctx, call.Arguments, call.Stdout, io.Discard))
}

// Executable implements selftest.Command.
func (p Program) Executable() string { return p.File }

func (p Program) getenv(name string) string {
	for _, setting := range slices.Backward(p.Environment) {
		if value, isSet := strings.CutPrefix(setting, name+"="); isSet {
			return value
		}
	}
	return ""
}

// A Status is the process's exit code.
type Status int

const (
	statusPassed      Status = 0   // nothing blocks
	statusBlocked     Status = 1   // something blocks
	statusBadInput    Status = 2   // bad usage, nothing was read, or a file could not be judged
	statusToolFailed  Status = 3   // overlap itself failed
	statusInterrupted Status = 130 // as a shell reports Ctrl-C
)

func statusOf(outcome detector.Outcome) Status {
	switch outcome {
	case detector.Passed:
		return statusPassed
	case detector.Blocked:
		return statusBlocked
	default:
		return statusBadInput
	}
}

// A toolError is a failure of overlap itself, and leads to exit status 3. Every other error is
// blamed on the input, and leads to 2.
type toolError struct{ error }

func (e toolError) Unwrap() error { return e.error }

// cleanUpTime is how long an interrupted command has to remove its temporary files.
const cleanUpTime = 2 * time.Second

// The garbage collector runs when the heap has grown by gcPercent, where Go's default is 100. That
// bounds the memory for a large catalog. ballastBytes is the size of an allocation that is never
// touched. It uses no physical memory, but the collector counts it, and so runs less often for a
// small catalog. docs/performance.md has the measurements for both.
const (
	gcPercent    = 25
	ballastBytes = 256 << 20
)

// Main calls Run and returns the exit status. It also handles signals, so only package main should
// call it.
func (p Program) Main(arguments []string, stdout, stderr io.Writer) int {
	// Make a closed pipe, as after "| head", a write error instead of a fatal signal.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if p.getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	ballast := make([]byte, ballastBytes)
	defer runtime.KeepAlive(ballast)
	finished := make(chan Status, 1)
	go func() { finished <- p.Run(ctx, arguments, stdout, stderr) }()
	select {
	case result := <-finished:
		return int(result)
	case <-ctx.Done():
		select {
		case <-finished:
		case <-time.After(cleanUpTime):
		}
		return int(statusInterrupted)
	}
}

// guarded runs the command, and converts a panic into a toolError. An unhandled panic would exit
// with status 2, which means bad input.
func (s *session) guarded(arguments []string) (result Status, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = toolError{fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())}
		}
	}()
	result, err = s.dispatch(arguments)
	return result, cmp.Or(err, s.git.Err())
}

func (s *session) finish(result Status, err error) Status {
	s.progress.stop()
	defer s.log.Flush()
	if s.ctx.Err() != nil {
		s.log.Linef("overlap: interrupted")
		return statusInterrupted
	}
	if writeErr := s.out.Flush(); writeErr != nil && !isClosedPipe(writeErr) {
		err = toolError{fmt.Errorf("cannot write the report: %w", writeErr)}
	} else if isClosedPipe(err) {
		err = nil // The reader closed the pipe. Exit with the verdict, not with an error.
	}
	if err != nil {
		for line := range strings.SplitSeq("overlap: "+err.Error(), "\n") {
			s.log.Linef("%s", strings.ReplaceAll(line, "\t", "  "))
		}
	}
	return s.Steps.Exit(result, err)
}

func exitStatus(result Status, err error) Status {
	switch _, isOurs := errors.AsType[toolError](err); {
	case isOurs:
		return statusToolFailed
	case err != nil:
		return statusBadInput
	default:
		return result
	}
}

// newPrinter returns a printer that removes the progress bar before it writes.
func (p Program) newPrinter(w io.Writer, bar *progress) render.Printer {
	colour := isTerminal(w) && p.getenv("NO_COLOR") == "" && p.getenv("TERM") != "dumb" && takesColour(w)
	return render.Printer{Writer: bufio.NewWriterSize(belowBar{w, bar}, 64<<10), Colour: colour}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func buildVersion(stamped string) string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}
