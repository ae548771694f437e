package compile

import (
	"maps"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// The definitions of an array speak of every element h_{i,j}. But a condition such as j = x_i pins the index, and
// the last definition leaves all others alone. So a line evaluates the definitions only at the elements that are
// pinned, and a constraint that held before the line is checked only where it reads one of those.

// changesInPlace reports whether s starts as an array, and no printed variable has all the indices of its other
// definitions, as one must for an ordinary let.
func (c *compiler) changesInPlace(s *symbol) bool {
	starts, lines := false, false
	for _, d := range s.let.defs {
		if len(d.Target.Subs) < 2 || slices.ContainsFunc(d.Target.Subs[1:], func(sub syntax.Expr) bool { return !c.isFreeIndex(sub) }) {
			return false
		}
		if c.isStart(d) {
			starts = true
		} else if lines = true; c.readsAll(d, d.Target.Subs, true) {
			return false
		}
	}
	return starts && lines
}

// readsAll reports whether a definition reads a variable, or only a printed one, that has all of indices in its subscripts.
func (c *compiler) readsAll(d *syntax.Let, indices []syntax.Expr, printed bool) (found bool) {
	visit := func(n syntax.Node) bool {
		ref, ok := n.(*syntax.Ref)
		if !ok || c.symbols[ref.Name] == nil || printed && c.symbols[ref.Name].let != nil {
			return true
		}
		inSubs := map[string]bool{}
		for _, sub := range ref.Subs {
			syntax.Inspect(sub, func(n syntax.Node) bool {
				inner, ok := n.(*syntax.Ref)
				if ok {
					inSubs[inner.Name] = true
				}
				return !ok
			})
		}
		found = found || !slices.ContainsFunc(indices, func(i syntax.Expr) bool { return !inSubs[i.(*syntax.Ref).Name] })
		return true
	}
	syntax.Inspect(d.Value, visit)
	syntax.Inspect(d.Cond, visit)
	return found
}

// declareStart leaves an array one definition of its start, which comes first and is a plain copy of a variable.
// Any other start becomes a let of its own.
func (c *compiler) declareStart(s *symbol) {
	st, name := s.let.state, s.proto.Name
	starts := slices.DeleteFunc(slices.Clone(s.let.defs), func(d *syntax.Let) bool { return !c.isStart(d) })
	lines, first := without(s.let.defs, starts), *starts[0]
	indices := first.Target.Subs[1:]
	s.proto.Dims, s.let.defs = 1, nil
	if !slices.ContainsFunc(starts, func(d *syntax.Let) bool { return c.readsAll(d, d.Target.Subs[1:], false) }) {
		c.errorf(first.Pos, "start it from an array, as in let "+name+"_{0,j} = a_j; to bound a sum for each key, write sum(w_i by x_i)",
			"nothing here tells which elements %s has", name)
		return
	}
	if st.start == nil {
		return
	}
	from, plain := first.Value.(*syntax.Ref)
	if !plain || len(starts) > 1 || first.Cond != nil || c.symbols[from.Name].state() != nil || !slices.EqualFunc(from.Subs, indices, sameText) {
		from = &syntax.Ref{At: first.At, Name: program.StartName(name), Subs: indices}
		for _, d := range starts {
			own := *d
			own.Target = &syntax.Ref{At: d.Target.At, Name: from.Name, Subs: d.Target.Subs[1:]}
			c.declareLet(&own)
		}
		first.Value, first.Cond = from, nil
	}
	st.from, s.let.defs = from.Name, append([]*syntax.Let{&first}, lines...)
}

// arrayCases turns the definitions of an array's elements into those of its lines.
func (c *compiler) arrayCases(s *symbol, defs []*program.LetCase) []*program.LetCase {
	st, line, indices := s.let.state, s.let.indices[0], s.let.indices[1:]
	start, first, defs := defs[0], defs[0].Value, defs[1:]
	before := &expr{Op: program.OpRef, Var: s.proto, Args: []*expr{minus(program.IndexRef(line), program.Int(1))}}
	keeps := func(k *program.LetCase) bool {
		return k.Value.Op == program.OpElement && k.Value.Args[0].Var == s.proto &&
			sameAll(k.Value.Args[0].Args, before.Args) && k.Value.Args[1].Equal(first)
	}
	st.touched, st.sweeps = nil, false
	last, sweeping := defs[len(defs)-1], defs[len(defs)-1]
	for _, k := range defs {
		if aggregatesOver(k.Cond, indices...) || aggregatesOver(k.Value, indices...) {
			c.errorf(k.Pos, "keep the aggregate in a let of its own, with the index of the line alone",
				"an aggregate in a definition of %s cannot depend on the index of an element", s.proto.Name)
			return nil
		}
		if pins := pinningsOf(k.Cond, indices); !keeps(k) && pins == nil && !st.sweeps {
			st.sweeps, sweeping = true, k
		} else if !keeps(k) {
			st.touched = addPinnings(st.touched, pins, indices)
		}
	}
	store := &expr{Op: program.OpStore, Args: []*expr{first}}
	if keeps(last) && (last.Cond == nil || !st.sweeps && isElsewhere(last.Cond, st.touched, indices)) {
		defs = defs[:len(defs)-1]
	} else if st.sweeps = true; last.Cond != nil {
		// Where no definition applies, the test is invalid.
		defs = append(slices.Clip(defs), &program.LetCase{Value: program.Apply(program.OpDiv, program.Int(1), program.Int(0))})
	}
	for _, k := range defs {
		store.Args = append(store.Args, join(program.OpAnd, k.Cond, alwaysIf(k.Cond == nil)), k.Value)
	}

	change := &expr{Op: program.OpChange, Args: []*expr{before}}
	if st.sweeps {
		c.list.Warnf(sweeping.Pos, "if you can, single out the elements that change, as in if j = x_i, and end with let "+
			s.proto.Element()+" = "+(&expr{Op: program.OpElement, Args: []*expr{before, first}}).String(),
			"each line computes all the elements of %s, which takes quadratic time", s.proto.Name)
		change.Args = append(change.Args, c.each(store, indices, []*expr{first}, s.let.defs[0]))
	} else {
		for _, p := range st.touched {
			change.Args = append(change.Args, substitute(store, p.values))
		}
	}
	return []*program.LetCase{
		{Pos: start.Pos, Subs: start.Subs[:1], Value: &expr{Op: program.OpChange, Args: []*expr{program.Int(0)}}},
		{Pos: s.let.defs[1].Pos, Subs: []*expr{program.IndexRef(line)}, Value: change},
	}
}

// alwaysIf returns a condition that always holds, or nil if none is wanted.
func alwaysIf(wanted bool) *expr {
	if !wanted {
		return nil
	}
	return program.Apply(program.OpEq, program.Int(0), program.Int(0))
}

// isElsewhere reports whether cond is j != x_i, where x_i is all that is touched.
func isElsewhere(cond *expr, touched []pinning, indices []*index) bool {
	opposite := cond.Args[0]
	if cond.Op == program.OpNe {
		opposite = program.Apply(program.OpEq, cond.Args...)
	} else if cond.Op != program.OpNot {
		return false
	}
	pins := pinningsOf(opposite, indices)
	return len(pins) == 1 && len(touched) == 1 && pins[0].sameAs(touched[0], indices)
}

// A pinning is a value for each of some indices, at which a condition may hold if all the guards do.
type pinning struct {
	values map[*index]*expr
	guards []*expr
}

func (p pinning) sameAs(q pinning, indices []*index) bool {
	return !slices.ContainsFunc(indices, func(i *index) bool { return !program.Same(p.values[i], q.values[i]) })
}

func addPinnings(list, more []pinning, indices []*index) []pinning {
	for _, p := range more {
		if k := slices.IndexFunc(list, func(q pinning) bool { return p.sameAs(q, indices) }); k < 0 {
			list = append(list, p)
		} else if list[k].guards != nil && p.guards != nil {
			list[k].guards = []*expr{join(program.OpOr, join(program.OpAnd, list[k].guards...), join(program.OpAnd, p.guards...))}
		} else {
			list[k].guards = nil
		}
	}
	return list
}

// pinningsOf returns all the values of indices at which cond can hold, or nil if it cannot list them.
func pinningsOf(cond *expr, indices []*index) []pinning {
	if cond == nil {
		return nil
	}
	ways := partialPinnings(cond, indices)
	if slices.ContainsFunc(ways, func(p pinning) bool { return len(p.values) < len(indices) }) {
		return nil
	}
	return ways
}

func partialPinnings(cond *expr, indices []*index) (ways []pinning) {
	const mostWays = 64
	equal := func(a, b *expr) *expr { return program.Apply(program.OpEq, a, b) }
	parts := cond.Args
	switch {
	case !mentions(cond, indices...):
		return []pinning{{guards: []*expr{cond}}}
	case cond.Op == program.OpEq && cond.Args[0].Kind.IsNumber():
		for _, i := range indices {
			value, ok := program.Difference(parts[0], parts[1]).Solve(program.IndexRef(i))
			if ok && value.Kind == program.Whole && !mentions(value, indices...) {
				return []pinning{{values: map[*index]*expr{i: value}}}
			}
		}
	case cond.Op == program.OpIn:
		for _, option := range parts[1:] {
			ways = append(ways, partialPinnings(equal(parts[0], option), indices)...)
		}
	case cond.Op == program.OpOr:
		for _, option := range parts {
			ways = append(ways, partialPinnings(option, indices)...)
		}
	case cond.Op == program.OpTupleEq:
		var pairs []*expr
		for k := range len(parts) / 2 {
			pairs = append(pairs, equal(parts[k], parts[len(parts)/2+k]))
		}
		return partialPinnings(join(program.OpAnd, pairs...), indices)
	case cond.Op == program.OpAnd:
		ways = []pinning{{}}
		for _, part := range parts {
			if own := partialPinnings(part, indices); len(ways)*len(own) <= mostWays {
				ways = bothPinnings(ways, own)
			}
		}
	}
	if ways == nil || len(ways) > mostWays {
		return []pinning{{}}
	}
	return ways
}

func bothPinnings(first, second []pinning) (ways []pinning) {
	for _, p := range first {
		for _, q := range second {
			values := map[*index]*expr{}
			maps.Copy(values, q.values)
			maps.Copy(values, p.values)
			ways = append(ways, pinning{values, slices.Concat(p.guards, q.guards)})
		}
	}
	return ways
}

// atChanges restates a constraint on all the elements of changing arrays, as pieces that each cost little for a line.
// It returns p alone if it cannot.
func (c *compiler) atChanges(p *piece) []*piece {
	q := elementwise(p)
	whole := &expr{Args: without([]*expr{q.Cond, q.Test}, []*expr{nil})}
	var elements []*expr
	whole.Walk(func(e *expr) {
		if e.Op == program.OpElement && !slices.ContainsFunc(elements, e.Equal) {
			elements = append(elements, e)
		}
	})
	if elements == nil || q.Test.Op == program.OpAggregate || aggregatesOver(whole, q.Free...) {
		return []*piece{p}
	}
	line := elements[0].Args[0].Args[0]
	own := freeIndices(line)
	indices := without(q.Free, own)
	if own == nil || indices == nil {
		return []*piece{p}
	}
	var pieces []*piece
	if pins := pinningsOf(q.Cond, indices); pins != nil {
		for _, pin := range pins {
			pieces = append(pieces, q.at(pin, own))
		}
		return pieces
	}

	start := *q
	start.Cond, start.Test, start.Free = atStart(q.Cond), atStart(q.Test), indices
	if mentions(start.Cond, own...) || mentions(start.Test, own...) {
		return []*piece{p}
	}
	var pins []pinning
	for _, e := range elements {
		s := c.symbols[e.Args[0].Var.Name]
		more := touching(e, s, own[0], indices)
		if more == nil || !program.Same(e.Args[0].Args[0], line) || !sameLine(s.let.state.start, c.symbols[elements[0].Args[0].Var.Name].let.state.start) {
			return []*piece{p}
		}
		pins = addPinnings(pins, more, indices)
	}
	pieces = []*piece{&start}
	for _, pin := range pins {
		// The line that is named becomes the current one.
		pin.values[own[0]] = minus(program.IndexRef(own[0]), minus(line, program.IndexRef(own[0])))
		pieces = append(pieces, q.at(pin, own))
	}
	return pieces
}

// elementwise restates max(h_{i,j}) <= c as h_{i,j} <= c, and likewise for min.
func elementwise(p *piece) *piece {
	if p.Test.Op != program.OpLe && p.Test.Op != program.OpLt {
		return p
	}
	for side, extreme := range [...]*builtin.Builtin{builtin.Max, builtin.Min} {
		a := p.Test.Args[side].Aggregate
		if a == nil || a.Builtin != extreme || len(a.Terms) != 1 || a.Terms[0].Cond != nil || canBeUndefined(p.Test.Args[1-side]) {
			continue
		}
		q, test := *p, *p.Test
		test.Args = slices.Clone(test.Args)
		test.Args[side], q.Test, q.Free = a.Terms[0].Args[0], &test, slices.Concat(p.Free, a.Terms[0].Free)
		return &q
	}
	return p
}

func atStart(e *expr) *expr {
	return e.Rewrite(func(part *expr) *expr {
		if part.Op == program.OpElement {
			return part.Args[1]
		}
		return part
	})
}

// touching returns the values of indices at which e is an element that a line of the array s may change, or nil.
func touching(e *expr, s *symbol, line *index, indices []*index) (pins []pinning) {
	if s.let.state.sweeps || s.let.cases == nil {
		return nil
	}
	current := map[*index]*expr{s.let.indices[0]: program.IndexRef(line)}
	for _, touched := range s.let.state.touched {
		var same []*expr
		for d, sub := range e.Args[1].Subscripts() {
			same = append(same, program.Apply(program.OpEq, sub, substitute(touched.values[s.let.indices[1+d]], current)))
		}
		own := pinningsOf(join(program.OpAnd, same...), indices)
		if own == nil || slices.ContainsFunc(touched.guards, func(g *expr) bool { return aggregatesOver(g, s.let.indices[0]) }) ||
			aggregatesOver(&expr{Args: same}, s.let.indices[0]) {
			return nil
		}
		pins = append(pins, pinning{own[0].values, substituteAll(touched.guards, current)})
	}
	return pins
}

// at returns p for the values of a pinning, with only these indices left free.
func (p *piece) at(pin pinning, free []*index) *piece {
	q := *p
	q.Cond, q.Test, q.Free = substitute(p.Cond, pin.values), substitute(p.Test, pin.values), free
	// Where a value is absent or was never computed, no element is meant. A plain comparison sees to that by itself.
	joins := func(e *expr) bool { return e.Op == program.OpAnd || e.Op == program.OpOr }
	guards, needed := slices.Clone(pin.guards), q.Test.Has(joins) || q.Cond.Has(joins)
	for _, i := range p.Free {
		if value := pin.values[i]; value != nil {
			needed = needed || canBeUndefined(value)
			guards = append(guards, guarded(program.Apply(program.OpEq, value, value), alwaysIf(true)))
		}
	}
	if needed {
		q.Cond = guarded(q.Cond, guards...)
	}
	return &q
}
