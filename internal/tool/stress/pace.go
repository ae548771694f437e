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
		timed, cancel = context.WithTimeout(ctx, limit)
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
