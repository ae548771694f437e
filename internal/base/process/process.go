// Package process starts a command so that it can be ended with all its
// descendants, and hands command lines to the system's shell.
package process

import (
	"context"
	"errors"
	"os/exec"
	"sync/atomic"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/tidy"
)

// Options bound a group.
type Options struct {
	// Daemons lets descendants live on after Close, as a server that the command starts must.
	Daemons bool
	// Memory is the most that each process may commit, on Windows; 0 is no limit.
	Memory int64
}

// A Group is a process and its descendants. Ctrl-C does not reach them, and tidy.Exit kills them.
type Group struct {
	system
	ended atomic.Bool // Close has been called
	close func()
}

// Start starts cmd in a group of its own. Close the group after cmd.Wait. Without Daemons,
// Linux kills the process when the calling thread ends, so lock the goroutine to it.
func Start(cmd *exec.Cmd, o Options) (*Group, error) {
	defer tidy.Hold()()
	g := &Group{}
	if err := g.start(cmd, o); err != nil {
		return nil, err
	}
	g.close = tidy.Defer(func() {
		if !o.Daemons || !g.ended.Load() {
			g.Kill()
		}
	})
	return g, nil
}

// Close kills what is left of the group, unless that may live on.
func (g *Group) Close() {
	g.ended.Store(true)
	g.close()
	g.release()
}

// Run is cmd.Run for a helper program, whose whole group is killed if ctx ends.
// It does not wait for a daemon that holds the output open.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	cmd.WaitDelay = time.Second
	g, err := Start(cmd, Options{Daemons: true})
	if err != nil {
		return err
	}
	defer g.Close()
	defer context.AfterFunc(ctx, g.Kill)()
	if err = cmd.Wait(); ctx.Err() != nil {
		return ctx.Err()
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}
