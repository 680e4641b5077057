//go:build !windows

package cli

import (
	"errors"
	"io"
	"syscall"
)

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

func takesColour(io.Writer) bool { return true }
