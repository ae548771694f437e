package compile

import (
	"errors"
	regex "regexp/syntax"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// singles splits a chain or an `in` into single comparisons: each a *syntax.Chain
// of two operands, or a *syntax.In with one subject and no range. After an error
// it returns one that translates to invalid.
func (c *compiler) singles(x syntax.Expr) []syntax.Expr {
	var out []syntax.Expr
	compare := func(a syntax.Expr, op syntax.Op, b syntax.Expr) {
		out = append(out, &syntax.Chain{At: syntax.At{Pos: a.Position()}, Operands: []syntax.Expr{a, b}, Ops: []syntax.Op{op}})
	}
	switch x := x.(type) {
	case *syntax.Chain:
		if !c.checkChain(x) {
			return []syntax.Expr{nil}
		}
		for k, op := range x.Ops {
			for _, a := range members(x.Operands[k]) {
				for _, b := range members(x.Operands[k+1]) {
					compare(a, op, b)
				}
			}
		}
	case *syntax.In:
		if !c.checkList(x.X) {
			return []syntax.Expr{nil}
		}
		for _, a := range members(x.X) {
			if r, ok := x.Set.(*syntax.Range); ok {
				compare(r.From, syntax.Le, a)
				compare(a, syntax.Le, r.To)
			} else {
				out = append(out, &syntax.In{At: syntax.At{Pos: a.Position()}, X: a, Set: x.Set})
			}
		}
	default:
		return []syntax.Expr{x}
	}
	return out
}

func (c *compiler) checkChain(x *syntax.Chain) bool {
	lists := 0
	for _, operand := range x.Operands {
		if !c.checkList(operand) {
			return false
		}
		if _, ok := operand.(*syntax.List); ok {
			if lists++; lists > 1 {
				c.errorf(operand.Position(), "write one constraint a line, or compare tuples: (a, b) != (c, d)", "a chain holds at most one comma list")
				return false
			}
		}
	}
	has := func(ops ...syntax.Op) bool {
		return slices.ContainsFunc(x.Ops, func(op syntax.Op) bool { return slices.Contains(ops, op) })
	}
	switch {
	case has(syntax.Ne) && len(x.Ops) > 1:
		c.errorf(x.Pos, "write each comparison on its own line, or distinct({a, b, c})", "!= does not chain")
	case has(syntax.Lt, syntax.Le) && has(syntax.Gt, syntax.Ge):
		c.errorf(x.Pos, "write each direction on its own line", "this chain goes in both directions")
	default:
		return true
	}
	return false
}

func (c *compiler) checkList(x syntax.Expr) bool {
	list, ok := x.(*syntax.List)
	if !ok {
		return true
	}
	for k, elem := range list.Elems {
		if bars, ok := elem.(*syntax.Bars); ok {
			elem = bars.X
		}
		if _, ok := elem.(*syntax.Ref); ok {
			continue
		}
		hint := "write one constraint a line, or join two with and"
		if next, ok := list.Elems[min(k+1, len(list.Elems)-1)].(*syntax.Number); ok && len(next.Text) == 3 && next.Pos.Column == elem.Position().Column+len(syntax.FormatExpr(elem))+1 {
			hint = "write a large number as 200_000 or 2*10^5, with no comma"
		}
		c.errorf(elem.Position(), hint, "a comma list holds only variables, and %s is not one", syntax.FormatExpr(elem))
		return false
	}
	return true
}

// single translates one result of singles.
func (c *compiler) single(x syntax.Expr, in env) *expr {
	switch x := x.(type) {
	case nil:
		return invalid
	case *syntax.In:
		return c.membership(x, in)
	case *syntax.Chain:
		return c.comparison(x, in)
	}
	return c.condition(x, in)
}

func (c *compiler) comparison(x *syntax.Chain, in env) *expr {
	left, right, op := x.Operands[0], x.Operands[1], x.Ops[0]
	leftTuple, isLeft := syntax.Unparen(left).(*syntax.Tuple)
	rightTuple, isRight := syntax.Unparen(right).(*syntax.Tuple)
	if isLeft && isRight {
		return c.tuples(leftTuple, op, rightTuple, in)
	}
	a, b := c.value(left, in), c.value(right, in)
	if !c.comparable(left, a, right, b) {
		return invalid
	}
	var e *expr
	switch op {
	case syntax.Lt:
		e = program.Apply(program.OpLt, a, b)
	case syntax.Le:
		e = program.Apply(program.OpLe, a, b)
	case syntax.Gt:
		e = program.Apply(program.OpLt, b, a)
	case syntax.Ge:
		e = program.Apply(program.OpLe, b, a)
	case syntax.Eq:
		e = program.Apply(program.OpEq, a, b)
	default:
		e = program.Apply(program.OpNe, a, b)
	}
	c.checkNeighbour(x, e)
	return e
}

func (c *compiler) comparable(x syntax.Expr, a *expr, y syntax.Expr, b *expr) bool {
	if a == invalid || b == invalid {
		return false
	}
	if a.Kind.IsNumber() == b.Kind.IsNumber() {
		return true
	}
	hint := `quote a digit to compare it with a character, as in s_i = "0", and write |s| for a length`
	if a.Op == program.OpString || b.Op == program.OpString {
		hint = hintStringType
	}
	c.errorf(x.Position(), hint, "%s is %s, and cannot be compared with %s, which is %s", syntax.FormatExpr(x), kindName(a), syntax.FormatExpr(y), kindName(b))
	return false
}

func (c *compiler) tuples(x *syntax.Tuple, op syntax.Op, y *syntax.Tuple, in env) *expr {
	n := len(x.Elems)
	switch {
	case op != syntax.Eq && op != syntax.Ne:
		c.errorf(x.Pos, "spell the order out: a < c or a = c and b < d", "tuples compare only with = and !=")
		return invalid
	case n != len(y.Elems):
		c.errorf(y.Pos, "give both the same length", "a tuple of %d is compared with one of %d", n, len(y.Elems))
		return invalid
	}
	args := make([]*expr, 2*n)
	for k := range n {
		args[k], args[n+k] = c.value(x.Elems[k], in), c.value(y.Elems[k], in)
		if !c.comparable(x.Elems[k], args[k], y.Elems[k], args[n+k]) {
			args[k] = invalid
		}
	}
	e := c.apply(x.Pos, program.OpTupleEq, args...)
	if op == syntax.Ne {
		return c.apply(x.Pos, program.OpNot, e)
	}
	return e
}

// checkNeighbour refuses `a_i < a_i+1` and `|a_i+1 - a_i| <= 3`, in which a_i cancels out.
func (c *compiler) checkNeighbour(x *syntax.Chain, e *expr) {
	cancelled := map[string]bool{}
	e.Walk(func(part *expr) {
		if part != e && part.Op != program.OpSub && part.Op != program.OpAdd {
			return
		}
		for _, m := range program.LinearOf(part.Args[0]).Parts {
			whole := program.LinearOf(part)
			if part == e {
				whole = program.Difference(e.Args[0], e.Args[1])
			}
			if ref := stringOf(m.X); ref.Op == program.OpRef && coefficient(whole, m.X).Sign() == 0 {
				cancelled[ref.Var.Name] = true
			}
		}
	})
	if len(cancelled) == 0 {
		return
	}
	syntax.Inspect(x, func(n syntax.Node) bool {
		sum, ok := n.(*syntax.Binary)
		if !ok || sum.Op != syntax.Add && sum.Op != syntax.Sub {
			return true
		}
		last := sum.X
		if inner, ok := last.(*syntax.Binary); ok {
			last = inner.Y
		}
		ref, isRef := last.(*syntax.Ref)
		_, isNumber := sum.Y.(*syntax.Number)
		if isRef && isNumber && cancelled[ref.Name] && len(ref.Subs) == 1 && c.isFreeIndex(ref.Subs[0]) {
			meant := &syntax.Ref{Name: ref.Name, Subs: []syntax.Expr{&syntax.Binary{Op: sum.Op, X: ref.Subs[0], Y: sum.Y}}}
			c.errorf(ref.Pos, "for the neighbouring element, write "+syntax.FormatExpr(meant),
				"%s is compared with itself: the subscript ends before the %s", syntax.FormatExpr(ref), sum.Op)
		}
		return true
	})
}

// stringOf returns the string that e is a character of, or else e.
func stringOf(e *expr) *expr {
	if e.Op == program.OpChar {
		return e.Args[0]
	}
	return e
}

func (c *compiler) membership(x *syntax.In, in env) *expr {
	if name, ok := x.Set.(*syntax.Ref); ok {
		return c.inSet(x.X, name, in)
	}
	if set, ok := x.Set.(*syntax.Braces); ok {
		if tuple, ok := syntax.Unparen(x.X).(*syntax.Tuple); ok {
			var choices []*expr
			for _, elem := range set.Elems {
				choices = append(choices, c.comparison(&syntax.Chain{At: x.At, Operands: []syntax.Expr{tuple, elem}, Ops: []syntax.Op{syntax.Eq}}, in))
			}
			return join(program.OpOr, choices...)
		}
		args := []*expr{c.value(x.X, in)}
		for _, elem := range set.Elems {
			e := c.value(elem, in)
			if !c.comparable(elem, e, x.X, args[0]) {
				return invalid
			}
			args = append(args, e)
		}
		return program.Apply(program.OpIn, args...)
	}
	subject, before := c.text(x.X, in), c.errors
	e := &expr{Op: program.OpMatches, Kind: program.Boolean, Args: []*expr{subject}}
	if pattern, ok := x.Set.(*syntax.Pattern); ok {
		e.Pattern = c.pattern(pattern, in)
	} else {
		e.Pattern = c.regex(x.Set.(*syntax.Call))
	}
	if subject == invalid || c.errors > before {
		return invalid
	}
	return e
}

func (c *compiler) regex(x *syntax.Call) *program.Pattern {
	source, ok := c.constantString(x.Args[0])
	if !ok || len(x.Args) != 1 || x.For != nil || x.If != nil {
		c.errorf(x.Pos, `write regex("(ab|c)+")`, "regex takes one quoted pattern")
		return nil
	}
	_, err := regex.Parse(source, regex.Perl)
	if fault, ok := errors.AsType[*regex.Error](err); ok {
		hint := "the syntax is RE2's, which has no look-around and no back-references"
		if fault.Code == regex.ErrInvalidRepeatSize || fault.Code == regex.ErrLarge {
			hint = "RE2 repeats at most 1000 times; use + or *, and bound the length with |s|"
		}
		c.errorf(x.Args[0].Position(), hint, "bad regex: %s in %q", fault.Code, fault.Expr)
		return nil
	}
	if source == "" {
		source = "(?:)"
	}
	return &program.Pattern{Pos: x.Pos, Text: syntax.FormatExpr(x), Regex: source}
}
