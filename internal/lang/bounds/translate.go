package bounds

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// translator turns expressions into nodes, as they are seen from one region.
type translator struct {
	*builder
	region *Region
	// pinned stands for the site pin, whatever its subscripts say.
	pinned *program.Expr
	pin    *Site
	// looksUp asks the machine for the entries of tables, which is sound only once those are complete.
	looksUp bool
}

func (b *builder) in(r *Region) *translator { return &translator{builder: b, region: r} }

// anchor is a part of an expression that sites yield.
type anchor struct {
	expr  *program.Expr
	v     *program.Var
	subs  []*program.Expr
	sites []*Site
}

// anchorOf recognises a number or symbol, a string's length, or one of its characters.
func (b *builder) anchorOf(e *program.Expr) (anchor, bool) {
	ref := e
	if e.Op == program.OpLen || e.Op == program.OpChar {
		ref = e.Args[0]
	}
	if ref.Op != program.OpRef || ref != e && IsSymbol(ref.Var) {
		return anchor{}, false
	}
	a := anchor{e, ref.Var, ref.Args, b.sitesOf[ref.Var]}
	if e.Op == program.OpChar {
		a.subs, a.sites = append(slices.Clone(ref.Args), e.Args[1]), nil
		for _, s := range b.sitesOf[ref.Var] {
			if s.Chars != nil {
				a.sites = append(a.sites, s.Chars.Body.Sites[0])
			}
		}
	}
	return a, true
}

// complete reports whether the sites of a yield all its elements.
func (b *builder) complete(a anchor) bool {
	if a.expr.Op == program.OpChar {
		return len(a.sites) == len(b.sitesOf[a.v]) && len(a.sites) > 0
	}
	return len(a.sites) > 0 && (a.v.Let == nil || !b.unsited[a.v])
}

func sameSubs(a, b []*program.Expr) bool { return slices.EqualFunc(a, b, program.Same) }

// local returns the site that e means in every visit to the region, or nil.
func (t *translator) local(e *program.Expr) *Site {
	a, ok := t.anchorOf(e)
	if !ok {
		return nil
	}
	if t.pin != nil && a.v == t.pin.Var && (e.Op == program.OpChar) == (t.pin.Kind == Character) {
		if pinned, _ := t.anchorOf(t.pinned); sameSubs(a.subs, pinned.subs) {
			return t.pin
		}
	}
	for _, s := range a.sites {
		if t.region.Within(s.Region) && sameSubs(a.subs, s.subs) {
			return s
		}
	}
	return nil
}

func (t *translator) site(s *Site) *node {
	if info := t.quantities[s.Q]; s.Read != nil && s.Read.Literal != nil && s.Kind == Symbol {
		return constant(t.mustSymbol(s.Read.Literal.Text))
	} else if info.initial.IsPoint() {
		return constant(info.initial.Lo.Quo(s.Scale))
	}
	n := unscaled(s.Q, s.Scale)
	if t.quantities[s.Q].fraction {
		n.grain = 0
	}
	return n
}

var binary = map[program.Op]op{
	program.OpAdd: opAdd, program.OpSub: opSub, program.OpMul: opMul, program.OpDiv: opDiv, program.OpMod: opMod,
	program.OpPow: opPow, program.OpLt: opLess, program.OpLe: opAtMost, program.OpEq: opEqual,
	program.OpAnd: opAnd, program.OpOr: opOr,
}

var unary = map[program.Op]op{program.OpNeg: opNeg, program.OpNot: opNot}

// functions are those that have a rule for intervals. Any other is known only once its arguments are.
var functions = map[*builtin.Builtin]op{
	builtin.Min: opMin, builtin.Max: opMax, builtin.GCD: opGCD,
	builtin.Abs: opAbs, builtin.Floor: opFloor, builtin.Prime: opPrime,
}

func (t *translator) call(e *program.Expr) *node {
	f := e.Builtin
	if f.Takes != builtin.Number {
		return unknown()
	}
	args := t.nodes(e.Args)
	switch o, hasRule := functions[f]; {
	case f == builtin.Ceil:
		return apply(opNeg, apply(opFloor, apply(opNeg, args[0])))
	case hasRule && len(args) == 1:
		return apply(o, args[0])
	case hasRule:
		return fold(o, nil, args)
	}
	return call(f, e.Kind != program.Rational, args)
}

