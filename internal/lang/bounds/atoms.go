package bounds

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// instance is an atom as it applies in one region, with no free index left.
type instance struct {
	*translator
	source     *Source
	cond, test *program.Expr
	// pins are the conditions under which the translator's pin is the element that the atom names.
	pins []*program.Expr
}

// atom states a at each site that yields one of its operands.
func (b *builder) atom(a *program.Atom) {
	if a.Test.Op == program.OpAggregate || operands(a.Cond, a.Test).Has(program.IsLookup) {
		return
	}
	source, whole := &Source{a.Pos, a.Text}, operands(a.Cond, a.Test)
	state := func(t *translator, solution map[*program.Index]*program.Expr, pins []*program.Expr) {
		if t.region.Scope.Within(a.Scope) {
			instance{t, source, a.Cond.Substitute(solution), a.Test.Substitute(solution), pins}.state()
		}
	}
	outer, ok := b.outerIndices(whole)
	if !ok {
		return
	}
	free := slices.DeleteFunc(slices.Clone(a.Free), func(index *program.Index) bool { return outer[index] != nil })
	whole.Walk(func(e *program.Expr) {
		if e.Op == program.OpAggregate && b.values[e.Aggregate] != nil && len(free) == 0 {
			state(b.in(b.values[e.Aggregate].region), outer, nil)
		}
	})
	for _, anchor := range b.anchors(whole.Substitute(outer)) {
		if end, ok := b.finals[anchor.v]; ok && len(free) == 0 {
			state(b.in(b.quantities[end.q].region), outer, nil)
		}
		for _, s := range anchor.sites {
			solution, pins := unify(anchor.subs, s.subs, free)
			if slices.ContainsFunc(pins, isFalse) {
				continue
			}
			for _, full := range b.neighbours(whole, solution, free) {
				for index, value := range outer {
					full[index] = value
				}
				t := b.in(s.Region)
				t.pin, t.pinned = s, anchor.expr.Substitute(full)
				state(t, full, substituteAll(pins, full))
			}
		}
	}
	if len(a.Free) == 0 && b.bases[a.Scope] != nil && !slices.ContainsFunc(b.anchors(whole), func(a anchor) bool { return len(a.sites) > 0 }) {
		state(b.in(b.bases[a.Scope]), nil, nil)
	}
}

// operands joins expressions, so that they can be searched together.
func operands(exprs ...*program.Expr) *program.Expr {
	return &program.Expr{Op: program.OpAnd, Args: slices.DeleteFunc(slices.Clone(exprs), func(e *program.Expr) bool { return e == nil })}
}

func substituteAll(exprs []*program.Expr, solution map[*program.Index]*program.Expr) []*program.Expr {
	return operands(exprs...).Substitute(solution).Args
}

func isFalse(equality *program.Expr) bool {
	return len(program.Difference(equality.Args[0], equality.Args[1]).Parts) == 0
}

func (b *builder) anchors(e *program.Expr) []anchor {
	var all []anchor
	e.Walk(func(part *program.Expr) {
		if a, ok := b.anchorOf(part); ok && !slices.ContainsFunc(all, func(known anchor) bool { return known.expr.Equal(part) }) {
			all = append(all, a)
		}
	})
	return all
}

// outerIndices returns what the row-by-row aggregates in e make of the indices
// that they leave free. It fails if they disagree, or one has no row of its own.
func (b *builder) outerIndices(e *program.Expr) (map[*program.Index]*program.Expr, bool) {
	outer, ok := map[*program.Index]*program.Expr{}, true
	e.Walk(func(part *program.Expr) {
		if part.Op != program.OpAggregate {
			return
		}
		for _, index := range part.Aggregate.Outer {
			v := b.values[part.Aggregate]
			if ok = ok && v != nil && (outer[index] == nil || program.Same(outer[index], v.outer[index])); ok {
				outer[index] = v.outer[index]
			}
		}
	})
	return outer, ok
}

