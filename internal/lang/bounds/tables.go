package bounds

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Entries stands for all the numbers of a table, times Scale, by three of them. What a constraint asks of every
// entry is stated of each of the three, and the number of rows is tied to the least and the greatest.
type Entries struct {
	Aggregate        *program.Aggregate
	Least, Any, Most Quantity
	Scale            num.Num
	// Gaps means that a constraint may rule out values between two that it allows.
	Gaps bool
}

// table counts the rows of a, and states the constraints on its entries.
func (b *builder) table(a *program.Aggregate) {
	whole := &program.Expr{Op: program.OpAggregate, Aggregate: a}
	if a.IsGraph() {
		b.later(func() { b.rangeOfDegree(whole) })
	}
	feeds, home := b.feeds(a)
	if feeds == nil {
		return
	}
	t := b.predicate(&program.Atom{Pos: a.Pos, Text: a.Text, Test: whole}, feeds, home)
	grain := int64(1)
	for _, f := range feeds {
		grain = commonGrain(grain, f.args[0].grain)
	}
	if a.IsGraph() {
		grain = 1
	} else if !a.Builtin.Has(builtin.Grouped) || grain == 0 {
		return
	}
	e := &Entries{Aggregate: a, Scale: num.Int(grain)}
	for _, q := range []*Quantity{&e.Least, &e.Any, &e.Most} {
		*q = b.quantity(t.Home, everything)
	}
	t.Tables = append(t.Tables, e)
}

// rangeOfDegree states that the edges keep to the range, if a comparison is sure to fail where they do not.
func (b *builder) rangeOfDegree(whole *program.Expr) {
	for _, atom := range b.program.Atoms {
		others := b.standIn(atom.Test, whole.Aggregate, func(*builtin.Builtin) *program.Expr { return program.Int(0) })
		if others == nil || atom.Cond != nil || !others.Op.IsComparison() || b.bases[atom.Scope] == nil || atom.Scope != whole.Aggregate.Scope {
			continue
		}
		if !slices.ContainsFunc(b.term(b.in(b.bases[atom.Scope]).node(others)).nodes, func(n node) bool { return n.void }) {
			b.implied(&program.Atom{Pos: atom.Pos, Text: atom.Text, Test: whole})
		}
	}
}

// standIn returns e with what by gives in place of each entry of a, and of the min or the max of them all. It is nil
// if e has none of those, or varies in some other way.
func (b *builder) standIn(e *program.Expr, a *program.Aggregate, by func(extreme *builtin.Builtin) *program.Expr) *program.Expr {
	found := false
	isEntry := func(e *program.Expr) bool { return e.Op == program.OpLookup && e.Aggregate == a }
	e = e.Rewrite(func(part *program.Expr) *program.Expr {
		switch outer := part.Aggregate; {
		case isEntry(part):
			found = true
			return by(nil)
		case outer == nil || outer.Builtin != builtin.Min && outer.Builtin != builtin.Max || outer.Outer != nil:
		case len(outer.Terms) == 1 && outer.Terms[0].Cond == nil && isEntry(outer.Terms[0].Args[0]):
			found = true
			return by(outer.Builtin)
		}
		return part
	})
	varies := func(part *program.Expr) bool {
		_, stands := b.indices[part.Index]
		return part.Index != nil && !stands || isOpen(part)
	}
	if !found || e.Has(varies) {
		return nil
	}
	return e
}

// isOpen reports whether e reads an aggregate that has a value for each index from outside it.
func isOpen(e *program.Expr) bool {
	return e.Op == program.OpLookup || e.Aggregate != nil && e.Aggregate.Outer != nil
}

