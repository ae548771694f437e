package strengthen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate"
	"github.com/ccfg-lang/ccfg-go/internal/tool/stress"
)

// A stage of the search tries the inputs in a range of sizes. Small ones go
// first, so that the costly ones meet only the mutants that need them.
type stage struct {
	minBytes, maxBytes int64
	patience           int // how many cases in a row may kill nothing
	guided             bool
}

const (
	smallBytes = 4 << 10
	// After this many cases, three small ones in four come from the guided search.
	firstGuided = 8
)

// Search tries inputs until no mutant is left, they have long killed nothing,
// time is up, or the given number of them have run, unless that is 0. It
// returns stress.ErrNoCase if not one could be drawn.
func (j *Job) Search(ctx context.Context, runs int) error {
	h := j.newHunt()
	runs = cmp.Or(runs, math.MaxInt)
	most, deadline := cmp.Or(j.Base.MaxBytes, stress.DefaultMaxBytes), time.Now().Add(j.Time)
	err := h.searchUntil(ctx, deadline.Add(-j.Time/2), runs-runs/10, stage{0, min(most, smallBytes), 1000, true})
	large := stage{smallBytes + 1, most, 256, false}
	if len(h.tried) == 0 {
		large.minBytes = 0 // the least input may be large
	}
	if err == nil {
		err = h.searchUntil(ctx, deadline, runs, large)
	}
	if err == nil && len(h.tried) == 0 && len(h.alive) > 0 {
		err = cmp.Or(h.undrawn, fmt.Errorf("%w in time", stress.ErrNoCase))
	}
	if err != nil {
		return err
	}
	return h.keep(ctx)
}

func (h *hunt) searchUntil(ctx context.Context, deadline time.Time, runs int, s stage) error {
	timed, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	if err := h.search(timed, runs, s); timed.Err() == nil {
		return err
	}
	h.OutOfTime = true
	return ctx.Err()
}

func (h *hunt) search(ctx context.Context, runs int, s stage) error {
	bar := progress.Start("searching", 0)
	defer bar.Done()
	cases, drawn := h.plan(h.Grammar, s.maxBytes), 0
	var guided *nominees
	for k, lastKill := 0, 0; len(h.alive) > 0 && h.Runs < runs && k-lastKill < s.patience; k++ {
		var input []byte
		origin := Sampled
		if s.guided && k == firstGuided {
			var err error
			if guided, err = h.newNominees(ctx, s.maxBytes); err != nil {
				return err
			}
		}
		if guided != nil && k%4 != 3 {
			switch c, err := guided.next(ctx); {
			case err != nil:
				return err
			case c == nil:
				guided = nil
			case c.Recipe == nil:
				input, origin = c.Input, Edited
			default:
				input = c.Input
			}
		}
		if input == nil {
			sampled, err := cases(ctx, drawn)
			if drawn++; errors.Is(err, stress.ErrNoCase) {
				h.undrawn = err
				continue
			} else if err != nil {
				return err
			}
			input = sampled.Input
		}
		if size := int64(len(input)); size < s.minBytes || size > s.maxBytes {
			continue
		}
		bar.Add(1)
		bar.Status(fmt.Sprint(len(h.alive), " alive"))
		kills, err := h.try(ctx, input, origin)
		switch failure, fails := errors.AsType[*mutate.FailsError](err); {
		case err == nil:
		case fails && failure.Verdict == runner.TimeLimit && len(input) > smallBytes:
			s.maxBytes = int64(len(input)) * 3 / 4 // each time-out costs the whole limit
		case !isRejection(err):
			return err
		}
		if kills > 0 {
			lastKill = k
		}
	}
	return nil
}

// plan is that of stress, with the least sizes now and then: a program often has
// a branch for them alone.
func (j *Job) plan(g *core.Grammar, maxBytes int64) stress.CaseSource {
	const leastEvery = 12
	p := stress.Plan{Grammar: g, Base: j.Base}
	p.Base.Size, p.Base.Values, p.Base.MaxBytes = draw.Mixed, draw.Mixed, maxBytes
	mixed := p.Cases()
	p.Base.Size = draw.Min
	least := p.Cases()
	return func(ctx context.Context, k int) (stress.Case, error) {
		if k%leastEvery == leastEvery-1 {
			return least(ctx, k)
		}
		return mixed(ctx, k-k/leastEvery)
	}
}
