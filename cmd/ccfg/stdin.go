package main

import (
	"context"
	"io"
	"os"
)

// stdin is standard input for every command. run makes Ctrl-C end a read of it.
var stdin io.Reader = os.Stdin

// interruptible is a file whose reads end with ctx, even those that wait for a terminal or a pipe.
type interruptible struct {
	ctx  context.Context
	file *os.File
}

func (r interruptible) Read(p []byte) (int, error) {
	type result struct {
		n   int
		err error
	}
	done := make(chan result, 1)
	// A read that is left waiting may still fill p, but the command is over by then.
	go func() {
		n, err := r.file.Read(p)
		done <- result{n, err}
	}()
	select {
	case read := <-done:
		return read.n, read.err
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
}

// interruptStdin makes reads of standard input end with ctx, unless it is a file, which never waits.
func interruptStdin(ctx context.Context) {
	if info, err := os.Stdin.Stat(); err == nil && !info.Mode().IsRegular() {
		stdin = interruptible{ctx, os.Stdin}
	}
}
