package repair

import (
	"context"
	"math/bits"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A search makes moves on a sheet.
type search struct {
	*sheet
	*chance.Rand
	ctx    context.Context
	budget int64
	// nextPoll is the work at which to look at ctx again. One move may change every row, so moves are no measure.
	nextPoll int64

	move int64
	// vacated is the latest change of this move. Its old value often suits the cell that it pushed out.
	vacated change
}

const (
	// longestMove is how many cells a move may change after its first.
	longestMove = 4
	// A demand gains weight after so many moves have failed to ease it, up to mostWeight.
	stubborn   = 4
	mostWeight = 1 << 8
	// The search ends once it has made no progress in so many moves, and so many for each cell.
	patience, patiencePerCell = 1000, 40
)

func (s *search) goesOn() bool {
	const workBetweenPolls = 1 << 14
	if s.work >= s.nextPoll {
		if s.ctx.Err() != nil {
			return false
		}
		s.nextPoll = s.work + workBetweenPolls
	}
	return s.work < s.budget
}

// mend reports whether it has met every demand.
func (s *search) mend() bool {
	limit := int64(patience + patiencePerCell*(len(s.numbers)+len(s.letters)))
	least, fewest, progress := s.total, len(s.broken), s.move
	for len(s.broken) > 0 && s.move-progress < limit && s.goesOn() {
		d := s.broken[s.Intn(len(s.broken))]
		cost := d.cost
		if s.try(func() { s.push(d) }); d.cost >= cost && d.graph == nil {
			s.press(d)
		}
		if s.total < least || len(s.broken) < fewest {
			least, fewest, progress = min(least, s.total), min(fewest, len(s.broken)), s.move
		}
	}
	return len(s.broken) == 0
}

func (s *search) press(d *demand) {
	if d.failures++; d.failures%stubborn == 0 && d.weight < mostWeight {
		d.weight++
		s.total += d.cost
	}
}

// try starts a move, goes on with what that breaks, and takes it all back if the total has risen.
func (s *search) try(start func()) {
	s.move++
	s.work++
	s.trail, s.worsened, s.vacated = s.trail[:0], s.worsened[:0], change{}
	before, graphs := s.total, s.graphCost()
	start()
	for range longestMove {
		s.worsened = slices.DeleteFunc(s.worsened, func(d *demand) bool { return d.cost == 0 || d.graph != nil })
		if s.total <= before || len(s.worsened) == 0 {
			break
		}
		s.push(s.worsened[s.Intn(len(s.worsened))])
	}
	if s.total <= before+min(graphs, costOfAFault) {
		s.settleGraphs()
	}
	if s.total > before {
		s.undo()
		s.settleGraphs()
	}
}

func (s *search) graphCost() (cost int64) {
	for _, g := range s.graphs {
		cost += g.demand.cost
	}
	return cost
}

func (s *search) settleGraphs() {
	for _, g := range s.graphs {
		if g.neighbours != nil && len(g.stale) > 0 {
			g.settle(s.sheet)
		}
	}
}

// push changes a cell of a broken demand.
func (s *search) push(d *demand) {
	if d.graph != nil {
		s.rewire(d.graph)
		return
	}
	c, goal := s.culprit(d.term)
	switch last := s.vacated; {
	case c == nil:
	case last.cell != nil && last.cell.format == c.format && (s.OneIn(4) != (goal == nil)):
		s.change(c, last.from)
	case goal == nil && d.term.kind == fed && d.term.row.of.isOfOneRange() && s.OneIn(2):
		s.change(c, d.term.row.of.vacancy(s))
	case goal == nil || s.OneIn(8):
		s.guess(c)
	case goal.kind == textOrder:
		s.spell(c, goal)
	case goal.args[0].kind == input && goal.args[1].kind == input && goal.op != program.OpEq && s.OneIn(2):
		x, y := goal.args[0].cell, goal.args[1].cell
		at := x.at
		s.change(x, y.at)
		s.change(y, at)
	default:
		s.solve(c, goal)
	}
}

func (s *search) change(c *cell, at int64) {
	if c.move != s.move {
		c.move, s.vacated = s.move, change{c, c.at}
	}
	s.set(c, at)
}

// culprit picks a cell under t that this move has not changed, and the innermost comparison on the way to it.
func (s *search) culprit(t *term) (*cell, *term) {
	for range 4 {
		var goal *term
		at, weighs := t, s.OneIn(2)
		for at != nil && at.kind != input {
			if s.work++; at.kind == comparison || at.kind == textOrder {
				goal = at
			}
			at = s.descend(at, weighs)
		}
		if at != nil && at.cell.move != s.move && at.cell.lo < at.cell.hi && s.affords(at) {
			return at.cell, goal
		}
	}
	return nil, nil
}

// affords lets a value that every row reads be changed so seldom that it takes no more of the work than others do.
func (s *search) affords(t *term) bool {
	const fewWatchers = 256
	return len(t.watchers) <= fewWatchers || s.Intn(len(t.watchers)) < fewWatchers
}

// descend picks an argument that could change t. If it weighs, that is one which shows in a fold's value.
func (s *search) descend(t *term, weighs bool) *term {
	switch {
	case t.kind == lookup && t.array.target != nil && t.array.target.canChange() && s.OneIn(2):
		return t.array.target
	case len(t.args) == 0:
		return nil
	}
	var other *term
	first := s.Intn(len(t.args))
	for k := range t.args {
		switch arg := t.args[(first+k)%len(t.args)]; {
		case !arg.canChange():
		case t.kind == junction && t.status == machine.OK && arg.isTrue() != t.isTrue(),
			t.kind == fold && weighs && t.function.Has(builtin.Additive) && arg.n.Sign() == 0,
			t.kind == fold && weighs && !t.function.Has(builtin.Additive) && !arg.n.Equal(t.n):
			other = arg
		default:
			return arg
		}
	}
	return other
}

// guess gives a cell any value of its range, or one at a distance of any magnitude.
func (s *search) guess(c *cell) {
	if s.OneIn(3) {
		at := s.Between(c.lo, c.hi-1)
		if at >= c.at {
			at++
		}
		s.change(c, at)
		return
	}
	lengths := bits.Len64(uint64(c.hi - c.lo))
	step := s.Between(1, min(1<<min(s.Intn(lengths), s.Intn(2*lengths)), c.hi-c.lo))
	if c.at+step > c.hi || c.at-step >= c.lo && s.OneIn(2) {
		step = -step
	}
	s.change(c, c.at+step)
}

// spell gives a cell the text that it is compared with, unless it has that.
func (s *search) spell(c *cell, goal *term) {
	for _, side := range goal.args {
		if rank, found := slices.BinarySearch(c.options, side.text); found && int64(rank) != c.at {
			s.change(c, int64(rank))
			return
		}
	}
	s.guess(c)
}

// solve moves a cell until a comparison flips, by the secant method.
func (s *search) solve(c *cell, goal *term) {
	held := goal.isTrue()
	gap := func() num.Num { return goal.args[0].n.Sub(goal.args[1].n) }
	from, before, next := c.at, gap(), c.at+1
	if c.at >= c.hi || c.at > c.lo && s.OneIn(2) {
		next = c.at - 1
	}
	for range 5 {
		if s.change(c, next); goal.isTrue() != held || c.at == from {
			return
		}
		after := gap()
		rise := after.Sub(before)
		if rise.Sign() == 0 || goal.status != machine.OK {
			s.guess(c)
			return
		}
		run := num.Int(c.at - from)
		step := min(max(after.Neg().Mul(run).Quo(rise).Floor().Clamp64(), -2*farthestCell), 2*farthestCell)
		if step == 0 && goal.op != program.OpEq {
			// An order that holds needs a higher gap to fail, and one that fails a lower.
			if step = int64(rise.Sign() * run.Sign()); !held {
				step = -step
			}
		}
		from, before, next = c.at, after, c.at+step
	}
}

// spread takes a random walk among valid inputs, since the cells that were moved lie on the edge of what is valid.
func (s *search) spread() {
	moved := slices.DeleteFunc(slices.Concat(s.numbers, s.letters), func(c *cell) bool { return c.at == c.drawn || c.lo == c.hi })
	const perCell, perCellOfMany, many = 40, 1, 20_000
	budget := s.budget
	s.budget = s.work + (budget-s.work)/2
	for k := min(perCell*len(moved), perCellOfMany*len(moved)+many); k > 0 && s.goesOn(); k-- {
		s.try(func() { s.guess(moved[s.Intn(len(moved))]) })
	}
	s.budget = budget
}
