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
	case err != nil:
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
	err := p.addMaximum(ctx)
	if err == nil {
		err = p.addLargeOfAim(ctx)
	}
	missing := p.room()
	if p.count += small; err != nil || aim.SetsSizes() && !aim.HasAnswer() {
		return err
	}
	if err := p.explore(ctx); err != nil {
		return err
	}
	if aim.HasAnswer() {
		if err := p.addHardestOf(ctx, missing); err != nil {
			return err
		}
	}
	return p.addSmall(ctx)
}

// addLargeOfAim first draws just as the aim says, and then varies what it leaves open.
func (p *planner) addLargeOfAim(ctx context.Context) error {
	const plain, triesOfATest = 2, 3
	s, r := swarm.New(p.grammar, p.dictionary), p.random("large")
	wishes := []wish{{"random", corner, recipe.Recipe{MaxBytes: fillBytes}}}
	for k := 1; k < triesOfATest*p.room(); k++ {
		if wishes = append(wishes, wish{"large", corner, p.large}); k >= plain {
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
