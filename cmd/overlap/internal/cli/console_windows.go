package cli

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/windows"
)

func isClosedPipe(err error) bool {
	return errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA)
}

// takesColour turns on escape sequences in a Windows console, and reports whether that worked.
func takesColour(w io.Writer) bool {
	file, isFile := w.(*os.File)
	var mode uint32
	return isFile && windows.GetConsoleMode(windows.Handle(file.Fd()), &mode) == nil &&
		windows.SetConsoleMode(windows.Handle(file.Fd()), mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
