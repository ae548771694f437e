package runner

import (
	"context"
	"os"
	"sync"
	"time"
)

const (
	// watchInterval is longer than most runs on small inputs, which are never sampled.
	watchInterval = 10 * time.Millisecond
	// sleepGrace covers the error of sampling, and the pauses of a runtime that starts.
	sleepGrace = 100 * time.Millisecond
)

// A snapshot is the state of a process and its descendants at one moment.
type snapshot struct {
	cpu      time.Duration
	memory   int64
	runnable bool
	pids     []int
}

// A watcher kills a process when it passes a limit or its context ends.
type watcher struct {
	ctx     context.Context
	process *os.Process
	limits  Limits
	streams streams
	started time.Time

	mu      sync.Mutex
	timer   *time.Timer
	used    usage
	stopped bool
}

func watch(ctx context.Context, process *os.Process, limits Limits, s streams) *watcher {
	w := &watcher{ctx: ctx, process: process, limits: limits, streams: s, started: time.Now()}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer = time.AfterFunc(watchInterval, w.sample)
	return w
}

func (w *watcher) sample() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stopped {
		return
	}
	now := inspect(w.process.Pid)
	u := &w.used
	u.cpu, u.memory, u.wall = max(u.cpu, now.cpu), max(u.memory, now.memory), time.Since(w.started)
	u.output, u.stderr = sizeOf(w.streams.out), sizeOf(w.streams.err)
	if !now.runnable {
		// Not the time since the last sample, which grows with the machine's load.
		u.asleep += watchInterval
	}
	if verdict, _ := u.exceeds(w.limits); verdict != OK || w.ctx.Err() != nil {
		kill(w.process, now.pids)
	}
	w.timer.Reset(watchInterval)
}

// stop is called when the process has ended. It kills what that left behind.
func (w *watcher) stop() usage {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stopped = true
	w.timer.Stop()
	kill(w.process, nil)
	w.used.wall = time.Since(w.started)
	return w.used
}