func (t *translator) nodes(exprs []*program.Expr) []*node {
	nodes := make([]*node, len(exprs))
	for i, e := range exprs {
		nodes[i] = t.node(e)
	}
	return nodes
}

// node translates e; a nil condition stays nil.
func (t *translator) node(e *program.Expr) *node {
	if e == nil {
		return nil
	}
	if a, ok := t.anchorOf(e); ok {
		return t.anchored(a)
	}
	if decided := compareIndices(e); decided != nil {
		return decided
	}
	if e.Op == program.OpMul && e.Args[0].Equal(e.Args[1]) {
		return apply(opPow, t.node(e.Args[0]), integer(2))
	}
	if o, ok := binary[e.Op]; ok {
		return fold(o, nil, t.nodes(e.Args))
	}
	if o, ok := unary[e.Op]; ok {
		return apply(o, t.node(e.Args[0]))
	}
	switch e.Op {
	case program.OpNumber:
		return constant(e.Num)
	case program.OpString:
		if rank, ok := t.Symbol(e.Text); ok {
			return integer(int64(rank))
		}
	case program.OpIndex:
		return t.index(e.Index)
	case program.OpCall:
		return t.call(e)
	case program.OpLen:
		if e.Args[0].Op == program.OpChar {
			return apply(opOptional, integer(1), t.node(e.Args[0]))
		}
		return apply(opSpelled, t.node(e.Args[0]))
	case program.OpNe:
		return apply(opNot, t.node(program.Apply(program.OpEq, e.Args...)))
	case program.OpTupleEq:
		half := len(e.Args) / 2
		return t.equalities(opAnd, half, func(i int) (x, y *program.Expr) { return e.Args[i], e.Args[half+i] })
	case program.OpIn:
		return t.equalities(opOr, len(e.Args)-1, func(i int) (x, y *program.Expr) { return e.Args[0], e.Args[i+1] })
	case program.OpElement:
		return t.stateElement(e)
	case program.OpMatches:
		return t.matches(e)
	case program.OpAggregate:
		return t.aggregate(e.Aggregate)
	case program.OpLookup:
		if t.looksUp {
			t.Elements = append(t.Elements, &Element{ID: len(t.Elements), Expr: e, level: t.region.level})
			return &node{op: opElement, constant: always, void: true, element: t.Elements[len(t.Elements)-1]}
		}
	}
	return unknown()
}

// compareIndices decides a comparison of indices that differ by a constant, which intervals cannot.
func compareIndices(e *program.Expr) *node {
	if !e.Op.IsBound() || e.Has(func(part *program.Expr) bool {
		return part.Var != nil || part.Kind == program.Textual || part.Aggregate != nil
	}) {
		return nil
	}
	d := program.Difference(e.Args[0], e.Args[1])
	if len(d.Parts) > 0 {
		return nil
	}
	return apply(binary[e.Op], constant(d.Constant), integer(0))
}

func (t *translator) equalities(join op, count int, pair func(int) (x, y *program.Expr)) *node {
	equal := make([]*node, count)
	for i := range equal {
		x, y := pair(i)
		equal[i] = t.node(program.Apply(program.OpEq, x, y))
	}
	return fold(join, integer(0), equal)
}

// matches spells out a single class as a list of symbols.
func (t *translator) matches(e *program.Expr) *node {
	x := e.Args[0]
	if !IsSymbol(&program.Var{Type: program.String, Pattern: e.Pattern}) {
		return unknown()
	}
	var equal []*node
	for _, letter := range letters(e.Pattern) {
		if rank, ok := t.Symbol(letter); ok {
			equal = append(equal, apply(opEqual, t.node(x), integer(int64(rank))))
		}
	}
	return fold(opOr, apply(opLess, t.node(x), integer(0)), equal)
}

func (t *translator) index(index *program.Index) *node {
	if index == t.Position && t.region.Loop != nil && t.region.Loop.Text != nil {
		return leaf(t.region.Loop.Index)
	}
	if q, ok := t.indices[index]; ok && t.region.Within(t.quantities[q].region) {
		return leaf(q)
	}
	return unknown()
}

func (t *translator) aggregate(a *program.Aggregate) *node {
	v := t.values[a]
	if v == nil || !t.region.Within(v.region) {
		return unknown()
	}
	n := unscaled(v.Q, v.Scale)
	if t.quantities[v.Q].fraction {
		n.grain = 0
	}
	if v.Rows < 0 {
		return n
	}
	return apply(opChoose, apply(opAtMost, integer(1), leaf(v.Rows)), n, &node{op: opConstant, constant: everything, void: true, grain: 1})
}

