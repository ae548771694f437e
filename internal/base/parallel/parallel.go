// Package parallel spreads work over cores and machines without changing its results.
package parallel

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
)

// Stop, returned by emit, ends Ordered early and without an error.
var Stop = errors.New("stop") //nolint:staticcheck // a signal, like fs.SkipAll

// lookAhead is how many results, for each job, may wait for an earlier one. It
// keeps the workers busy past a slow item, and bounds the memory held.
const lookAhead = 4

// Ordered calls work on up to jobs items at once, and emit on each result in the
// order of the items. It returns the first error in that order, so the outcome
// is that of a plain loop. Both items and emit run on the caller's goroutine,
// and no call of work outlives Ordered.
func Ordered[In, Out any](ctx context.Context, jobs int, items iter.Seq[In],
	work func(context.Context, In) (Out, error), emit func(In, Out) error,
) error {
	var err error
	if jobs <= 1 {
		err = inTurn(ctx, items, work, emit)
	} else {
		err = atOnce(ctx, jobs, items, work, emit)
	}
	if errors.Is(err, Stop) {
		return nil
	}
	return err
}

// Map returns the result of work on each item.
func Map[In, Out any](ctx context.Context, jobs int, items []In, work func(context.Context, In) (Out, error)) ([]Out, error) {
	results := make([]Out, 0, len(items))
	err := Ordered(ctx, min(jobs, len(items)), slices.Values(items), work, func(_ In, out Out) error {
		results = append(results, out)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

func inTurn[In, Out any](ctx context.Context, items iter.Seq[In],
	work func(context.Context, In) (Out, error), emit func(In, Out) error,
) error {
	for in := range items {
		if err := ctx.Err(); err != nil {
			return err
		}
		out, err := work(ctx, in)
		if err == nil {
			err = emit(in, out)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type task[In, Out any] struct {
	in   In
	out  Out
	err  error
	done chan struct{}
}

func atOnce[In, Out any](ctx context.Context, jobs int, items iter.Seq[In],
	work func(context.Context, In) (Out, error), emit func(In, Out) error,
) error {
	ctx, cancel := context.WithCancel(ctx)
	queue := make(chan *task[In, Out], jobs*lookAhead)
	var workers sync.WaitGroup
	defer func() {
		cancel()
		close(queue)
		workers.Wait()
	}()
	for range jobs {
		workers.Go(func() {
			for t := range queue {
				if t.err = ctx.Err(); t.err == nil {
					t.out, t.err = work(ctx, t.in)
				}
				close(t.done)
			}
		})
	}

	var pending []*task[In, Out]
	drainTo := func(size int) error {
		for len(pending) > size {
			t := pending[0]
			pending[0], pending = nil, pending[1:]
			<-t.done
			if t.err != nil {
				return t.err
			}
			if err := emit(t.in, t.out); err != nil {
				return err
			}
		}
		return nil
	}
	for in := range items {
		t := &task[In, Out]{in: in, done: make(chan struct{})}
		pending = append(pending, t)
		queue <- t
		if err := drainTo(cap(queue) - 1); err != nil {
			return err
		}
	}
	return drainTo(0)
}
