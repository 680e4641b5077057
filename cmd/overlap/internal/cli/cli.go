// Package cli is overlap's command line: flags and settings in, a report and an exit status out.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/detector"
)

// A status is what the process exits with.
type status int

const (
	statusPassed      status = 0   // nothing blocks
	statusBlocked     status = 1   // something blocks
	statusBadInput    status = 2   // bad usage, nothing was read, or a file could not be judged
	statusToolFailed  status = 3   // overlap itself failed
	statusInterrupted status = 130 // as a shell reports Ctrl-C
)

func statusOf(outcome detector.Outcome) status {
	switch outcome {
	case detector.Passed:
		return statusPassed
	case detector.Blocked:
		return statusBlocked
	default:
		return statusBadInput
	}
}

// A toolError is overlap's own failure. Any other error is the input's.
type toolError struct{ error }

// cleanUpTime is how long an interrupted command has to remove its temporary files.
const cleanUpTime = 2 * time.Second

// collectorPercent trades memory for time. On 1,630 skills, 150 takes 88 MiB, and 300 takes 120 to save 3% of the time.
const collectorPercent = 150

// Main runs one command line, and returns the exit status.
func Main(version string, arguments []string, stdout, stderr io.Writer) int {
	// A reader that leaves early, such as head, then shows as a write error.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(collectorPercent)
	}

	s := &session{ctx: ctx, version: buildVersion(version), out: newPrinter(stdout), log: newPrinter(stderr), progress: newProgress(stderr)}
	finished := make(chan status, 1)
	go func() { finished <- s.finish(s.guarded(arguments)) }()
	select {
	case result := <-finished:
		return int(result)
	case <-ctx.Done():
		select {
		case <-finished:
		case <-time.After(cleanUpTime):
			s.progress.stop()
		}
		return int(statusInterrupted)
	}
}

// guarded turns a panic into an error. Left alone, it would exit 2, which blames the input.
func (s *session) guarded(arguments []string) (result status, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = toolError{fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())}
		}
	}()
	result, err = s.dispatch(arguments)
	return result, errors.Join(err, closeViews(s.views))
}

func (s *session) finish(result status, err error) status {
	s.progress.stop()
	defer s.log.Flush()
	if s.ctx.Err() != nil {
		s.log.Linef("overlap: interrupted")
		return statusInterrupted
	}
	if writeErr := s.out.Flush(); isClosedPipe(writeErr) {
		return result
	} else if writeErr != nil {
		err = toolError{fmt.Errorf("cannot write the report: %w", writeErr)}
	}
	if err == nil {
		return result
	}
	for line := range strings.SplitSeq("overlap: "+err.Error(), "\n") {
		s.log.Linef("%s", strings.ReplaceAll(line, "\t", "  "))
	}
	if _, isOurs := errors.AsType[toolError](err); isOurs {
		return statusToolFailed
	}
	return statusBadInput
}

func newPrinter(w io.Writer) render.Printer {
	colour := isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && takesColour(w)
	return render.Printer{Writer: bufio.NewWriterSize(w, 64<<10), Colour: colour}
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