func (t *translator) anchored(a anchor) *node {
	if a.expr.Op == program.OpRef && a.v.Type == program.String && !IsSymbol(a.v) {
		return unknown()
	}
	if s := t.local(a.expr); s != nil {
		return t.site(s)
	}
	if end, ok := t.finals[a.v]; ok && sameSubs(a.subs, end.subs) && t.region == t.quantities[end.q].region {
		return leaf(end.q)
	}
	n := &node{op: opElement, constant: always, void: true, element: t.element(a)}
	if a.expr.Kind != program.Rational {
		n.grain = 1
	}
	if !t.complete(a) {
		return n
	}
	present, covered := true, false
	for _, s := range a.sites {
		n.quantities = append(n.quantities, s.Q)
		n.constant = Point(one.Quo(s.Scale))
		n.grain = t.site(s).grain
		reach := t.reach(s, a.subs)
		present, covered = present && reach.unconditional, covered || reach.covered
		n.static = n.static || reach.otherPass
	}
	n.void = !covered && (!present || !isStrict(a) || t.edition != First && t.mayLack(a.subs))
	if s := a.sites[0]; len(a.sites) == 1 && present && s.Region.Loop != nil && t.region.Within(s.Region.Parent) && sameSubs(a.subs, firstSubs(s)) {
		n.entered = s.Region.Loop
	}
	return n
}

// mayLack reports whether some subscript reads something that may not exist, in which case the constraint may not apply.
func (t *translator) mayLack(subs []*program.Expr) bool {
	return slices.ContainsFunc(subs, func(sub *program.Expr) bool {
		return slices.ContainsFunc(t.term(t.node(sub)).nodes, func(n node) bool { return n.void })
	})
}

// firstSubs returns the subscripts of s in the lowest pass of its loop, or nil if it is not in one.
func firstSubs(s *Site) []*program.Expr {
	l := s.Region.Loop
	if l == nil || l.from == nil {
		return nil
	}
	return substituteAll(s.subs, map[*program.Index]*program.Expr{l.index: l.from})
}

// isStrict reports whether the constraint fails unless the element is in range.
func isStrict(a anchor) bool {
	strict, count := a.expr.Strict, len(a.subs)
	if a.expr.Op != program.OpRef {
		strict = a.expr.Args[0].Strict | a.expr.Strict<<len(a.expr.Args[0].Args)
	}
	return count > 0 && strict == 1<<count-1
}

// reach describes how a site's elements relate to the one at given subscripts.
type reach struct {
	unconditional bool // the site runs in each pass of its loops
	covered       bool // it is sure to yield that element
	otherPass     bool // that element may come from another pass of a loop that is running
}

func (t *translator) reach(s *Site, subs []*program.Expr) reach {
	result := reach{unconditional: !s.Region.inRule}
	var path []*Region
	for r := s.Region; r != nil && r != t.bases[s.Var.Scope]; r = r.Parent {
		path = append(path, r)
	}
	var indices []*program.Index
	for _, r := range path {
		if r.Loop != nil {
			indices = append(indices, r.Loop.index)
		}
	}
	passes, rest := unify(s.subs, subs, indices)
	result.covered = len(rest) == 0 && len(passes) == len(indices)
	same := true // all the loops so far are in the pass that is running
	for _, r := range slices.Backward(path) {
		running := t.region.Within(r)
		if r.Loop == nil {
			result.unconditional = result.unconditional && running && same
			continue
		}
		pass := passes[r.Loop.index]
		if running && same && pass != nil && program.Same(pass, program.IndexRef(r.Loop.index)) {
			continue
		}
		same, result.otherPass = false, result.otherPass || running
		result.covered = result.covered && t.inRange(pass, r.Loop, passes)
	}
	result.covered = result.covered && result.unconditional
	result.otherPass = result.otherPass || s.Region.inRule
	return result
}

