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
	terminal io.Writer

	mutex       sync.Mutex
	label       string
	done, total int
	isDrawn     bool
	stopped     bool
}

func newProgress(w io.Writer) *progress {
	p := &progress{terminal: w}
	if isTerminal(w) {
		time.AfterFunc(progressDelay, p.draw)
	}
	return p
}

// stage returns the progress callback for one stage of the work. The bar is shown with label until
// done reaches total, and is then replaced by the text in next, such as "comparing".
func (p *progress) stage(label, next string) func(done, total int) {
	return func(done, total int) {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.label, p.done, p.total = label, done, total
		if done == total {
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

// stop erases the bar and stops drawing it.
func (p *progress) stop() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.isDrawn {
		fmt.Fprintf(p.terminal, "\r%*s\r", progressWidth, "")
	}
	p.stopped, p.isDrawn = true, false
}

// belowBar is a writer that shares the terminal with a progress bar. Its first output ends the bar.
type belowBar struct {
	io.Writer
	bar *progress
}

func (b belowBar) Write(data []byte) (int, error) {
	b.bar.stop()
	return b.Writer.Write(data)
}
