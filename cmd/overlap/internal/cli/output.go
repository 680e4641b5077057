package cli

import (
	"github.com/overlap-lint/overlap/cmd/overlap/internal/render"
	"github.com/overlap-lint/overlap/cmd/overlap/internal/store"
)

// A console is where a command writes, and in which format.
type console struct {
	out, log render.Printer // stdout and stderr
	progress *progress
	format   string
}

// emit prints document as JSON or TOON if one of those formats was chosen, and otherwise calls
// text.
func (c *console) emit(document any, text func()) error {
	c.progress.stop()
	switch c.format {
	case "json":
		return ours(c.out.JSON(document))
	case "toon":
		return ours(c.out.TOON(document))
	default:
		text()
		return nil
	}
}

// announce writes a line to stderr at once, for a command that may now take a while.
func (c *console) announce(format string, arguments ...any) {
	c.log.Linef("overlap: "+format, arguments...)
	_ = c.log.Flush() // The last Flush reports it.
}

func (c *console) writer() store.Writer {
	return store.Writer{Waiting: func(name string) { c.announce("waiting for another overlap that is writing %s", name) }}
}
