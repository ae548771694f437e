package runner

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/process"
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
	group   *process.Group
	pid     int
	limits  Limits
	streams streams
	party   *party // or nil
	started time.Time

	mu      sync.Mutex
	timer   *time.Timer
	used    usage
	stopped bool
}

func watch(ctx context.Context, group *process.Group, pid int, j *job, s streams) *watcher {
	w := &watcher{ctx: ctx, group: group, pid: pid, limits: j.limits, streams: s, party: j.party, started: time.Now()}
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
	now := inspect(w.group, w.pid)
	u := &w.used
	u.cpu, u.memory, u.wall = max(u.cpu, now.cpu), max(u.memory, now.memory), time.Since(w.started)
	u.output, u.stderr = w.streams.outputSize(), sizeOf(w.streams.err)
	if w.party != nil {
		w.party.observe(now, u)
	} else if !now.runnable {
		// Not the time since the last sample, which grows with the machine's load.
		u.asleep += watchInterval
	}
	dismissed := w.party != nil && w.party.dismissed.Load()
	if verdict, _ := u.exceeds(w.limits); verdict != OK || dismissed || w.ctx.Err() != nil {
		w.kill(now.pids)
	}
	w.timer.Reset(watchInterval)
}

// kill ends the group, and those descendants that may have left it.
func (w *watcher) kill(descendants []int) {
	w.group.Kill()
	for _, pid := range descendants {
		if descendant, err := os.FindProcess(pid); err == nil {
			_ = descendant.Kill()
			_ = descendant.Release()
		}
	}
}

// stop is called when the process has ended. It kills what that left behind.
func (w *watcher) stop() usage {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stopped = true
	w.timer.Stop()
	last := inspectEnded(w.group)
	w.group.Close()
	w.used.cpu, w.used.memory = max(w.used.cpu, last.cpu), max(w.used.memory, last.memory)
	w.used.wall = time.Since(w.started)
	return w.used
}