// neighbours completes a solution. Of an atom over all pairs, the instances
// to plan by are those on adjacent elements, and on another array's first.
func (b *builder) neighbours(whole *program.Expr, solution map[*program.Index]*program.Expr, free []*program.Index) []map[*program.Index]*program.Expr {
	if len(solution) == len(free) {
		return []map[*program.Index]*program.Expr{solution}
	}
	if len(free) != 2 || len(solution) != 1 {
		return nil
	}
	solved, other := free[0], free[1]
	if solution[solved] == nil {
		solved, other = other, solved
	}
	var all []map[*program.Index]*program.Expr
	for _, a := range b.anchors(whole) {
		if len(a.sites) == 1 && len(a.subs) > 0 && firstSubs(a.sites[0]) != nil {
			if first, _ := unify(a.subs, firstSubs(a.sites[0]), []*program.Index{other}); first[other] != nil {
				all = append(all, map[*program.Index]*program.Expr{solved: solution[solved], other: first[other]})
			}
		}
	}
	for _, offset := range []int64{1, -1} {
		next := program.Difference(solution[solved], program.Int(offset)).Expr()
		all = append(all, map[*program.Index]*program.Expr{solved: solution[solved], other: next})
	}
	return all
}

// guard returns the condition under which the instance applies, or nil for always.
func (in instance) guard() *node {
	plain := in.in(in.region)
	guard := fold(opAnd, nil, plain.nodes(in.pins))
	if in.cond == nil {
		return guard
	}
	if guard = both(guard, in.node(in.cond)); guard.isConstant() && guard.constant.isTrue() {
		return nil
	}
	return guard
}

func (in instance) state() {
	guard := in.guard()
	in.relateIf(guard, in.node(in.test))
	if guard == nil && in.test.Op.IsComparison() {
		in.subscriptsInRange()
	}
	in.noteMemberships(guard)
	s := in.pin
	if s == nil {
		in.noteSumCongruence(guard)
		return
	}
	if len(in.pins) > 0 {
		in.notePin(s)
	}
	if s.Kind == Length {
		in.noteTrait(s, guard)
	}
	if in.cond != nil {
		in.drawFirst(s, in.cond)
	}
	switch in.test.Op {
	case program.OpLt, program.OpLe:
		if in.noteTrend(s, guard); guard == nil {
			in.noteOrder()
			in.noteRise()
		}
		in.noteSigns(s, guard)
	case program.OpEq:
		in.noteSigns(s, guard)
		for i, side := range in.test.Args {
			in.noteCongruence(s, guard, side, in.test.Args[1-i])
			in.noteDividend(s, guard, side, in.test.Args[1-i])
			if _, plain := in.anchorOf(in.test.Args[1-i]); in.local(side) == s && !plain && s.Kind == Number {
				in.drawFirst(s, in.test.Args[1-i])
			}
		}
	case program.OpOr:
		split := &Split{guard: in.term(guard)}
		for _, option := range in.test.Args {
			split.options = append(split.options, &relation{Term: *in.term(in.option(option)), source: in.source})
		}
		s.Splits = append(s.Splits, split)
	case program.OpIn:
		in.noteMembers(s, guard)
	case program.OpCall:
		s.Prime = s.Prime || in.test.Builtin == builtin.Prime && guard == nil && in.local(in.test.Args[0]) == s
	}
}

// relateIf adds the relation, unless nothing in it could ever be narrowed or known.
func (in instance) relateIf(guard, test *node) {
	whole := implies(guard, test)
	if !slices.ContainsFunc(in.term(whole).nodes, func(n node) bool { return n.void && n.element == nil && n.grain == 0 }) {
		in.relate(in.region, whole, in.source)
	}
}