// entries ties the entries of a table to the constraints and to its rows.
func (l limiter) entries(a *program.Aggregate) {
	t := l.tally
	i := slices.IndexFunc(t.Tables, func(e *Entries) bool { return e.Aggregate == a })
	if i < 0 {
		l.sortedSteps(a)
		return
	}
	e, keys := t.Tables[i], leaf(t.Total)
	if a.IsGraph() {
		if keys = l.vertices(); !t.sure {
			return
		}
	}
	some := apply(opAtMost, integer(1), keys)
	state := func(low, high *node) { l.relate(t.Home, implies(some, apply(opAtMost, low, high)), l.source) }
	l.constrain(e, some)
	least, most := leaf(e.Least), leaf(e.Most)
	state(least, leaf(e.Any))
	state(leaf(e.Any), most)
	if !a.IsGraph() {
		l.groups(e, state)
		return
	}
	ends := apply(opMul, leaf(t.Total), integer(2))
	state(integer(0), least)
	state(apply(opMul, keys, least), ends)
	l.relate(t.Home, implies(some, apply(opAtMost, ends, apply(opMul, keys, most))), l.source).limit = tooMany("ends of edges")
	if t.Has(builtin.Spanning) {
		state(apply(opMin, apply(opSub, keys, integer(1)), integer(1)), least)
	}
	if t.Has(builtin.SimpleEdges | builtin.NoCycles) {
		state(most, apply(opSub, keys, integer(1)))
	}
}

// constrain states each atom that speaks of the entries alone, for when there are some.
func (l limiter) constrain(e *Entries, some *node) {
	home := l.tally.Home
	stands := map[Quantity]*program.Expr{}
	for _, q := range []Quantity{e.Least, e.Any, e.Most} {
		index := &program.Index{ID: -1, Name: "entry"}
		if l.indices[index], stands[q] = q, program.IndexRef(index); e.Scale != one {
			stands[q] = program.Apply(program.OpDiv, stands[q], program.Number(e.Scale))
		}
	}
	for _, atom := range l.program.Atoms {
		for _, each := range []Quantity{e.Least, e.Any, e.Most} {
			whole := l.standIn(operands(atom.Test, atom.Cond), e.Aggregate, func(extreme *builtin.Builtin) *program.Expr {
				return stands[map[*builtin.Builtin]Quantity{nil: each, builtin.Min: e.Least, builtin.Max: e.Most}[extreme]]
			})
			if whole == nil || !home.Scope.Within(atom.Scope) {
				break
			}
			in := instance{translator: l.in(home), source: &Source{atom.Pos, atom.Text}, test: whole.Args[0]}
			if atom.Cond != nil {
				in.cond = whole.Args[1]
			}
			in.relateIf(both(some, in.guard()), in.node(in.test))
			hasRemainder := in.test.Has(func(part *program.Expr) bool { return part.Op == program.OpMod })
			e.Gaps = e.Gaps || !in.test.Op.IsBound() || hasRemainder || atom.Cond.Has(program.IsLookup)
		}
	}
}

// groups states what the rows of an aggregate with by can add up to.
func (l limiter) groups(e *Entries, state func(low, high *node)) {
	t, b := l.tally, e.Aggregate.Builtin
	f, least, most := t.Feeds[0], leaf(e.Least), leaf(e.Most)
	value, keysExist := f.inUnits(e.Scale), true
	for _, arg := range f.Args[1:] {
		keysExist = keysExist && (arg.Site != nil || arg.Index)
	}
	if len(t.Feeds) > 1 || slices.ContainsFunc(l.term(value).nodes, func(n node) bool { return n.void }) {
		return
	}
	anyRow := value
	switch {
	case b.Base == builtin.Count:
		anyRow = &node{op: opConstant, constant: perhaps, grain: 1}
	case value.op == opQuantity:
		anyRow = hull(opHull, value.q)
	case !value.isConstant():
		return
	}
	eachRow := func(guard, low, high *node) {
		if value.op == opQuantity && keysExist {
			l.relate(f.Region, implies(both(f.cond, guard), apply(opAtMost, low, high)), l.source)
		}
	}
	switch b.Base {
	case builtin.Max:
		eachRow(nil, value, most)
	case builtin.Min:
		eachRow(nil, least, value)
	default:
		always := *anyRow
		always.static = true
		eachRow(apply(opAtMost, integer(0), &always), value, most)
		groups, sum, keys := leaf(l.quantity(t.Home, AtLeast(one))), apply(opMul, leaf(t.Total), anyRow), integer(1)
		for k := 1; k < len(f.Args); k++ {
			keys = apply(opMul, keys, l.column(k))
		}
		state(groups, leaf(t.Total))
		state(groups, keys)
		state(apply(opMul, groups, least), sum)
		state(sum, apply(opMul, groups, most))
	}
}

