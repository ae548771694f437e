package compile

import (
	"maps"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A slot is one subscript of an element, or the position of a character.
type slot struct {
	use
	d int
}

func slotsOf(uses []use) []slot {
	var slots []slot
	for _, u := range uses {
		for d := range u.e.Args {
			if u.e.Op == program.OpRef && u.e.Strict&(1<<d) == 0 || u.e.Op == program.OpChar && d == 1 && u.e.Strict == 0 {
				slots = append(slots, slot{u, d})
			}
		}
	}
	return slots
}

func (s slot) sub() *expr { return s.e.Args[s.d] }

// row returns what holds the slot: a row, a whole array or a string, as an OpPresent.
// It is nil for a string that is not a variable.
func (s slot) row() *expr {
	ref := stringOf(s.e)
	if ref.Op != program.OpRef {
		return nil
	}
	n := s.d
	if s.e.Op == program.OpChar {
		n = len(ref.Args)
	}
	return &expr{Op: program.OpPresent, Kind: program.Boolean, Var: ref.Var, Args: ref.Args[:n], Strict: ref.Strict & (1<<n - 1)}
}

// extent returns the slot's first and last value in its row.
func (s slot) extent() (first, last *expr) {
	if s.e.Op == program.OpChar {
		return program.Int(1), program.Apply(program.OpLen, s.e.Args[0])
	}
	row := s.e.Args[:s.d]
	return &expr{Op: program.OpFirst, Var: s.e.Var, Args: row}, &expr{Op: program.OpLast, Var: s.e.Var, Args: row}
}

// span is extent, over all rows if the slot's row depends on a free index. The
// actions compute it.
func (c *compiler) span(s slot) (actions []program.Action, first, last *expr) {
	row := s.row()
	if row == nil || freeIndices(row) == nil {
		first, last = s.extent()
		return nil, first, last
	}
	ref := *stringOf(s.e)
	ref.Args, ref.Strict = slices.Clone(ref.Args), 0
	var sweeps []*program.Sweep
	for d := range row.Args {
		sweep := &program.Sweep{Index: c.newIndex("row", nil)}
		sweep.From, sweep.To = slot{use{e: &ref}, d}.extent()
		ref.Args[d], sweeps = program.IndexRef(sweep.Index), append(sweeps, sweep)
	}
	every := slot{use{e: &ref}, s.d}
	if s.e.Op == program.OpChar {
		every.e = &expr{Op: program.OpChar, Args: []*expr{&ref, s.sub()}}
	}
	var feeds []program.Action
	bound := func(b *builtin.Builtin, x *expr) *expr {
		a := &program.Aggregate{Builtin: b, Pos: ref.Var.Pos, Text: b.Name + "(subscripts of " + ref.Var.Name + ")", Scope: ref.Var.Scope}
		a.Terms = []*program.Term{{Scope: a.Scope, Args: []*expr{x}}}
		for _, sweep := range sweeps {
			a.Terms[0].Free = append(a.Terms[0].Free, sweep.Index)
		}
		actions, feeds = append(actions, &program.Start{Aggregate: a}), append(feeds, &program.Feed{Aggregate: a, Args: []*expr{x}})
		return &expr{Op: program.OpAggregate, Aggregate: a}
	}
	first, last = every.extent()
	first, last = bound(builtin.Min, first), bound(builtin.Max, last)
	for _, sweep := range slices.Backward(sweeps) {
		sweep.Body, feeds = feeds, []program.Action{sweep}
	}
	return append(actions, feeds...), first, last
}

// A sweeper makes the actions of one instance, which applies only where the guards hold.
type sweeper func(exprs []*expr, values map[*index]*expr, guards []*expr) []program.Action

// sweep returns actions that run body for each value of the indices in rest.
// The expressions are the job's, with the values of g in them.
func (c *compiler) sweep(j *job, g group, exprs []*expr, rest []*index, body sweeper) []program.Action {
	if len(rest) == 0 {
		return body(exprs, g.values, nil)
	}
	inner := func(i *index, value *expr, guards ...*expr) []program.Action {
		next := g
		if next.values = maps.Clone(g.values); next.values == nil {
			next.values = map[*index]*expr{}
		}
		next.values[i] = value
		return c.sweep(j, next, substituteAll(exprs, map[*index]*expr{i: value}), without(rest, []*index{i}),
			func(exprs []*expr, values map[*index]*expr, more []*expr) []program.Action {
				return body(exprs, values, slices.Concat(guards, more))
			})
	}
	if degree := degreeOver(rest, exprs); degree != nil {
		last := &expr{Op: program.OpLookup, Aggregate: degree.Aggregate}
		sweep := &program.Sweep{Index: c.newIndex(program.VertexIndex, c.top), From: program.Int(1), To: last}
		sweep.Body = inner(degree.Args[0].Index, program.IndexRef(sweep.Index))
		return []program.Action{sweep}
	}
	candidates := exprs
	if j.drivers != nil {
		candidates = substituteAll(j.drivers, g.values)
	}
	i, slots := c.nextIndex(j, slotsOf(c.uses(candidates, g.values)), rest)
	if slots == nil {
		c.errorf(j.pos, "use it as a plain subscript too, as in a_i or a_{2*i+1}", "nothing here tells which values the index %s takes", rest[0].Name)
		return nil
	}
	// An array that is absent has no extent. If the job matters even then, the next one stands in.
	if sure := slices.IndexFunc(slots, func(s slot) bool {
		return s.inAggregate || j.drivers != nil || j.needs(exprs, stringOf(s.e).Equal) || c.isSure(s)
	}); sure >= 0 {
		slots = slots[sure : sure+1]
	}
	var actions []program.Action
	var absent []*expr
	for _, s := range slots {
		before, first, last := c.span(s)
		// A sweep's index is not free. Until the program is finished, the file's scope says so.
		sweep := &program.Sweep{Index: c.newIndex(i.Name, c.top)}
		sweep.From, sweep.To = solveRange(s.sub(), i, first, last)
		sweep.Body = inner(i, program.IndexRef(sweep.Index), absent...)
		actions = append(append(actions, before...), sweep)
		row := s.row()
		if row == nil || freeIndices(row) != nil {
			break
		}
		missing := *row
		missing.Strict = 0
		absent = append(slices.Clip(absent), program.Apply(program.OpNot, &missing))
		if row.Strict != 0 && j.drivers == nil && !s.inAggregate {
			// a_{k,j} is a violation if there is no row k, though it then has no j.
			actions = append(actions, inner(i, program.Int(1), absent...)...)
		}
	}
	return actions
}

// nextIndex picks the index to sweep first, and the slots that can tell its range.
func (c *compiler) nextIndex(j *job, slots []slot, rest []*index) (*index, []slot) {
	if j.ordered {
		rest = rest[:1]
	}
	for _, strictness := range []struct{ linear, ownRow bool }{{true, true}, {true, false}, {false, false}} {
		for _, i := range rest {
			var found []slot
			for _, s := range slots {
				_, linear := slope(s.sub(), i)
				ownRow := s.row() == nil || freeIndices(s.row()) == nil
				if slices.Equal(freeIndices(s.sub()), []*index{i}) && (linear || !strictness.linear && productOf(s.sub(), i) != nil) && (ownRow || !strictness.ownRow) {
					found = append(found, s)
				}
			}
			if found != nil {
				return i, found
			}
		}
	}
	return nil, nil
}

// isSure reports whether what holds the slot is never absent.
func (c *compiler) isSure(s slot) bool {
	row := s.row()
	if row == nil {
		return true
	}
	var spots []spot
	for _, site := range c.sites[row.Var] {
		if n := len(site.passes); n > 0 && s.e.Op == program.OpRef {
			spots = append(spots, site.passes[n-1].gate())
		} else {
			spots = append(spots, site.spot)
		}
	}
	return always(c.bodies[row.Var.Scope], spots)
}

// productOf returns the one part of sub that holds i, if that is a whole multiple of i, as in i*k+1.
func productOf(sub *expr, i *index) *expr {
	var isMultiple func(e *expr) bool
	isMultiple = func(e *expr) bool {
		power := e.Op == program.OpPow && e.Args[1].Op == program.OpNumber && e.Args[1].Num.Sign() > 0 && isMultiple(e.Args[0])
		return e.Index == i || e.Kind == program.Whole && (power || e.Op == program.OpMul && slices.ContainsFunc(e.Args, isMultiple))
	}
	var product *expr
	for _, m := range program.LinearOf(sub).Parts {
		if !mentions(m.X, i) {
			continue
		}
		if product != nil || !m.Factor.IsInt() || !isMultiple(m.X) {
			return nil
		}
		product = program.Apply(program.OpMul, program.Number(m.Factor), m.X)
	}
	return product
}

// solveRange returns a range that holds every i for which sub is in first..last.
func solveRange(sub *expr, i *index, first, last *expr) (from, to *expr) {
	step, linear := slope(sub, i)
	if !linear {
		offset := minus(sub, productOf(sub, i))
		distance := func(end *expr) *expr { return program.CallOf(builtin.Abs, minus(end, offset)) }
		to = program.CallOf(builtin.Max, distance(first), distance(last))
		return program.Apply(program.OpNeg, to), to
	}
	at := func(bound *expr, round *builtin.Builtin) *expr {
		value, _ := program.Difference(sub, bound).Solve(program.IndexRef(i))
		if value.Kind != program.Whole {
			return program.CallOf(round, value)
		}
		return value
	}
	if step.Sign() < 0 {
		first, last = last, first
	}
	return at(first, builtin.Ceil), at(last, builtin.Floor)
}

// rowsOutside lists the slots, inside the job's aggregates, that its own indices
// fix but the region of g is not sure to have. An aggregate over a row that does
// not exist is skipped, where one over an empty row is not.
func (c *compiler) rowsOutside(j *job, g group) []slot {
	var slots []slot
	for _, s := range slotsOf(c.uses(j.exprs(), j.values)) {
		own := freeIndices(s.sub())
		if !s.inAggregate || own == nil || without(own, j.free) != nil {
			continue
		}
		ref := substitute(stringOf(s.e), g.values)
		here := func(site *site) bool {
			return s.d < g.dims && s.e.Op == program.OpRef && site.in.within(g.in) && sameAll(ref.Args[:s.d+1], site.subs[:s.d+1])
		}
		if !slices.ContainsFunc(c.sites[ref.Var], here) {
			slots = append(slots, s)
		}
	}
	return slots
}

// inRange returns conditions that the slots exist, and the actions that they need.
func (c *compiler) inRange(slots []slot, values map[*index]*expr) (actions []program.Action, guards []*expr) {
	for _, s := range slots {
		s.e = substitute(s.e, values)
		before, first, last := c.span(s)
		actions = append(actions, before...)
		guards = append(guards, program.Apply(program.OpLe, first, s.sub()), program.Apply(program.OpLe, s.sub(), last))
	}
	return actions, guards
}
