package edit

import (
	"context"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

const (
	// repairRounds bounds a chain such as: fewer rows, so a lower m, so a lower k <= m, so a shorter list.
	repairRounds = 5
	// mostBuilt is the most passes that a new loop gets when shrinking, and mostCalls the new calls of any repair.
	mostBuilt, mostCalls = 8, 64
	// Up to this many cells, repair can change any element of an array, and not only the latest.
	mostLookedUp  = 1 << 16
	passesPerPoll = 1 << 10
)

// Repair restores what the moves so far have plainly broken.
//
// It walks the tree as the validator walks an input, with the same machine and
// actions, but mends where the validator would refuse. A loop or a string gets the
// length that its count states, or the count follows if it is pinned. A branch that
// is no longer taken gives way to a new one. A constraint is restored through one
// of its variables (restore.go), a predicate through its rows (mend.go), and a row
// that cannot be saved is dropped. A change may upset what came before it, so the
// walk is repeated until it changes nothing, a few times at most.
func (d *Draft) Repair() { d.repair(context.Background(), repairRounds, nil) }

// repair reports whether its last round left nothing to do. If ctx ends, it may leave the draft full.
func (d *Draft) repair(ctx context.Context, rounds int, t *trial) (settled bool) {
	r := &repairer{Draft: d, ctx: ctx, trial: t, state: d.states.Get().(*machine.State), calls: mostCalls}
	defer d.states.Put(r.state)
	r.latest, r.started = make([]Part, len(d.program.Vars)), make([]start, len(d.program.Aggregates))
	r.unsettled = true
	for round := 0; round < rounds && r.unsettled && !d.full; round++ {
		r.state.Reset()
		clear(r.earlier)
		r.unsettled, r.weight = false, 1
		r.sweepSteps = 1<<16 + 8*(len(d.cells)+len(d.text)+len(d.added))
		r.nudges = 1<<10 + 8*(len(d.cells)+len(d.text)+len(d.added))
		if t != nil {
			t.bytes, t.broken = 0, false
		}
		r.body(d.bodyOf(Row{}))
	}
	return !r.unsettled
}

type repairer struct {
	*Draft
	ctx     context.Context
	state   *machine.State
	latest  []Part // by Var.ID
	earlier map[element]Part
	started []start // by Aggregate.ID
	row     Row

	hopeless  bool // the present row cannot be saved
	unsettled bool // something has changed that what came before may depend on
	// These are what is left of their budgets. A sweep may take quadratic time, and find each pair in need of a nudge.
	calls, sweepSteps, nudges int

	trial  *trial
	weight int64 // in a trial, how many rows the present one stands for

	counts []machine.Span
	room   scratch
}

// An element is one of an array of up to two dimensions.
type element struct {
	v    *program.Var
	subs [2]int64
}

// A start is where an aggregate started, with its range if it has one.
type start struct {
	frame  Row
	open   bool
	lo, hi int64
}

func (r *repairer) body(b body) {
	for _, it := range b.items {
		switch p := b.part(it); {
		case r.full:
			return
		case it.kind == actionItem:
			r.act(it.action)
		case it.kind == valueItem:
			r.value(p)
		case it.kind < valueItem:
			r.spend(max(int64(len(it.fixed)), 1))
		case r.cells[p.at+1] == verbatim:
		case it.kind == loopItem:
			r.loop(p)
		case it.kind == callItem:
			r.call(p)
		default:
			r.branch(p)
		}
	}
}

func (r *repairer) branch(p Part) {
	if p.kind == ifItem && r.trial == nil {
		alt := 1
		if holds, status := p.cond(r.state); holds && status == machine.OK {
			alt = 0
		}
		if alt != r.Alt(p) {
			r.build(p, alt)
		}
	}
	if b, ok := r.inside(p); ok {
		r.body(b)
	}
}

func (r *repairer) call(p Part) {
	if r.cells[p.at+1] == unbuilt && r.calls > 0 {
		r.calls--
		r.build(p, 0)
	}
	b, ok := r.inside(p)
	if !ok {
		return
	}
	var room [4]int64
	rule, args := p.node.(*program.Call).Rule, room[:0]
	for _, arg := range p.args {
		value, _ := arg(r.state)
		args = append(args, value)
	}
	r.state.Enter(rule.Scope)
	for i, param := range rule.Params {
		r.state.SetIndex(param, args[i])
	}
	r.body(b)
	r.state.Leave(rule.Scope)
}

func (r *repairer) loop(p Part) {
	want := r.lengthFor(p)
	if r.cells[p.at+1] == unbuilt && p.loop.Open {
		want, _ = p.from(r.state)
	}
	if r.trial == nil && (!r.Shrinking || want < r.Length(p) || r.cells[p.at+1] == unbuilt && want <= mostBuilt) {
		r.setLength(p, max(want, 0))
	}
	passes, index, step := r.Passes(p), int64(1), int64(1)
	if !p.loop.Open {
		if index, _ = p.from(r.state); p.loop.Down {
			index, step = index+int64(passes)-1, -1
		}
	}
	var dropped passSet
	outer, wasHopeless, weight := r.row, r.hopeless, r.weight
	for pass := 0; pass < passes && !r.full; pass++ {
		r.row, r.hopeless = Row{p, pass}, false
		if r.trial != nil {
			r.weigh(weight, p, want)
		}
		r.state.SetIndex(p.loop.Index, index+int64(pass)*step)
		r.body(r.bodyOf(r.row))
		r.state.Leave(p.loop.Scope)
		if r.hopeless {
			dropped.add(pass)
		}
		if pass%passesPerPoll == passesPerPoll-1 && r.ctx.Err() != nil {
			r.full = true
		}
	}
	r.row, r.hopeless, r.weight = outer, wasHopeless, weight
	switch {
	case r.trial != nil && passes == 0:
		r.spend(want * int64(2*len(p.blocks[0].items)))
	case r.trial != nil:
	case dropped != nil:
		r.drop(p, dropped)
		r.unsettled = true
	case !r.Shrinking && !r.full:
		r.mendOrder(p)
	}
}

// lengthFor returns the length that a loop or a string should have. If it is pinned,
// its count is changed to suit it where that can be done.
func (r *repairer) lengthFor(p Part) int64 {
	have := r.Length(p)
	if r.trial != nil {
		have = max(have, r.trial.lengths[p.at])
	}
	if p.length == nil {
		return have
	}
	stated, status := p.length.value(r.state)
	want, whole := stated.Int64()
	if status != machine.OK || !whole || max(want, 0) == have {
		return have
	}
	if r.pinned(p) && r.shift(p.length, num.Int(have).Sub(stated), true, true) {
		return have
	}
	return max(want, 0)
}

func (r *repairer) value(p Part) {
	v := p.read.Var
	if v.Type != program.String {
		value := r.Num(p)
		if f := r.of(v); !r.Shrinking && p.v != nil && (value.Less(f.Lo) || f.Hi.Less(value)) {
			if r.SetNumber(p, f.clamp(value)); r.trial != nil && f.IsCount {
				r.trial.broken = true
			}
			value = r.Num(p)
		}
		r.state.BindNumber(p.read, value)
		r.spendOn(p)
	} else if r.trial != nil {
		r.tryString(p)
	} else {
		if p.v != nil && v.Pattern != nil {
			r.mendString(p)
		}
		r.state.BindText(p.read, r.view(r.cells[p.at], &r.room))
	}
	r.latest[v.ID] = p
	if r.of(v).lookedUp && v.Dims <= 2 && len(r.cells) <= mostLookedUp {
		if r.earlier == nil {
			r.earlier = map[element]Part{}
		}
		e := element{v: v}
		copy(e.subs[:], r.state.Subscripts(p.read))
		r.earlier[e] = p
	}
}

// find returns the value that a term names, if it may be changed at all.
func (r *repairer) find(t term) (p Part, found bool) {
	switch {
	case t.ref == nil || len(t.subs) > 2 && !t.ref.IsLatest():
	case t.ref.IsLatest():
		if r.state.Value(r.code.Latest(t.ref.Var)).Status == machine.OK {
			p = r.latest[t.ref.Var.ID]
		}
	default:
		e := element{v: t.ref.Var}
		for i, sub := range t.subs {
			e.subs[i], _ = sub(r.state)
		}
		p = r.earlier[e]
	}
	return p, p.item != nil && p.v != nil
}

func (r *repairer) act(a *action) {
	switch n := a.node.(type) {
	case *program.Check:
		if !a.applies(r.state) {
			return
		}
		if a.test == nil {
			r.mendPredicate(n.Test.Aggregate)
		} else if holds, status := a.test(r.state); !holds && status == machine.OK {
			r.restore(a, n.Test)
		}
	case *program.Sweep:
		from, fromStatus := a.from(r.state)
		to, toStatus := a.to(r.state)
		for i := from; i <= to && fromStatus|toStatus == machine.OK && r.sweepSteps > 0 && r.trial == nil; i++ {
			r.sweepSteps--
			r.state.SetIndex(n.Index, i)
			for _, inner := range a.body {
				r.act(inner)
			}
		}
	case *program.Start:
		s := start{frame: r.row, open: a.applies(r.state)}
		if a.from != nil {
			s.lo, _ = a.from(r.state)
			s.hi, _ = a.to(r.state)
		}
		if r.started[n.Aggregate.ID] = s; a.run != nil {
			a.run(r.state)
		}
	case *program.Feed:
		r.feed(a, n.Aggregate)
	default:
		a.run(r.state)
	}
}

func (a *action) applies(s *machine.State) bool {
	if a.cond == nil {
		return true
	}
	holds, status := a.cond(s)
	return holds && status == machine.OK
}