// SortedLet returns the array that a let defines as all of a, a sorted list of numbers, or nil.
func SortedLet(p *program.Program, a *program.Aggregate) *program.Var {
	for _, let := range p.Lets {
		if c := let.Cases[0]; len(let.Cases) == 1 && c.Cond == nil && c.Value.Aggregate == a && a.Builtin == builtin.Sorted &&
			let.Var.Dims == 1 && a.Keys() == 1 && a.Terms[0].Cond == nil {
			return let.Var
		}
	}
	return nil
}

// sortedSteps states of a list what the constraints say of its sorted form, as far as that holds in any order: a
// condition on each element, and room for a least step between neighbours.
func (l limiter) sortedSteps(a *program.Aggregate) {
	t, let := l.tally, SortedLet(l.program, a)
	if let == nil || len(t.Feeds) > 1 || t.Feeds[0].Args[0].Site == nil {
		return
	}
	s, term := t.Feeds[0].Args[0].Site, a.Terms[0]
	for _, atom := range l.program.Atoms {
		if len(atom.Free) != 1 || atom.Cond != nil || atom.Scope != a.Scope || atom.Test.Has(isOpen) {
			continue
		}
		i := program.IndexRef(atom.Free[0])
		element := &program.Expr{Op: program.OpRef, Var: let, Args: []*program.Expr{i}}
		each := atom.Test.Rewrite(func(part *program.Expr) *program.Expr {
			if part.Equal(element) {
				return term.Args[0]
			}
			return part
		})
		if !each.Equal(atom.Test) && !each.Has(i.Equal) {
			l.atom(&program.Atom{Pos: atom.Pos, Text: atom.Text, Scope: atom.Scope, Free: term.Free, Test: each})
		}
		if step := leastStep(atom.Test, let, i); step != nil {
			gap := scaled(l.in(t.Home).node(step), s.Scale)
			if atom.Test.Op == program.OpLt {
				gap = apply(opAdd, apply(opFloor, gap), integer(1))
			}
			rise, room := apply(opMul, apply(opSub, leaf(t.Total), integer(1)), gap), apply(opSub, hull(opHull, s.Q), hull(opHull, s.Q))
			l.relate(t.Home, implies(apply(opAtMost, integer(2), leaf(t.Total)), apply(opAtMost, rise, room)), &Source{atom.Pos, atom.Text})
		}
	}
}

// leastStep returns d if test is c_i + d <= c_{i+1} or the same with <, and else nil.
func leastStep(test *program.Expr, c *program.Var, i *program.Expr) *program.Expr {
	if test.Op != program.OpLe && test.Op != program.OpLt {
		return nil
	}
	d := program.Difference(test.Args[0], test.Args[1])
	at := map[num.Num]*program.Expr{}
	d.Parts = slices.DeleteFunc(d.Parts, func(m program.Multiple) bool {
		isEnd := m.X.Var == c && at[m.Factor] == nil && m.Factor.Abs() == one && len(program.Difference(m.X.Args[0], i).Parts) == 0
		if isEnd {
			at[m.Factor] = m.X.Args[0]
		}
		return isEnd
	})
	if len(at) < 2 || d.Expr().Has(i.Equal) || !program.Same(at[one.Neg()], program.Apply(program.OpAdd, at[one], program.Int(1))) {
		return nil
	}
	return d.Expr()
}
