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
	// Gaps are the conditions on Any that may rule out values between two that they allow.
	Gaps []*Term
	// Counted, if set, is a condition on Any that Count vertices meet.
	Counted *Term
	Count   Quantity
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
		l.sortedPlaces(a)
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
			if each == e.Any && (!in.test.Op.IsBound() || hasRemainder || atom.Cond != nil) {
				e.Gaps = append(e.Gaps, l.term(implies(in.guard(), in.node(in.test))))
			}
		}
	}
	for _, a := range l.program.Aggregates {
		if v := l.values[a]; v != nil && v.region == home && a.Builtin == builtin.Count && a.Terms[0].Cond == nil && e.Aggregate.IsGraph() {
			if test := l.standIn(a.Terms[0].Args[0], e.Aggregate, func(*builtin.Builtin) *program.Expr { return stands[e.Any] }); test != nil {
				e.Counted, e.Count = l.term(l.in(home).node(test)), v.Q
			}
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
