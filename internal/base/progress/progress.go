// Package progress shows long work on standard error, if that is a terminal.
package progress

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// patience is how long work may take before a bar appears; quick work shows none.
const patience = 300 * time.Millisecond

// Styled reports whether f may carry bars and colour.
func Styled(f *os.File) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(f.Fd()))
}

// A Bar is safe for concurrent use. A nil *Bar shows nothing.
type Bar struct {
	count  atomic.Int64
	status atomic.Pointer[string]
	done   func()
}

// Start shows a bar of total steps, or a line with a count if total is 0.
// Call Done before printing anything else.
func Start(label string, total int) *Bar {
	if !Styled(os.Stderr) {
		return nil
	}
	return start(os.Stderr, label, total)
}

func start(w io.Writer, label string, total int) *Bar {
	b := new(Bar)
	b.Status("")
	stop := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { b.draw(w, label, total, stop) })
	b.done = sync.OnceFunc(func() {
		close(stop)
		drawing.Wait()
	})
	return b
}

// draw copies the count to mpb at each tick, so that Add costs one atomic step.
func (b *Bar) draw(w io.Writer, label string, total int, stop <-chan struct{}) {
	select {
	case <-stop:
		return
	case <-time.After(patience):
	}
	filler, counter := mpb.NopStyle(), decor.CurrentNoUnit("%d")
	if total > 0 {
		filler, counter = mpb.BarStyle(), decor.CountersNoUnit("%d/%d")
	}
	display := mpb.New(mpb.WithOutput(w), mpb.WithAutoRefresh(), mpb.WithWidth(30))
	bar := display.New(0, filler,
		mpb.PrependDecorators(decor.Name(label+" "), counter),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return *b.status.Load() })))
	bar.SetTotal(int64(total), false)
	for tick := time.Tick(100 * time.Millisecond); ; {
		bar.SetCurrent(b.count.Load())
		select {
		case <-tick:
		case <-stop:
			bar.Abort(true)
			display.Wait()
			return
		}
	}
}

// Add records n more steps.
func (b *Bar) Add(n int) {
	if b != nil {
		b.count.Add(int64(n))
	}
}

// Status sets the text after the bar.
func (b *Bar) Status(text string) {
	if b != nil {
		b.status.Store(&text)
	}
}

// Done erases the bar. It may be called more than once.
func (b *Bar) Done() {
	if b != nil {
		b.done()
	}
}
