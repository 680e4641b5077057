package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

const (
	progressDelay    = time.Second
	progressWidth    = 79
	progressInterval = 100 * time.Millisecond
)

// progress draws a bar on a terminal, once a run has taken a second.
type progress struct {
	terminal io.Writer // nil unless stderr is a terminal

	mutex       sync.Mutex
	label       string
	done, total int
	isDrawn     bool
	stopped     bool
}

func newProgress(w io.Writer) *progress {
	p := &progress{}
	if isTerminal(w) {
		p.terminal = w
		time.AfterFunc(progressDelay, p.draw)
	}
	return p
}

// stage returns the progress callback for one stage of the work, or nil if there is no terminal.
// When the stage is complete, the bar is replaced by the text next.
func (p *progress) stage(label, next string) func(done, total int) {
	if p.terminal == nil {
		return nil
	}
	return func(done, total int) {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if p.label, p.done, p.total = label, done, total; done == total {
			p.label, p.done, p.total = next, 0, 0
		}
	}
}

func (p *progress) draw() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.stopped {
		return
	}
	line := cmp.Or(p.label, "working") + " …"
	if p.total > 0 {
		const width = 30
		filled := width * p.done / p.total
		line = fmt.Sprintf("%s [%-*s] %d of %d", p.label, width, strings.Repeat("=", filled), p.done, p.total)
	}
	fmt.Fprintf(p.terminal, "\r%-*s", progressWidth, line)
	p.isDrawn = true
	time.AfterFunc(progressInterval, p.draw)
}

// stop erases the bar and stops drawing it. Call it before printing a report.
func (p *progress) stop() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.isDrawn {
		fmt.Fprintf(p.terminal, "\r%*s\r", progressWidth, "")
	}
	p.stopped, p.isDrawn = true, false
}