// subscriptsInRange states that a strict subscript, as in a_k, names an element.
func (in instance) subscriptsInRange() {
	// A comparison with an absent operand is dropped, whatever its subscripts.
	if slices.ContainsFunc(in.term(in.node(in.test)).nodes, func(n node) bool { return n.void }) {
		return
	}
	for _, a := range in.anchors(in.test) {
		if !isStrict(a) || len(a.sites) != 1 || !in.complete(a) || len(a.subs) != 1 || !in.reach(a.sites[0], a.subs).unconditional {
			continue
		}
		s, plain := a.sites[0], in.in(in.region)
		l := s.Region.Loop
		if l == nil || !in.region.Within(l.Body.Parent) {
			continue
		}
		passes, rest := unify(s.subs, a.subs, []*program.Index{l.index})
		if len(rest) > 0 || len(passes) == 0 {
			continue
		}
		from, to := integer(1), leaf(l.Count)
		if l.to != nil {
			from, to = plain.node(l.from), plain.node(l.to)
		}
		in.relateIf(nil, apply(opAtMost, from, plain.node(passes[l.index])))
		in.relateIf(nil, apply(opAtMost, plain.node(passes[l.index]), to))
	}
}

func (in instance) notePin(s *Site) {
	l := s.Region.Pass().Loop
	if l == nil {
		return
	}
	for _, pin := range in.pins {
		if index, ok := program.Difference(pin.Args[0], pin.Args[1]).Solve(program.IndexRef(l.index)); ok {
			l.Pins = append(l.Pins, in.term(in.in(l.Body.Parent).node(index)))
		}
	}
}

func (in instance) drawFirst(s *Site, e *program.Expr) {
	for _, a := range in.anchors(e) {
		if other := in.local(a.expr); other != nil && other.At > s.At && other.Read != nil && !slices.Contains(s.First, other) {
			s.First = append(s.First, other)
		}
	}
}

// noteCongruence recognises (s + rest) % modulus = residue.
func (in instance) noteCongruence(s *Site, guard *node, side, residue *program.Expr) {
	if side.Op != program.OpMod || s.Scale != one {
		return
	}
	own, ok := in.operandAt(s, side.Args[0])
	if !ok || residue.Has(own.Equal) || side.Args[1].Has(own.Equal) {
		return
	}
	difference := program.Difference(side.Args[0], residue)
	value, ok := difference.Solve(own)
	if !ok || value.Kind != program.Whole {
		return
	}
	modulus, lattice := period(difference, own, side.Args[1]), &in.quantities[s.Q].lattice
	if guard == nil && value.Op == program.OpNumber && modulus.Op == program.OpNumber && modulus.Num.IsInt() && modulus.Num.Sign() > 0 && lattice.Step.Sign() == 0 {
		lattice.Step, lattice.Offset = modulus.Num, value.Num
		return
	}
	s.Congruences = append(s.Congruences, Congruence{in.term(guard), in.term(in.node(modulus)), in.term(in.node(value))})
	in.drawFirst(s, modulus)
}

// period returns how far apart the values of x, a part of d, can be at which
// modulus divides d: 2*x is a multiple of 4 at every second x.
func period(d program.Linear, x, modulus *program.Expr) *program.Expr {
	i := slices.IndexFunc(d.Parts, func(m program.Multiple) bool { return m.X.Equal(x) })
	factor := num.FromBig(d.Parts[i].Factor.Abs().Rat().Num())
	switch {
	case factor.Equal(one):
		return modulus
	case modulus.Op == program.OpNumber && modulus.Num.IsInt():
		return program.Number(modulus.Num.Quo(num.GCD(modulus.Num, factor)))
	}
	return program.Apply(program.OpDiv, modulus, program.CallOf(builtin.GCD, modulus, program.Number(factor)))
}

