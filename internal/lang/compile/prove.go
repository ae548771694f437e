package compile

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// This file reasons about subscripts. It knows the bounds of loops and nothing
// of the constraints, which an invalid input need not keep.

func coefficient(l program.Linear, x *expr) num.Num {
	for _, m := range l.Parts {
		if m.X.Equal(x) {
			return m.Factor
		}
	}
	return num.Num{}
}

// slope returns the factor of i in e, if e is linear in it and does depend on it.
func slope(e *expr, i *index) (num.Num, bool) {
	var factor num.Num
	for _, m := range program.LinearOf(e).Parts {
		if m.X.Index == i {
			factor = m.Factor
		} else if mentions(m.X, i) {
			return factor, false
		}
	}
	return factor, factor.Sign() != 0
}

func mentions(e *expr, indices ...*index) bool {
	found := false
	walkAll(e, func(part *expr) { found = found || part.Index != nil && slices.Contains(indices, part.Index) })
	return found
}

func minus(a, b *expr) *expr { return program.Difference(a, b).Expr() }

func plus(a, b *expr) *expr { return program.LinearOf(program.Apply(program.OpAdd, a, b)).Expr() }

// gap returns a - b if it is a constant.
func gap(a, b *expr) (num.Num, bool) {
	d := program.Difference(a, b)
	return d.Constant, len(d.Parts) == 0
}

func sameAll(a, b []*expr) bool { return slices.EqualFunc(a, b, program.Same) }

// loopBound returns the least or the greatest value of a loop's index, or nil.
func loopBound(i *index, greatest bool) *expr {
	if i.Scope == nil || i.Scope.Loop == nil {
		return nil
	}
	switch l := i.Scope.Loop; {
	case greatest:
		return l.To
	case l.Open:
		return program.Int(1)
	default:
		return l.From
	}
}

// atLeast reports whether a >= b + margin is sure to hold. It replaces the
// indices in a - b by their bounds, the innermost first.
func atLeast(a, b *expr, margin int64) bool {
	d := program.Difference(a, b)
	for len(d.Parts) > 0 {
		var inner program.Multiple
		for _, m := range d.Parts {
			if m.X.Index != nil && (inner.X == nil || m.X.Index.ID > inner.X.Index.ID) {
				inner = m
			}
		}
		if inner.X == nil {
			return false
		}
		if d = replace(d, inner.X.Index, false); coefficient(d, inner.X).Sign() != 0 {
			return false
		}
	}
	return !d.Constant.Less(num.Int(margin))
}

// replace puts in place of i the bound that makes l least or greatest, if there is one.
func replace(l program.Linear, i *index, greatest bool) program.Linear {
	x := program.IndexRef(i)
	factor := coefficient(l, x)
	bound := loopBound(i, greatest == (factor.Sign() > 0))
	if factor.Sign() == 0 || bound == nil {
		return l
	}
	return program.Difference(l.Expr(), program.Apply(program.OpMul, program.Number(factor), program.Apply(program.OpSub, x, bound)))
}

// extreme returns a bound on e over all passes of these loops, outermost first, or nil.
func extreme(e *expr, passes []*region, greatest bool) *expr {
	if len(passes) == 0 {
		return e
	}
	l := program.LinearOf(e)
	for _, pass := range slices.Backward(passes) {
		for _, i := range pass.indices() {
			l = replace(l, i, greatest)
		}
	}
	e = l.Expr()
	for _, pass := range passes {
		if mentions(e, pass.indices()...) || e.Has(func(part *expr) bool { return part.Var != nil && part.Var.Scope.Within(pass.scope) }) {
			return nil
		}
	}
	return e
}

// differ reports whether two subscripts are sure to differ, whichever passes of
// their loops each is evaluated in.
func differ(a *expr, aPasses []*region, b *expr, bPasses []*region) bool {
	if a.Equal(b) {
		return false
	}
	above := func(x *expr, xPasses []*region, y *expr, yPasses []*region) bool {
		low, high := extreme(x, xPasses, false), extreme(y, yPasses, true)
		return low != nil && high != nil && atLeast(low, high, 1)
	}
	if above(a, aPasses, b, bPasses) || above(b, bPasses, a, aPasses) {
		return true
	}
	// 2i and 2i+1 differ because the step does not divide the rest.
	var step num.Num
	fixed := func(e *expr, passes []*region) *expr {
		l := program.LinearOf(e)
		l.Parts = slices.DeleteFunc(l.Parts, func(m program.Multiple) bool {
			varies := m.Factor.IsInt() && slices.ContainsFunc(passes, func(p *region) bool { return mentions(m.X, p.indices()...) }) && m.X.Kind == program.Whole
			if varies {
				step = num.GCD(step, m.Factor)
			}
			return varies
		})
		return l.Expr()
	}
	rest, ok := gap(fixed(a, aPasses), fixed(b, bPasses))
	return ok && step.Sign() != 0 && rest.Mod(step).Sign() != 0
}

// substitute replaces indices in e, and tidies the subscripts that change.
func substitute(e *expr, values map[*index]*expr) *expr {
	if len(values) == 0 {
		return e
	}
	return e.Substitute(values).Rewrite(func(part *expr) *expr {
		if part.Var != nil {
			for d, sub := range part.Args {
				if len(sub.Args) > 0 && sub.Var == nil {
					part.Args[d] = program.LinearOf(sub).Expr()
				}
			}
		}
		return part
	})
}

func substituteAll(exprs []*expr, values map[*index]*expr) []*expr {
	out := make([]*expr, len(exprs))
	for k, e := range exprs {
		out[k] = substitute(e, values)
	}
	return out
}
