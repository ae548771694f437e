package rapidgen

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
)

// A handle is the test that a property sees while inputs are tried. It keeps the first failure, and prints nothing.
type handle struct {
	testing.TB

	mu       sync.Mutex
	failure  error
	cleanups []func()
	ctx      context.Context
}

var errSkipped = errors.New("skipped")

// stopped is the panic that ends a property at FailNow or SkipNow.
type stopped struct{}

// try returns how a property fails on v, if it does, or errSkipped.
func try[T any](t testing.TB, property func(testing.TB, T), v T) (err error) {
	h := &handle{TB: t}
	defer func() {
		if h.cleanUp(&err); err == nil {
			err = h.failure
		}
	}()
	defer catch(&err)
	property(h, v)
	return nil
}

func (h *handle) cleanUp(err *error) {
	for len(h.cleanups) > 0 {
		last := h.cleanups[len(h.cleanups)-1]
		h.cleanups = h.cleanups[:len(h.cleanups)-1]
		func() {
			defer catch(err)
			last()
		}()
	}
}

func (h *handle) end(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.failure == nil {
		h.failure = err
	}
}

func (h *handle) outcome() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.failure
}

func (h *handle) Error(args ...any) { h.end(errors.New(strings.TrimSpace(fmt.Sprintln(args...)))) }

func (h *handle) Errorf(format string, args ...any) { h.Error(fmt.Sprintf(format, args...)) }
func (h *handle) Fail()                             { h.Error("the property fails") }
func (h *handle) FailNow()                          { h.Fail(); panic(stopped{}) }
func (h *handle) Fatal(args ...any)                 { h.Error(args...); panic(stopped{}) }
func (h *handle) Fatalf(format string, args ...any) { h.Errorf(format, args...); panic(stopped{}) }
func (h *handle) Failed() bool                      { return h.outcome() != nil && !h.Skipped() }
func (h *handle) SkipNow()                          { h.end(errSkipped); panic(stopped{}) }
func (h *handle) Skip(...any)                       { h.SkipNow() }
func (h *handle) Skipf(string, ...any)              { h.SkipNow() }
func (h *handle) Skipped() bool                     { return errors.Is(h.outcome(), errSkipped) }
func (h *handle) Helper()                           {}
func (h *handle) Log(...any)                        {}
func (h *handle) Logf(string, ...any)               {}
func (h *handle) Output() io.Writer                 { return io.Discard }

func (h *handle) Cleanup(f func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.cleanups = append(h.cleanups, f)
}

// Context ends with this one input.
func (h *handle) Context() context.Context {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.ctx == nil {
		ctx, cancel := context.WithCancel(h.TB.Context())
		h.ctx, h.cleanups = ctx, append(h.cleanups, cancel)
	}
	return h.ctx
}

// TempDir is removed after this one input, since there may be thousands.
func (h *handle) TempDir() string {
	dir := h.TB.TempDir()
	h.Cleanup(func() { _ = os.RemoveAll(dir) }) // the test tries again at its end
	return dir
}
