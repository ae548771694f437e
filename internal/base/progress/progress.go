// Package progress shows long work on standard error: as a bar on a terminal, and elsewhere only if it is asked to.
package progress

import (
	"fmt"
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

// StartLogged is Start for work of no known length that may take minutes. Where no bar can be shown, as in the
// log of a build, it prints a line now and then.
func StartLogged(label string) *Bar {
	if Styled(os.Stderr) {
		return start(os.Stderr, label, 0)
	}
	return startLogged(os.Stderr, label)
}

func start(w io.Writer, label string, total int) *Bar {
	return shownBy(func(b *Bar, stop <-chan struct{}) { b.draw(w, label, total, stop) })
}

// logPeriod is the time between two lines.
const logPeriod = 10 * time.Second

func startLogged(w io.Writer, label string) *Bar {
	return shownBy(func(b *Bar, stop <-chan struct{}) {
		for begun, tick := time.Now(), time.Tick(logPeriod); ; {
			select {
			case <-tick:
				_, _ = fmt.Fprintf(w, "%s, %v: %s\n", label, time.Since(begun).Round(time.Second), *b.status.Load())
			case <-stop:
				return
			}
		}
	})
}

func shownBy(show func(b *Bar, stop <-chan struct{})) *Bar {
	b := new(Bar)
	b.Status("")
	stop := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { show(b, stop) })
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
