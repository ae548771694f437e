package compile

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A fold is an aggregate and how it is fed.
//
// One that depends on no index is closed: it is fed once in each pass of its
// scope, for all who read it. An open one is started again for each instance of
// its reader: while its row is read if that is possible, and else on the spot.
type fold struct {
	*program.Aggregate
	atom    *program.Atom // to blame
	cond    *expr         // a predicate's trailing condition
	open    bool
	isTotal bool

	planned, committed bool
	plan               *plan  // of a closed one; nil if it must wait for a variable after its scope
	done               []spot // where that plan has finished
}

func (f *fold) isDirectIn(exprs []*expr) bool {
	return slices.ContainsFunc(exprs, func(e *expr) bool { return e.Has(func(part *expr) bool { return part.Aggregate == f.Aggregate }) })
}

func (c *compiler) planClosed(f *fold) bool {
	if !f.planned {
		f.planned = true
		f.plan, f.done = c.planFold(f, c.bodies[f.Scope], nil)
	}
	return f.plan != nil
}

// planFold starts and feeds an aggregate within each run of base, or returns nil.
func (c *compiler) planFold(f *fold, base *region, values map[*index]*expr) (*plan, []spot) {
	present, gates := c.presence(f, base, values)
	p := c.plan(&job{pos: f.Pos, values: values, cond: f.cond, args: []*expr{f.From, f.To}, after: gates, anyway: true,
		build: func(cond *expr, args []*expr) program.Action {
			return &program.Start{Atom: f.atom, Aggregate: f.Aggregate, Cond: guarded(cond, present...), From: args[0], To: args[1]}
		}}, base)
	if p == nil {
		return nil, nil
	}
	started := p.spots()
	for _, term := range f.Terms {
		j := f.feed(term, values)
		j.after = started
		var q *plan
		if f.isTotal {
			q = c.planIn(j, term.Scope)
		} else if q = c.plan(j, base); q == nil {
			return nil, nil
		}
		p.join(q)
	}
	done := p.spots()
	for k, s := range done {
		done[k] = s.outside(base)
	}
	return p, done
}

func (f *fold) feed(term *program.Term, values map[*index]*expr) *job {
	return &job{pos: f.Pos, free: term.Free, values: values, cond: term.Cond, args: term.Args, once: true,
		build: func(cond *expr, args []*expr) program.Action {
			return &program.Feed{Atom: f.atom, Aggregate: f.Aggregate, Cond: cond, Args: args}
		}}
}

// presence returns the condition, if one is needed, that the branch that holds a
// predicate's loop was taken, and the spots at which that is known. With no base
// it is to be tested after the fact.
func (c *compiler) presence(f *fold, base *region, values map[*index]*expr) (conds []*expr, gates []spot) {
	if f.From == nil && !f.Builtin.Has(builtin.NeedsRows) {
		return nil, nil
	}
	var anyTerm []*expr
	for _, term := range f.Terms {
		var all []*expr
		for _, ref := range refsIn(substituteAll(term.Args, values)...) {
			n := slices.IndexFunc(ref.Args, func(sub *expr) bool { return mentions(sub, term.Free...) })
			if n < 0 && term.Free != nil && ref.Var.Type != program.String {
				continue
			} else if n < 0 {
				n = len(ref.Args)
			}
			var own []spot
			for _, s := range c.sites[ref.Var] {
				at := s.spot
				for _, pass := range slices.Backward(s.passes) {
					if slices.ContainsFunc(s.subs[n:], func(sub *expr) bool { return mentions(sub, pass.indices()...) }) && ref.Var.Let == nil {
						at = pass.gate()
					}
				}
				own = append(own, at)
			}
			if always(c.bodies[ref.Var.Scope], own) {
				continue
			}
			all = append(all, &expr{Op: program.OpPresent, Kind: program.Boolean, Var: ref.Var, Args: ref.Args[:n]})
			for _, at := range own {
				if base != nil && at.in.within(base) {
					at = at.outside(base)
				}
				gates = append(gates, at)
			}
		}
		if all == nil {
			return nil, nil
		}
		anyTerm = append(anyTerm, join(program.OpAnd, all...))
	}
	return []*expr{join(program.OpOr, anyTerm...)}, gates
}

// compute returns actions that work out, from complete arrays, those aggregates
// of the expressions that are among inline. A predicate applies only where cond holds.
func (c *compiler) compute(exprs []*expr, values map[*index]*expr, inline []*fold, cond *expr) []program.Action {
	var actions []program.Action
	for _, f := range inline {
		if !f.isDirectIn(exprs) {
			continue
		}
		bounds := substituteAll([]*expr{f.From, f.To}, values)
		start := &program.Start{Atom: f.atom, Aggregate: f.Aggregate, From: bounds[0], To: bounds[1]}
		present, _ := c.presence(f, nil, values)
		if start.Cond = guarded(nil, present...); f.IsPredicate() {
			start.Cond = guarded(cond, present...)
		}
		actions = append(append(actions, c.compute(bounds, values, inline, nil)...), start)
		for _, term := range f.Terms {
			j, g := f.feed(term, values), group{values: values}
			rows := c.rowsOutside(j, g)
			actions = append(actions, c.sweep(j, g, g.restate(j.exprs()), j.free, c.instance(j, rows, inline, nil))...)
		}
	}
	return actions
}

// instance returns what makes the actions of one instance of a job.
func (c *compiler) instance(j *job, rows []slot, inline []*fold, outer []*expr) sweeper {
	return func(exprs []*expr, values map[*index]*expr, guards []*expr) []program.Action {
		actions, inRange := c.inRange(rows, values)
		cond := guarded(exprs[0], slices.Concat(outer, guards, inRange)...)
		// The aggregates of the condition come before a predicate that it starts.
		actions = append(actions, c.compute(exprs[:1], values, inline, nil)...)
		actions = append(actions, c.compute(exprs[1:], values, inline, cond)...)
		return append(actions, j.build(cond, exprs[1:]))
	}
}
