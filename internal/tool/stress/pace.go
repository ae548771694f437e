package stress

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// A pace keeps a few slow draws from using up the time of a search. Its zero value sets no limit.
type pace struct {
	mu sync.Mutex
	// share is what a draw may take. It halves with each that is late.
	share time.Duration
	// slowest is the time of the longest draw that has ended. One that is about as slow is never late.
	slowest time.Duration
}

// draw returns ErrNoCase for a case that is late.
func (p *pace) draw(ctx context.Context, source CaseSource, k int) (Case, error) {
	timed, cancel := ctx, func() {}
	limit, start := p.limit(), time.Now()
	if limit > 0 {
		timed, cancel = context.WithTimeout(context.WithValue(ctx, unpaced{}, ctx), limit)
	}
	defer cancel()
	c, err := source(timed, k)
	p.mu.Lock()
	defer p.mu.Unlock()
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil && timed.Err() != nil {
		p.share = (p.share + 1) / 2
		return c, fmt.Errorf("%w: input %d was not drawn within %v", ErrNoCase, k, limit.Round(time.Second))
	} else if err == nil {
		p.slowest = max(p.slowest, time.Since(start), 1)
	}
	return c, err
}

func (p *pace) limit() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.share == 0 || p.slowest == 0 {
		return 0
	}
	return max(p.share, 4*p.slowest, time.Second)
}

// unpaced is the key, in the context of a draw with a limit, of the context without it.
type unpaced struct{}

// shared returns what waits for the result of work, which many draws need. The work goes on when a draw is late, or
// each would begin it anew and none would see its end. After an error it is begun again.
func shared[T any](work func(context.Context) (T, error)) func(context.Context) (T, error) {
	type job struct {
		done  chan struct{}
		value T
		err   error
	}
	var mu sync.Mutex
	var current *job
	return func(ctx context.Context) (none T, _ error) {
		mu.Lock()
		if current == nil {
			lasting, isPaced := ctx.Value(unpaced{}).(context.Context)
			if !isPaced {
				lasting = ctx
			}
			current = &job{done: make(chan struct{})}
			go func(j *job) {
				defer close(j.done)
				if j.value, j.err = work(lasting); j.err != nil {
					mu.Lock()
					defer mu.Unlock()
					current = nil
				}
			}(current)
		}
		j := current
		mu.Unlock()
		select {
		case <-j.done:
			return j.value, j.err
		case <-ctx.Done():
			return none, ctx.Err()
		}
	}
}
