package bounds

import "github.com/ccfg-lang/ccfg-go/internal/lang/formula"

// solver is Box.revise in formulas, for one side of one quantity. Its methods
// return the limit that they find for that, or nil.
type solver struct {
	evaluation
	target Quantity
	side   Side
	// base is a limit that is known already, for the cases in which a relation says nothing.
	base *formula.Formula
}

// wanted gives the limits that a node must keep to, in its own units. Only those that are asked for are derived.
type wanted func(Side) *formula.Formula

func (s solver) reads(i int32) bool {
	if i < 0 {
		return false
	}
	n := &s.term.nodes[i]
	return n.op == opQuantity && n.q == s.target || s.reads(n.a) || s.reads(n.b) || s.reads(n.c)
}

// when returns limit, for the passes in which cond holds.
func (s solver) when(cond, limit *formula.Formula) *formula.Formula {
	if limit == nil || cond.Is(0) {
		return nil
	}
	return s.pick(cond, limit, s.base)
}

// cases returns the limit that holds whichever of two cases comes about.
func (s solver) cases(firstCan, secondCan, first, second *formula.Formula) *formula.Formula {
	if first == nil && second == nil {
		return nil
	}
	return s.either(s.side, firstCan, secondCan, s.tighter(s.side, s.base, first), s.tighter(s.side, s.base, second))
}

// assume solves for the condition at node i to come out as want.
func (s solver) assume(i int32, want bool) *formula.Formula {
	if !s.reads(i) {
		return nil
	}
	n := &s.term.nodes[i]
	switch n.op {
	case opNot:
		return s.assume(n.a, !want)
	case opLess, opAtMost:
		low, high, gap := n.a, n.b, int64(0)
		if !want {
			low, high = high, low
		}
		if (n.op == opLess) == want {
			gap = 1
		}
		return s.tighter(s.side, s.bound(n, low, high, High, -gap), s.bound(n, high, low, Low, gap))
	case opEqual:
		if want {
			return s.tighter(s.side, s.equate(n, n.a, n.b), s.equate(n, n.b, n.a))
		}
	case opAnd, opOr, opImplies:
		firstWants := want != (n.op == opImplies)
		first, second := s.assume(n.a, firstWants), s.assume(n.b, want)
		if want == (n.op == opAnd) {
			return s.tighter(s.side, first, second)
		}
		return s.cases(s.can(n.a, firstWants), s.can(n.b, want), first, second)
	}
	return nil
}

// bound solves for one side of node i to be at most, or at least, that of node other plus gap.
func (s solver) bound(comparison *node, i, other int32, bounded Side, gap int64) *formula.Formula {
	grain := s.commonGrain(comparison)
	return s.requireIn(grain, i, func(side Side) *formula.Formula {
		if side != bounded {
			return nil
		}
		return lift(s.pool.Add, s.in(grain, other, side), s.pool.Int(gap))
	})
}

func (s solver) equate(comparison *node, i, other int32) *formula.Formula {
	grain := s.commonGrain(comparison)
	return s.requireIn(grain, i, func(side Side) *formula.Formula { return s.in(grain, other, side) })
}

// requireIn is require for limits in units of one over grain.
func (s solver) requireIn(grain int64, i int32, want wanted) *formula.Formula {
	return s.require(i, func(side Side) *formula.Formula { return s.rescale(want(side), grain, s.term.nodes[i].grain, side) })
}

