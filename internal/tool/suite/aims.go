package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/input/swarm"
)

// The tests of the grammar's aims. Each aim gets a short plan of its own.

const (
	// The aims together get this share of a folder, and one of weight 1 at most so many tests.
	aimsInHundred, mostOfAnAim = 40, 6
	// answerEffort multiplies the search for an aim's answer, which chance may never give.
	answerEffort = 6
)

func (p *planner) findAims() (err error) {
	var warnings []string
	asked := recipe.Recipe{Aim: p.options.Aim, Draws: p.options.Draws}
	p.aims, warnings, err = recipe.AimsOf(p.grammar, asked, p.options.Jury != nil)
	for _, warning := range warnings {
		p.warnf("%s", warning)
	}
	return err
}

// isOffAim reports whether d has another answer than the aim that was asked for wants.
func (p *planner) isOffAim(d *drawn) bool {
	return d.kind != sample && d.answer != nil && !d.lacksAnswer() && !p.aims.Only.Admits(d.answer.text)
}

// withAims puts the aims after the first step. The solution is instrumented before them, or else the first aim would
// do that for the whole suite, in its own short time and with its large tests as the trial.
func (p *planner) withAims(steps []step) []step {
	const ofInstrumenting, ofAims = 8, 23
	first := steps[0].until
	steps = slices.Insert(steps, 1, step{"instrumenting", p.instrument, first}, step{"the aims", p.addAims, first})
	for i := range steps {
		before := [...]time.Duration{0, ofInstrumenting, ofInstrumenting + ofAims}[min(i, 2)]
		steps[i].until = steps[i].until*(100-ofInstrumenting-ofAims)/100 + before
	}
	return steps
}

func (p *planner) addAims(ctx context.Context) error {
	room := int64(p.room())
	for k, aim := range p.aims.Offered {
		quota := min(mostOfAnAim*aim.Weight(), room*aimsInHundred/100*aim.Weight()/p.aims.Weight())
		own := &planner{
			searcher: p.searcher, shared: p.shared, folder: p.folder, hits: p.hits, untimed: p.untimed,
			count: min(max(int(quota), 1), p.room()), large: recipe.Recipe{MaxBytes: fillBytes}, reach: p.reach,
		}
		own.aims, own.isOfOneAim = recipe.Aims{Only: aim}, true
		timed, cancel := shareOf(ctx, len(p.aims.Offered)-k)
		err := own.planAim(timed)
		cancel()
		for _, d := range own.tests {
			d.label, d.isOfAim = Slug(aim.Name+" "+d.label), true
		}
		if p.tests = append(p.tests, own.tests...); errors.Is(err, context.DeadlineExceeded) {
			p.isCut = true
		} else if err != nil {
			return err
		}
		if own.tests == nil && p.folder.Subtask == "" {
			p.warnf("%v", own.noTestOfAim(err))
		}
	}
	return nil
}

// shareOf gives the time that ctx has left to the first of so many.
func shareOf(ctx context.Context, many int) (context.Context, context.CancelFunc) {
	if deadline, isTimed := ctx.Deadline(); isTimed {
		return context.WithTimeout(ctx, time.Until(deadline)/time.Duration(many))
	}
	return context.WithCancel(ctx)
}

// noTestOfAim says why there is none, given the error that the aim's plan ended with.
func (p *planner) noTestOfAim(err error) error {
	why := "no new input of it was found"
	switch {
	case p.count == 0:
		why = "--count leaves no room for one"
	case err != nil || p.wasHurried:
		why = "the time ran out"
	case p.aims.Only.HasAnswer():
		why = "no input was found that has such an answer; say in the aim what gives one, or add a sample that does"
	}
	return fmt.Errorf("aim %s has no test: %s", p.aims.Only.Name, why)
}

// planAim takes large tests for half of the room, and lets the search choose the rest.
func (p *planner) planAim(ctx context.Context) error {
	aim, small := p.aims.Only, p.count/2
	if aim.SetsSizes() {
		small = 0
	}
	p.count -= small
	if aim.SetsSizes() && !aim.HasAnswer() {
		return p.addLargeOfAim(ctx)
	}
	err := p.leavingTime(ctx, p.addLargeOfAim)
	missing := p.room()
	if p.count += small; err == nil {
		err = p.leavingTime(ctx, p.explore)
	}
	if err == nil && aim.HasAnswer() {
		err = p.leavingTime(ctx, func(ctx context.Context) error { return p.addHardestOf(ctx, missing) })
	}
	if err != nil {
		return err
	}
	return p.addSmall(ctx)
}

// leavingTime ends a step when a third of the time is left, so that the steps after it still give some tests.
func (p *planner) leavingTime(ctx context.Context, step func(context.Context) error) error {
	isCut, err := p.within(ctx, twoThirdsOf(ctx), step)
	p.wasHurried = p.wasHurried || isCut
	return err
}

// addLargeOfAim first draws just as the aim says, and then varies what it leaves open.
func (p *planner) addLargeOfAim(ctx context.Context) error {
	if err := p.addMaximum(ctx); err != nil {
		return err
	}
	const plain, triesOfATest = 2, 3
	s, r := swarm.New(p.grammar, p.dictionary), p.random("large")
	wishes := []wish{{label: "random", kind: corner, Recipe: recipe.Recipe{MaxBytes: fillBytes}}}
	for k := 1; k < triesOfATest*p.room(); k++ {
		if wishes = append(wishes, wish{label: "large", kind: corner, Recipe: p.large}); k >= plain {
			wishes[k].label, wishes[k].Recipe = "varied", s.Vary(r, p.large)
		}
	}
	return p.grant(ctx, slices.All(wishes), func(_ wish, o outcome) error {
		if errors.Is(o.refusal, draw.ErrUnsatisfiable) || o.refusal == nil && p.add(o.drawn) && p.room() <= 0 {
			return parallel.Stop
		}
		return nil
	})
}
