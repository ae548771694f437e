package compile

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A piece is an atom that still has names in place of Vars.
type piece struct {
	program.Atom
	inForce bool    // false in a subtask that was not chosen, or if omitted
	reads   *symbol // the string that is read by this `in`
	subtask string  // with which it is in force
	check   *check
}

// splitConstraints numbers the pieces of the file before those of --where, so
// that an Origin does not depend on the options.
func (c *compiler) splitConstraints() []*piece {
	var pieces []*piece
	add := func(d syntax.Decl, subtask string, topLevel bool) {
		for _, p := range c.splitDecl(d, topLevel) {
			c.warnIfQuadratic(p)
			p.Origin, p.subtask = len(pieces), subtask
			p.inForce = (topLevel || subtask == c.options.Subtask) && !slices.Contains(c.options.Omit, p.Origin)
			pieces = append(pieces, p)
		}
	}
	subtasks := map[string]*syntax.Subtask{}
	for _, d := range c.file.Decls {
		add(d, "", true)
		if subtask, ok := d.(*syntax.Subtask); ok {
			if first := subtasks[subtask.Name]; first != nil {
				c.errorf(subtask.Pos, "merge them, or rename one", "subtask %s is already defined on line %d", subtask.Name, first.Pos.Line)
			}
			subtasks[subtask.Name] = subtask
			for _, inner := range subtask.Body {
				add(inner, subtask.Name, false)
			}
		}
	}
	for _, d := range c.options.Where {
		add(d, c.options.Subtask, false)
	}
	return pieces
}

func (c *compiler) splitDecl(d syntax.Decl, topLevel bool) []*piece {
	var pieces []*piece
	switch d := d.(type) {
	case *syntax.Check:
		if p := c.splitCheck(d); p != nil {
			pieces = append(pieces, p)
		}
	case *syntax.Constraint:
		x, cond := d.X, syntax.Expr(nil)
		if g, ok := x.(*syntax.Guarded); ok {
			x, cond = g.X, g.Cond
		}
		for _, part := range conjuncts(x) {
			if call, ok := part.(*syntax.Call); ok && isSpelling(call) && topLevel && cond == nil {
				continue
			}
			for _, single := range c.singles(part) {
				if p := c.splitSingle(single, cond); p != nil {
					pieces = append(pieces, c.atChanges(p)...)
				}
			}
		}
	}
	return pieces
}

// splitSingle returns nil after an error.
func (c *compiler) splitSingle(x, cond syntax.Expr) *piece {
	if x == nil {
		return nil
	}
	before, in := c.errors, env{free: &freeSet{}}
	p := &piece{Atom: program.Atom{Pos: x.Position(), Syntax: x}}
	if cond != nil {
		p.Syntax = &syntax.Guarded{At: syntax.At{Pos: p.Pos}, X: x, Cond: cond}
	}
	p.Text = syntax.FormatExpr(p.Syntax)
	if p.Test = c.predicate(x, in); p.Test == nil {
		p.Test = c.single(x, in)
	}
	p.Cond = c.condition(cond, in)
	if c.errors == before {
		c.checkFree(in.free, p.Text)
	}
	if c.errors > before || p.Test == invalid || p.Cond == invalid {
		return nil
	}
	p.Free = in.free.indices()
	if set, ok := x.(*syntax.In); ok {
		if s, ref := c.printed(set.X); s != nil && s.typing != nil && s.typing.target == ref {
			p.reads = s
		}
	}
	c.recogniseDistinct(p, x)
	if a := p.Test.Aggregate; a != nil {
		c.checkPredicateCondition(p, a)
		poolColumns(p, a)
	}
	if c.errors > before {
		return nil
	}
	return p
}

// checkPredicateCondition refuses `distinct(x_i) if t_i = 1`, which reads as a filter and is not one.
func (c *compiler) checkPredicateCondition(p *piece, a *program.Aggregate) {
	for _, i := range freeIndices(p.Cond) {
		for _, term := range a.Terms {
			if slices.ContainsFunc(term.Free, func(own *index) bool { return own.Name == i.Name }) {
				c.errorf(p.Pos, "to filter the elements, put the condition inside: distinct(x_i if t_i = 1)",
					"%s is local to %s, so the condition after it cannot share it", i.Name, a.Text)
			}
		}
	}
}