// require solves for the number at node i to keep to want.
func (s solver) require(i int32, want wanted) *formula.Formula {
	n, p := &s.term.nodes[i], s.pool
	if !s.reads(i) || n.grain == 0 {
		return nil
	}
	negated := func(side Side) *formula.Formula { return s.negate(want(side.other())) }
	// both solves through each operand in turn, given the other.
	both := func(through func(own, other int32) *formula.Formula) *formula.Formula {
		return s.tighter(s.side, through(n.a, n.b), through(n.b, n.a))
	}
	switch n.op {
	case opQuantity:
		return want(s.side)
	case opNeg:
		return s.require(n.a, negated)
	case opAdd:
		return both(func(own, other int32) *formula.Formula {
			return s.requireIn(n.grain, own, func(side Side) *formula.Formula {
				return lift(p.Sub, want(side), s.in(n.grain, other, side.other()))
			})
		})
	case opSub:
		return s.tighter(s.side,
			s.requireIn(n.grain, n.a, func(side Side) *formula.Formula { return lift(p.Add, want(side), s.in(n.grain, n.b, side)) }),
			s.requireIn(n.grain, n.b, func(side Side) *formula.Formula { return lift(p.Sub, s.in(n.grain, n.a, side), want(side.other())) }))
	case opMul:
		return both(func(own, other int32) *formula.Formula { return s.factor(n, own, other, want) })
	case opDiv:
		if s.term.nodes[n.b].constant.Lo.Sign() < 0 {
			return s.require(n.a, negated)
		}
		return s.require(n.a, want)
	case opAbs:
		return s.require(n.a, func(side Side) *formula.Formula {
			if side == Low {
				return s.negate(want(High))
			}
			return want(High)
		})
	case opFloor:
		grain := s.term.nodes[n.a].grain
		return s.require(n.a, func(side Side) *formula.Formula {
			return lift(p.Add, lift(p.Mul, want(side), p.Int(grain)), p.Int(int64(side)*(grain-1)))
		})
	case opMin, opMax:
		return both(func(own, other int32) *formula.Formula { return s.extreme(n, own, other, want) })
	case opOptional:
		return s.when(p.Not(p.Max(s.void(n.a), s.void(n.b))), s.require(n.a, want))
	case opChoose:
		first := s.tighter(s.side, s.assume(n.a, true), s.requireIn(n.grain, n.b, want))
		second := s.tighter(s.side, s.assume(n.a, false), s.requireIn(n.grain, n.c, want))
		firstCan := p.Min(s.can(n.a, true), s.meets(n.grain, n.b, want))
		secondCan := p.Min(s.can(n.a, false), s.meets(n.grain, n.c, want))
		// An aim can be out of reach of both, and is then best served by the case that is sure.
		return s.cases(p.Max(firstCan, p.Not(s.can(n.a, false))), secondCan, first, second)
	case opLess, opAtMost, opEqual, opNot, opAnd, opOr:
		mayHold, mayFail := p.Int(1), p.Int(1)
		if high := want(High); high != nil {
			mayHold = p.Less(p.Int(0), high)
		}
		if low := want(Low); low != nil {
			mayFail = p.AtMost(low, p.Int(0))
		}
		return s.cases(mayHold, mayFail, s.assume(i, true), s.assume(i, false))
	}
	return nil
}

// meets returns whether node i can keep to want.
func (s solver) meets(grain int64, i int32, want wanted) *formula.Formula {
	meets := s.pool.Int(1)
	for _, cond := range [...]*formula.Formula{lift(s.pool.AtMost, s.in(grain, i, Low), want(High)), lift(s.pool.AtMost, want(Low), s.in(grain, i, High))} {
		if cond != nil {
			meets = s.pool.Min(meets, cond)
		}
	}
	return meets
}

// factor solves through one factor of a product, if the other is known or positive.
func (s solver) factor(n *node, own, other int32, want wanted) *formula.Formula {
	if !s.reads(own) {
		return nil
	}
	p, by := s.pool, s.limits(other)
	grain := productOrZero(s.term.nodes[own].grain, s.term.nodes[other].grain)
	product := func(side Side) *formula.Formula { return s.rescale(want(side), n.grain, grain, side) }
	if by.IsPoint() && by[Low].Hi < 0 {
		return s.require(own, func(side Side) *formula.Formula {
			return lift(func(a, b *formula.Formula) *formula.Formula { return s.divide(a, b, side) }, product(side.other()), by[Low])
		})
	}
	if by[Low] == nil {
		return nil
	}
	return s.when(p.Less(p.Int(0), by[Low]), s.require(own, func(side Side) *formula.Formula {
		limit := product(side)
		if limit == nil {
			return nil
		}
		// A positive limit is loosest over the other factor's opposite end, and a negative one over its same end.
		quotient := func(divisor *formula.Formula) *formula.Formula {
			if divisor == nil {
				return p.Int(0)
			}
			return s.divide(limit, p.Max(divisor, p.Int(1)), side)
		}
		if by.IsPoint() {
			return quotient(by[Low])
		}
		return p.Select(p.AtMost(p.Int(0), limit), quotient(by[side.other()]), quotient(by[side]))
	}))
}

// extreme solves through one operand of a min or a max. It must reach the far limit only if the other cannot.
func (s solver) extreme(n *node, own, other int32, want wanted) *formula.Formula {
	p, near, short := s.pool, High, s.pool.Less
	if n.op == opMin {
		near, short = Low, func(a, b *formula.Formula) *formula.Formula { return p.Less(b, a) }
	}
	only := func(kept Side) wanted {
		return func(side Side) *formula.Formula {
			if side != kept {
				return nil
			}
			return want(side)
		}
	}
	limit := s.requireIn(n.grain, own, only(near))
	if far := s.requireIn(n.grain, own, only(near.other())); far != nil {
		if alone := lift(short, s.in(n.grain, other, near), want(near.other())); alone != nil {
			limit = s.tighter(s.side, limit, s.when(alone, far))
		}
	}
	return limit
}
