package cli

import (
	"cmp"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	progressDelay    = time.Second
	progressInterval = 100 * time.Millisecond
)

// progress draws a bar on a terminal, once a run has taken a second.
type progress struct {
	terminal io.Writer // nil if nobody is watching

	mutex       sync.Mutex
	label       string
	done, total int
	bar         *progressbar.ProgressBar
	barTotal    int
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

// stage returns the callback for one stage of the work; after it, a spinner says what comes next.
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
	if p.bar == nil || p.barTotal != p.total {
		p.erase()
		p.barTotal = p.total
		p.bar = progressbar.NewOptions(cmp.Or(p.total, -1), progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetWidth(30),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	p.bar.Describe(cmp.Or(p.label, "working"))
	_ = p.bar.Set(p.done) // A bar that cannot be drawn is no reason to stop.
	time.AfterFunc(progressInterval, p.draw)
}

func (p *progress) erase() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}

// stop clears the bar for good, before the report takes the terminal.
func (p *progress) stop() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.erase()
	p.stopped = true
}