// noteSumCongruence recognises (sum + rest) % modulus = residue.
func (in instance) noteSumCongruence(guard *node) {
	for i, side := range in.test.Args {
		if in.test.Op != program.OpEq || side.Op != program.OpMod {
			continue
		}
		difference := program.Difference(side.Args[0], in.test.Args[1-i])
		for _, part := range difference.Parts {
			v := in.values[part.X.Aggregate]
			if residue, ok := difference.Solve(part.X); ok && v != nil && v.sum != nil && v.Scale == one {
				modulus := period(difference, part.X, side.Args[1])
				v.sum.Congruences = append(v.sum.Congruences, Congruence{in.term(guard), in.term(in.node(modulus)), in.term(in.node(residue))})
			}
		}
	}
}

// operandAt finds the part of e that s yields.
func (in instance) operandAt(s *Site, e *program.Expr) (*program.Expr, bool) {
	for _, a := range in.anchors(e) {
		if in.local(a.expr) == s {
			return a.expr, true
		}
	}
	return nil, false
}

func (in instance) noteMembers(s *Site, guard *node) {
	if in.local(in.test.Args[0]) != s || s.Kind == Length && in.test.Args[0].Op != program.OpLen {
		return
	}
	members := []num.Num{}
	split := &Split{guard: in.term(guard)}
	for _, e := range in.test.Args[1:] {
		n := in.node(e)
		split.options = append(split.options, &relation{Term: *in.term(apply(opEqual, in.site(s), n)), source: in.source})
		if member := n.constant.Lo.Mul(s.Scale); n.op != opConstant || n.void {
			guard = n
		} else if member.IsInt() {
			members = append(members, member)
		}
	}
	lattice := &in.quantities[s.Q].lattice
	if guard != nil || in.quantities[s.Q].fraction {
		s.Splits = append(s.Splits, split)
		return
	}
	if lattice.Members != nil {
		members = slices.DeleteFunc(members, func(m num.Num) bool { return len(lattice.Slice(Point(m))) == 0 })
	}
	if slices.SortFunc(members, num.Num.Cmp); len(members) > 0 {
		lattice.Members = slices.CompactFunc(members, num.Num.Equal)
	}
}

// noteTrait records what the atom demands of the string at s as a whole.
func (in instance) noteTrait(s *Site, guard *node) {
	test := in.test
	isOwn := func(e *program.Expr) bool { return e.Op == program.OpRef && in.local(e) == s }
	if test.Op == program.OpEq {
		if isOwn(test.Args[1]) {
			test = program.Apply(program.OpIn, test.Args[1], test.Args[0])
		} else {
			test = program.Apply(program.OpIn, test.Args...)
		}
	}
	isShape := test.Builtin == builtin.Palindrome || test.Builtin == builtin.Balanced
	if test.Op != program.OpIn && test.Op != program.OpMatches && !isShape || !isOwn(test.Args[0]) {
		return
	}
	s.Traits = append(s.Traits, Trait{in.term(guard), test})
	switch {
	case test.Op == program.OpMatches:
		for _, bound := range in.lengths(leaf(s.Q), test.Pattern) {
			in.relateIf(guard, bound)
		}
	case test.Op == program.OpIn:
		in.relateIf(guard, in.equalities(opOr, len(test.Args)-1, func(i int) (x, y *program.Expr) {
			if other := test.Args[i+1]; other.Op == program.OpString {
				return program.Apply(program.OpLen, test.Args[0]), program.Int(int64(len(other.Text)))
			}
			return program.Apply(program.OpLen, test.Args[0]), program.Apply(program.OpLen, test.Args[i+1])
		}))
	case test.Builtin == builtin.Balanced:
		all := letters(s.Var.Pattern)
		if len(all) > 0 && !slices.ContainsFunc(all, func(c string) bool { return !slices.Contains([]string{"(", ")", "[", "]", "{", "}"}, c) }) {
			in.relateIf(guard, apply(opEqual, apply(opMod, leaf(s.Q), integer(2)), integer(0)))
			if lattice := &in.quantities[s.Q].lattice; guard == nil && lattice.Step.Sign() == 0 {
				lattice.Step = num.Int(2)
			}
		}
	}
}
