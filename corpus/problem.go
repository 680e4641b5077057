// Package corpus finds and reads the files of a catalog: skills, commands, agents and Gherkin
// features.
//
// Find walks one or more Roots and returns a Listing of what they hold, without opening any entry.
// ReadEntry and ReadFeature then read one entry or feature file, and Parse extracts the code and
// headings from Markdown. All reading goes through fs.FS, so a catalog can be on disk, in memory or
// in a git commit.
//
// Bad input does not stop a run. A file that cannot be read, or is read only in part, is reported
// as a Problem with its path and line.
package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
)

// Level says how much a problem or a finding matters.
type Level string

// The levels, worst first. A problem is never a Note.
const (
	Error   Level = "error"
	Warning Level = "warning"
	Note    Level = "note"
)

// Compare orders levels worst first.
func (l Level) Compare(other Level) int {
	order := []Level{Error, Warning, Note}
	return slices.Index(order, l) - slices.Index(order, other)
}

// A Problem is a fault in one file. With level Warning the file was skipped or read in part. With
// level Error it could not be judged, and the run is incomplete.
type Problem struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Level   Level  `json:"level"`
	Message string `json:"message"`
	Target  string `json:"target,omitempty"` // of a link that leads nowhere
	// Skippable is, for a dangling link, the widest path that can be excluded without losing
	// anything readable.
	Skippable string `json:"-"`
}

// Compare orders problems worst first, then by position.
func (p Problem) Compare(other Problem) int {
	return cmp.Or(p.Level.Compare(other.Level), cmp.Compare(p.Path, other.Path),
		p.Line-other.Line, cmp.Compare(p.Message, other.Message))
}

// IsError reports whether the problem keeps its file from being judged.
func (p Problem) IsError() bool { return p.Level == Error }

func warning(path string, line int, message string) Problem {
	return Problem{Path: path, Line: line, Level: Warning, Message: message}
}

// A lineError is a fault at a known line of the file being read.
type lineError struct {
	line    int
	message string
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.message) }

// ProblemOf converts the error from reading the file at path into a problem. The problem is at the line
// of the fault, if the error has one.
func ProblemOf(path string, level Level, err error) Problem {
	problem := Problem{Path: path, Line: 1, Level: level, Message: err.Error()}
	if at, ok := errors.AsType[*lineError](err); ok {
		problem.Line, problem.Message = at.line, at.message
	} else if system, ok := errors.AsType[*fs.PathError](err); ok {
		problem.Message = "cannot be read: " + system.Err.Error()
	}
	if level == Warning {
		problem.Message += "; skipped"
	}
	return problem
}
