// Package cli implements overlap's command line.
//
// Program.Run picks a command, parses its flags into an options value, opens the catalog with its
// settings and labels, calls package detector, and has package render print the result. Each
// command is a value of type command, in a file named after it.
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
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/detector"
)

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