// inRange reports whether l is sure to have a pass at index, when its outer loops are at passes.
func (t *translator) inRange(index *program.Expr, l *Loop, passes map[*program.Index]*program.Expr) bool {
	if l.to == nil {
		return false
	}
	nonNegative := func(d program.Linear) bool { return len(d.Parts) == 0 && d.Constant.Sign() >= 0 }
	for r := t.region; r != nil; r = r.Parent {
		if own := r.Loop; own != nil && own.to != nil {
			offset := program.Difference(index, program.IndexRef(own.index))
			if len(offset.Parts) == 0 {
				shift := func(e *program.Expr) *program.Expr { return program.Apply(program.OpAdd, e, offset.Expr()) }
				return nonNegative(program.Difference(shift(own.from), l.from.Substitute(passes))) &&
					nonNegative(program.Difference(l.to.Substitute(passes), shift(own.to)))
			}
		}
	}
	return false
}

// element returns the Element for a, or nil if this region could never ask for it.
func (t *translator) element(a anchor) *Element {
	e := &Element{ID: len(t.Elements)}
	reachable := true
	e.Expr = a.expr.Rewrite(func(part *program.Expr) *program.Expr {
		switch part.Op {
		case program.OpIndex:
			if q := t.index(part.Index); q.void {
				reachable = false
			} else {
				e.level = max(e.level, t.quantities[q.q].region.level)
			}
		case program.OpAggregate, program.OpLookup:
			reachable = false
		case program.OpRef:
			reachable = reachable && t.region.Scope.Within(part.Var.Scope)
			e.level = max(e.level, t.bases[part.Var.Scope].level)
			sites := t.sitesOf[part.Var]
			// Where a branch has a site of its own, those of the other branches have no say.
			if own := slices.IndexFunc(sites, func(s *Site) bool { return t.region.Within(s.Region) && sameSubs(s.subs, part.Args) }); own >= 0 && t.edition != First {
				sites = sites[own : own+1]
			}
			for _, s := range sites {
				// An element of the running pass may be kept only as the latest value.
				if len(s.subs) > 0 && t.region.Within(s.Region.Pass()) && sameSubs(s.subs, part.Args) {
					// Outside the branch that reads it, the latest may be that of an earlier pass.
					part.Current = part.Current || t.edition == First || t.region.Within(s.Region)
					e.after = max(e.after, s.At+1)
					e.level = max(e.level, s.Region.level)
				}
			}
		}
		return part
	})
	if !reachable {
		return nil
	}
	if l := t.region.Loop; l != nil && l.Text != nil && a.expr.Op == program.OpChar {
		if e.Own = a.v == l.Text.Var && sameSubs(a.expr.Args[0].Args, l.Text.subs); e.Own {
			e.after, e.level = 0, t.region.level
		}
	}
	for _, known := range t.Elements {
		if known.Expr.Equal(e.Expr) && known.level == e.level && known.after == e.after && known.Own == e.Own {
			return known
		}
	}
	t.Elements = append(t.Elements, e)
	return e
}

// unify solves pattern = actual for the indices, which occur only in pattern.
// It returns the solution, and the equalities that are left over.
func unify(pattern, actual []*program.Expr, indices []*program.Index) (map[*program.Index]*program.Expr, []*program.Expr) {
	solution := map[*program.Index]*program.Expr{}
	var rest []*program.Expr
	for k, sub := range pattern {
		var unsolved []*program.Expr
		sub.Walk(func(part *program.Expr) {
			if slices.Contains(indices, part.Index) && solution[part.Index] == nil && !slices.ContainsFunc(unsolved, part.Equal) {
				unsolved = append(unsolved, part)
			}
		})
		if len(unsolved) == 1 {
			// A stand-in keeps the unknown apart from the same index in actual.
			unknown := program.IndexRef(&program.Index{ID: -1})
			solution[unsolved[0].Index] = unknown
			value, ok := program.Difference(sub.Substitute(solution), actual[k]).Solve(unknown)
			if solution[unsolved[0].Index] = value; ok && value.Kind == program.Whole {
				continue
			}
			delete(solution, unsolved[0].Index)
		}
		if sub = sub.Substitute(solution); len(unsolved) > 0 || !program.Same(sub, actual[k]) {
			rest = append(rest, program.Apply(program.OpEq, actual[k], sub))
		}
	}
	return solution, rest
}

// scaled returns n times a whole factor.
func scaled(n *node, factor num.Num) *node {
	if factor == one {
		return n
	}
	product := apply(opMul, n, constant(factor))
	if n.grain != 0 && factor.Mod(num.Int(n.grain)).Sign() == 0 {
		product.grain = 1
	}
	return product
}
