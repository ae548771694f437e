package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/tidy"
)

// grace is how long a command has, after a signal, to report what it has found and return.
const grace = time.Second

// catchSignals returns a context that ends at Ctrl-C, a request to terminate or a
// hang-up. A command that is blocked, or too busy to notice, is ended from outside.
// The signals stay caught until the process exits, since releasing each is a trip to another thread.
func catchSignals() context.Context {
	// A closed pipe then fails the write instead of killing the process. It must not
	// end the context, since a child's pipe raises it too, and children would inherit
	// signal.Ignore.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	context.AfterFunc(ctx, func() {
		stop() // so that a second signal kills at once
		time.Sleep(grace)
		tidy.Exit(exitInterrupted)
	})
	return ctx
}

// readerLeft reports whether err only says that standard output is no longer
// read, as after `| head`.
func readerLeft(err error) bool {
	failed, ok := errors.AsType[*fs.PathError](err)
	return ok && failed.Path == os.Stdout.Name() && errors.Is(failed, syscall.EPIPE)
}
