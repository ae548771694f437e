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
	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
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
	var free []*catcher
	for _, wrong := range p.mustCatch() {
		free = append(free, &catcher{planner: p, wrong: wrong, passed: map[*drawn]bool{}})
	}
	all := slices.Clone(free)
	free, err := p.passing(free)
	for i := 0; i < len(free) && err == nil; i++ {
		own, cancel := shareOf(ctx, min(len(free)-i, 2))
		err = free[i].pursue(own)
		cancel()
	}
	if err == nil {
		free, err = p.passing(free) // the test for one may catch another
	}
	if err != nil {
		return err
	}
	if p.time > 0 {
		p.overtime = min(p.overtime+max(time.Since(p.start)-p.time, 0), mostOvertime)
	}
	for _, c := range all {
		if c.checkerFailed.Load() {
			p.warnf("the checker gives no verdict on an output of %s, where it should accept or reject it", c.wrong.Name)
		}
	}
	for _, c := range free {
		p.suite.Uncaught = append(p.suite.Uncaught, c.wrong.Name)
		p.warnf("%s is not caught: %s", c.wrong.Name, c.escape())
	}
	return nil
}

// mostOvertime is how far past Options.Time the wrong solutions may run on the tests that there are.
const mostOvertime = 10 * time.Second

// passing returns those of the wrong solutions that no test is known to catch.
func (p *planner) passing(list []*catcher) ([]*catcher, error) {
	ctx := p.untimed
	if p.time > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, p.start.Add(p.time+mostOvertime-p.overtime))
		defer cancel()
	}
	for i, c := range list {
		own, cancel := shareOf(ctx, len(list)-i)
		err := c.tryTests(own)
		if cancel(); errors.Is(err, context.DeadlineExceeded) && p.untimed.Err() == nil {
			p.isCut = true
		} else if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(list, func(c *catcher) bool { return c.isCaught }), nil
}

type catcher struct {
	*planner
	wrong *runner.Program
	// passed has the tests that are known not to catch it.
	passed   map[*drawn]bool
	isCaught bool
	// isLate means that the time ended its search.
	isLate bool
	spent  time.Duration
	// checkerFailed is set if it gave no verdict on some output.
	checkerFailed atomic.Bool
}

// pursue searches, unless a test that has come since catches it.
func (c *catcher) pursue(ctx context.Context) error {
	err := c.tryTests(ctx)
	if err == nil && !c.isCaught {
		c.isCaught, err = c.catch(ctx)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		c.isCut, c.isLate = true, true
		return nil
	}
	return err
}

// escape says why it is not caught.
func (c *catcher) escape() string {
	of, outcome := "", "the search found none that does"
	if c.folder.Subtask != "" {
		of = " of subtask " + c.folder.Subtask
	}
	if untried := len(c.untried()); untried > 0 {
		return fmt.Sprintf("the time ran out before it had run on %d of the %s%s", untried, plural.Of(len(c.tests), "test"), of)
	} else if c.isLate {
		outcome = "the time ran out before the search found one that does"
	}
	return fmt.Sprintf("no test%s fails it, and %s", of, outcome)
}

// untried returns the tests that it has not passed, the shortest first.
func (c *catcher) untried() []*drawn {
	tests := slices.DeleteFunc(slices.Clone(c.tests), func(d *drawn) bool { return c.passed[d] })
	slices.SortStableFunc(tests, func(a, b *drawn) int { return cmp.Compare(a.bytes, b.bytes) })
	return tests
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
		c.report("catching " + c.wrong.Name)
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

// tryTests finds out whether a test of the folder catches it.
func (c *catcher) tryTests(ctx context.Context) error {
	if c.isCaught {
		return nil
	}
	tests := slices.Values(c.untried())
	return parallel.Ordered(ctx, c.options.Jobs, tests, func(ctx context.Context, d *drawn) (bool, error) {
		if d.input == nil {
			var err error
			if d, err = c.again(ctx, d); err != nil {
				return false, err
			}
		}
		return c.fails(ctx, d)
	}, func(d *drawn, fails bool) error {
		if c.report("catching " + c.wrong.Name); fails {
			c.isCaught, d.isNeeded = true, true
			return parallel.Stop
		}
		c.passed[d] = true
		return nil
	})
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
	rival := guide.Rival{Probe: other.Probe, Own: from.Probe, IsTrusted: other == c.search, Jobs: c.options.Jobs}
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
