package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/tool/guide"
)

// catchBudget is about the CPU time that the search for one wrong solution may take, unless there is a limit on time.
const catchBudget = 40 * time.Second

// mustCatch returns the wrong solutions that the folder is to catch.
func (p *planner) mustCatch() (list []*runner.Program) {
	for _, w := range p.options.Wrong {
		if slices.Contains(w.Subtasks, p.folder.Subtask) {
			list = append(list, w.Program)
		}
	}
	return list
}

// catchWrong adds a test for each wrong solution that passes those so far.
func (p *planner) catchWrong(ctx context.Context) error {
	all := p.mustCatch()
	for i, wrong := range all {
		p.report("catching " + wrong.Name)
		own, cancel := shareOf(ctx, min(len(all)-i, 2))
		// The verdict on the tests that there are must be true, so no limit on time cuts that short.
		c, outcome := &catcher{planner: p, wrong: wrong}, "the search found none that does"
		caught, err := c.tryTests(p.untimed)
		if !caught && err == nil {
			caught, err = c.catch(own)
		}
		if cancel(); errors.Is(err, context.DeadlineExceeded) {
			p.isCut, outcome = true, "the time ran out before the search found one that does"
		} else if err != nil {
			return err
		}
		if c.checkerFailed.Load() {
			p.warnf("the checker gives no verdict on an output of %s, where it should accept or reject it", wrong.Name)
		}
		if !caught {
			where := "no test"
			if p.folder.Subtask != "" {
				where += " of subtask " + p.folder.Subtask
			}
			p.suite.Uncaught = append(p.suite.Uncaught, wrong.Name)
			p.warnf("%s is not caught: %s fails it, and %s", wrong.Name, where, outcome)
		}
	}
	return nil
}

type catcher struct {
	*planner
	wrong *runner.Program
	spent time.Duration
	// checkerFailed is set if it gave no verdict on some output.
	checkerFailed atomic.Bool
}

func (c *catcher) catch(ctx context.Context) (caught bool, err error) {
	if c.search == nil || c.search.Probe == nil {
		return false, nil
	}
	// The candidates that the right solution has led to come first, and then those that the wrong one leads to.
	hunt, err := c.newSearch(ctx, c.wrong, "catch "+filepath.Base(c.wrong.Name))
	if err != nil {
		return false, err
	}
	large := slices.Collect(c.search.ChooseLarge())
	for k, small := range slices.Collect(slices.Chunk(c.search.Small, c.search.RoundSize())) {
		oneLarge := large[min(k, len(large)):min(k+1, len(large))]
		if caught, err = c.try(ctx, c.search, hunt, small, oneLarge); caught || err != nil {
			return caught, err
		}
		if c.spent > catchBudget/2 {
			break
		}
	}
	for round, idle := 0, 0; (c.time > 0 || c.spent+hunt.Spent < catchBudget) && idle < 20; round++ {
		small, _, err := hunt.Round(ctx)
		if large = nil; err == nil && round%2 == 1 {
			large, err = hunt.Climb(ctx, c.large)
		}
		if err != nil {
			return false, err
		}
		hunt.Forget()
		if idle++; len(small)+len(large) > 0 {
			idle = 0
		}
		if caught, err = c.try(ctx, hunt, c.search, small, large); caught || err != nil {
			return caught, err
		}
	}
	return false, nil
}

// tryTests reports whether a test of the folder catches it.
func (c *catcher) tryTests(ctx context.Context) (caught bool, err error) {
	tests := slices.SortedStableFunc(slices.Values(c.tests), func(a, b *drawn) int { return cmp.Compare(a.bytes, b.bytes) })
	err = parallel.Ordered(ctx, c.options.Jobs, slices.Values(tests), func(ctx context.Context, d *drawn) (bool, error) {
		if d.input == nil {
			var err error
			if d, err = c.again(ctx, d); err != nil {
				return false, err
			}
		}
		return c.fails(ctx, d)
	}, func(d *drawn, fails bool) error {
		if caught, d.isNeeded = fails, d.isNeeded || fails; caught {
			return parallel.Stop
		}
		return nil
	})
	return caught, err
}

// again returns a copy of a test that has its input and its answer again.
func (p *planner) again(ctx context.Context, d *drawn) (_ *drawn, err error) {
	own := *d
	if own.input, err = (Test{Recipe: d.recipe, Literal: d.literal}).Input(ctx, p.grammar); err != nil {
		return nil, err
	}
	return &own, p.solve(ctx, &own)
}

func (c *catcher) fails(ctx context.Context, d *drawn) (bool, error) {
	if d.answer.problem != "" {
		return false, nil
	}
	jury := c.options.Jury
	result, err := jury.Comparer.Judge(ctx, c.wrong, d.input, d.answer.text, jury.Judging.Limits)
	if _, failed := errors.AsType[*compare.CheckerError](err); failed {
		c.checkerFailed.Store(true)
		return false, nil
	}
	return result.Verdict != runner.OK, err
}

// try takes candidates of one search to the program of the other, and keeps the shortest that catches the wrong
// solution.
func (c *catcher) try(ctx context.Context, from, other *guide.Search, small, large []*guide.Candidate) (bool, error) {
	rival := guide.Rival{Probe: other.Probe, IsTrusted: other == c.search, Jobs: c.options.Jobs}
	rival.Comparer = c.options.Jury.Comparer
	suspects, cost, err := rival.Dispute(ctx, small)
	if c.spent += cost; err != nil {
		return false, err
	}
	for _, candidate := range append(suspects, large...) {
		c.spent += 2 * candidate.Cost
		d, err := c.adopt(ctx, from, candidate, Slug(fmt.Sprint("catches ", filepath.Base(c.wrong.Name))), catching)
		fails := false
		if err == nil && d != nil {
			fails, err = c.fails(ctx, d)
		}
		if err != nil {
			return false, err
		} else if fails {
			c.makeRoom()
			c.keep(d)
			return true, nil
		}
	}
	return false, nil
}

// makeRoom drops the small test that was chosen last, if the folder is full and it catches nothing that is known.
func (p *planner) makeRoom() {
	for i, d := range slices.Backward(p.tests) {
		if p.room() <= 0 && d.kind == small && !d.isNeeded && !d.isOfAim {
			p.tests = slices.Delete(p.tests, i, i+1)
			delete(p.owners, d.digest)
		}
	}
}