// recogniseDistinct turns `a_i != a_j if i < j` into distinct(a_i).
func (c *compiler) recogniseDistinct(p *piece, x syntax.Expr) {
	var sides []*expr
	switch t := p.Test; {
	case t.Op == program.OpNe:
		sides = t.Args
	case t.Op == program.OpNot && t.Args[0].Op == program.OpTupleEq:
		sides = t.Args[0].Args
	}
	chain, ok := x.(*syntax.Chain)
	if sides == nil || !ok {
		return
	}
	left, right := sides[:len(sides)/2], sides[len(sides)/2:]
	own, other := without(freeIndices(left...), freeIndices(right...)), without(freeIndices(right...), freeIndices(left...))
	if len(own) != 1 || len(other) != 1 {
		return
	}
	i, j := program.IndexRef(own[0]), program.IndexRef(other[0])
	for k, e := range left {
		if !e.Substitute(map[*index]*expr{i.Index: j}).Equal(right[k]) {
			return
		}
	}
	outer := without(freeIndices(left...), own)
	call := &syntax.Call{Name: "distinct", Args: []syntax.Expr{syntax.Unparen(chain.Operands[0])}}
	if tuple, ok := call.Args[0].(*syntax.Tuple); ok {
		call.Args = tuple.Elems
	}
	if outer != nil {
		call.For = []*syntax.Ref{{Name: i.Index.Name}}
	}
	text := syntax.FormatExpr(call)
	if !p.Cond.Has(i.Equal) || !p.Cond.Has(j.Equal) {
		c.errorf(p.Pos, "write "+text, "%s fails where %s = %s", p.Text, i.Index.Name, j.Index.Name)
		return
	}
	apart := (p.Cond.Op == program.OpNe || p.Cond.Op == program.OpLt) && p.Cond.Args[0].Index != nil && p.Cond.Args[1].Index != nil
	if !apart || slices.ContainsFunc(left, canBeUndefined) {
		return
	}
	a := &program.Aggregate{Builtin: builtin.Distinct, Pos: p.Pos, Text: text, Outer: outer, Terms: []*program.Term{{Free: own, Args: left}}}
	p.Text, p.Syntax, p.Free, p.Cond = text, call, outer, nil
	p.Test = &expr{Op: program.OpAggregate, Kind: program.Boolean, Aggregate: a}
}

func canBeUndefined(e *expr) bool {
	return e.Has(func(part *expr) bool {
		switch part.Op {
		case program.OpDiv, program.OpMod:
			return part.Args[1].Op != program.OpNumber || part.Args[1].Num.Sign() == 0
		case program.OpPow, program.OpCall:
			return part.Function().Has(builtin.Partial)
		case program.OpAggregate:
			return true
		}
		return part.Strict != 0
	})
}

// poolColumns restates distinct(a_{i,j} for i) as distinct(j, a_{i,j}), which
// can be fed row by row.
func poolColumns(p *piece, a *program.Aggregate) {
	if a.Builtin != builtin.Distinct || a.Outer == nil || p.Cond != nil {
		return
	}
	byColumn := false
	for _, term := range a.Terms {
		if without(a.Outer, freeIndices(term.Args...)) != nil {
			return
		}
		for _, arg := range term.Args {
			ref := stringOf(arg)
			if ref.Op != program.OpRef || without(append(slices.Clip(a.Outer), term.Free...), freeIndices(arg)) != nil {
				return
			}
			byColumn = byColumn || len(ref.Args) > 0 && without(freeIndices(ref.Args[0]), a.Outer) != nil
		}
	}
	if !byColumn {
		return
	}
	for _, term := range a.Terms {
		for _, i := range a.Outer {
			term.Free, term.Args = append(term.Free, i), append([]*expr{program.IndexRef(i)}, term.Args...)
		}
	}
	a.Outer, p.Free = nil, nil
}

// warnIfQuadratic warns of more free indices together than any one element has.
func (c *compiler) warnIfQuadratic(p *piece) {
	var quadratic func(free []*index, exprs []*expr) bool
	quadratic = func(free []*index, exprs []*expr) bool {
		widest, nested := 0, false
		for _, e := range exprs {
			walkAll(e, func(part *expr) {
				if part.Op == program.OpRef || part.Op == program.OpChar {
					widest = max(widest, len(free)-len(without(free, freeIndices(part))))
				}
			})
			e.Walk(func(part *expr) {
				if a := part.Aggregate; a != nil {
					for _, term := range a.Terms {
						nested = nested || quadratic(slices.Concat(a.Outer, term.Free), termExprs(term))
					}
				}
			})
		}
		return nested || len(free) > max(widest, 1)
	}
	if quadratic(p.Free, []*expr{p.Cond, p.Test}) {
		c.list.Warnf(p.Pos, "if you can, compare neighbours (a_i <= a_{i+1}) or use an aggregate such as distinct, min or max",
			"%s is checked for all pairs of elements, which takes quadratic time", p.Text)
	}
}

// without returns the members of list that are not in others, or nil.
func without[T comparable](list, others []T) []T {
	var rest []T
	for _, x := range list {
		if !slices.Contains(others, x) {
			rest = append(rest, x)
		}
	}
	return rest
}
