package bounds

import (
	"math"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/formula"
)

// evaluation is Box.forward in formulas. The limits of a node are in units of
// one over its grain, so that they are integers. They are nil where no formula is known.
type evaluation struct {
	*Closer
	term *Term
}

func (e evaluation) limits(i int32) Limits { return Limits{e.limit(i, Low), e.limit(i, High)} }

// in returns a limit of node i in units of one over grain, which is a multiple of its own.
func (e evaluation) in(grain int64, i int32, side Side) *formula.Formula {
	own := e.term.nodes[i].grain
	if own == 0 || grain == 0 {
		return nil
	}
	return e.rescale(e.limit(i, side), own, grain, side)
}

// rescale changes the units of a limit on a multiple of the new unit, and so rounds inwards.
func (c *Closer) rescale(limit *formula.Formula, from, to int64, side Side) *formula.Formula {
	if limit == nil || from == 0 || to == 0 {
		return nil
	}
	common := num.GCD(num.Int(from), num.Int(to)).Clamp64()
	return c.divide(c.pool.Times(limit, to/common), c.pool.Int(from/common), side)
}

func (c *Closer) divide(limit, divisor *formula.Formula, side Side) *formula.Formula {
	if side == Low {
		return c.pool.DivUp(limit, divisor)
	}
	return c.pool.Div(limit, divisor)
}

// lift applies an operation to limits, unless one is missing.
func lift(operation func(a, b *formula.Formula) *formula.Formula, a, b *formula.Formula) *formula.Formula {
	if a == nil || b == nil {
		return nil
	}
	return operation(a, b)
}

func (c *Closer) negate(limit *formula.Formula) *formula.Formula {
	return lift(c.pool.Sub, c.pool.Int(0), limit)
}

func (e evaluation) constant(v num.Num, grain int64) *formula.Formula {
	if whole, ok := v.Mul(num.Int(grain)).Int64(); ok {
		return e.pool.Int(whole)
	}
	return nil
}

func (e evaluation) limit(i int32, side Side) *formula.Formula {
	n, p := &e.term.nodes[i], e.pool
	if e.steps++; n.grain == 0 || e.steps > 2*stepsPerQuestion {
		return nil
	}
	switch n.op {
	case opConstant:
		return e.constant([...]num.Num{n.constant.Lo, n.constant.Hi}[side], n.grain)
	case opQuantity:
		return e.end(n.q, side)
	case opHull, opElement:
		return e.leafLimit(n, side)
	case opSize:
		return e.size(n, side)
	case opNeg:
		return e.negate(e.limit(n.a, side.other()))
	case opAdd:
		return lift(p.Add, e.in(n.grain, n.a, side), e.in(n.grain, n.b, side))
	case opSub:
		return lift(p.Sub, e.in(n.grain, n.a, side), e.in(n.grain, n.b, side.other()))
	case opMul:
		return e.rescale(e.product(n, side), productOrZero(e.term.nodes[n.a].grain, e.term.nodes[n.b].grain), n.grain, side)
	case opDiv: // by a constant, which the grain has absorbed
		if e.term.nodes[n.b].constant.Lo.Sign() < 0 {
			return e.negate(e.limit(n.a, side.other()))
		}
		return e.limit(n.a, side)
	case opMod:
		return e.remainder(n, side)
	case opPow:
		if base, exponent := e.limits(n.a), e.limit(n.b, side); base[Low] != nil && (base[Low].Lo >= 0 || base.IsPoint()) {
			return lift(p.Pow, base[side], exponent)
		}
	case opAbs:
		x := e.limits(n.a)
		if x.IsPoint() {
			return p.Abs(x[Low])
		} else if side == High {
			return e.looser(High, x[High], e.negate(x[Low]))
		}
		return e.tighter(Low, p.Int(0), e.tighter(Low, x[Low], e.negate(x[High])))
	case opFloor:
		return e.rescale(e.limit(n.a, side), e.term.nodes[n.a].grain, 1, High)
	case opMin, opMax:
		a, b := e.in(n.grain, n.a, side), e.in(n.grain, n.b, side)
		if (n.op == opMin) == (side == High) {
			return e.tighter(side, a, b)
		}
		return e.looser(side, a, b)
	case opChoose:
		return e.either(side, e.can(n.a, true), e.can(n.a, false), e.in(n.grain, n.b, side), e.in(n.grain, n.c, side))
	case opOptional:
		limit := e.limit(n.a, side)
		return e.pick(p.Max(e.void(n.a), e.void(n.b)), e.looser(side, limit, p.Int(0)), limit)
	case opLess, opAtMost, opEqual, opNot, opAnd, opOr, opImplies, opPrime:
		if side == Low {
			return p.Not(e.can(i, false))
		}
		return e.can(i, true)
	}
	return nil
}

// pick is Select for limits that may be missing.
func (c *Closer) pick(cond, yes, no *formula.Formula) *formula.Formula {
	switch {
	case cond.Is(0):
		return no
	case cond.Is(1):
		return yes
	case yes == nil || no == nil:
		return nil
	}
	return c.pool.Select(cond, yes, no)
}

// either returns the limit of whichever of two cases can be.
func (c *Closer) either(side Side, firstCan, secondCan, first, second *formula.Formula) *formula.Formula {
	if c.pool.Not(firstCan) == secondCan || c.pool.Not(secondCan) == firstCan {
		return c.pick(firstCan, first, second)
	}
	return c.pick(firstCan, c.pick(secondCan, c.looser(side, first, second), first), second)
}

func (e evaluation) leafLimit(n *node, side Side) *formula.Formula {
	var hull *formula.Formula
	for k, q := range n.quantities {
		var limit *formula.Formula
		if lo, hi := e.StaticRange(q); !n.static {
			limit = e.end(q, side)
		} else if lo > math.MinInt64 && hi < math.MaxInt64 && !e.system.quantities[q].fraction {
			limit = e.pool.Int([...]int64{lo, hi}[side])
		}
		if k == 0 {
			hull = limit
		}
		hull = e.looser(side, hull, limit)
	}
	hull = e.rescale(hull, one.Quo(n.constant.Lo).Clamp64(), n.grain, side)
	value, exists := e.element(n)
	if hull == nil {
		return value // where that is no value, the node is void
	}
	return e.pick(exists, value, hull)
}

func (e evaluation) element(n *node) (value, exists *formula.Formula) {
	el := n.element
	if el == nil || n.grain == 0 || el.level > e.region.level || el.after > e.at {
		return nil, e.pool.Int(0)
	}
	found, asked := e.elements[el]
	if !asked {
		if found[0], found[1] = e.registers.Element(el, n.grain); found[0] == nil {
			found[1] = e.pool.Int(0)
		}
		e.elements[el] = found
	}
	return found[0], found[1]
}

func (e evaluation) size(n *node, side Side) *formula.Formula {
	p := e.pool
	if side == Low {
		return p.Int(0)
	}
	whole := *n
	whole.constant = always
	return lift(p.Add, lift(p.Sub, e.leafLimit(&whole, High), e.leafLimit(&whole, Low)), p.Int(1))
}

// product returns a limit of a times b, in the product of their units.
func (e evaluation) product(n *node, side Side) *formula.Formula {
	p, a, b := e.pool, e.limits(n.a), e.limits(n.b)
	for range 2 {
		switch {
		case a.IsPoint() && b.IsPoint(), isNatural(a) && isNatural(b), isNatural(a) && a.IsPoint():
			return lift(p.Mul, a[side], b[side])
		case a.IsPoint() && a[Low].Hi <= 0:
			return lift(p.Mul, a[Low], b[side.other()])
		}
		a, b = b, a
	}
	limit := lift(p.Mul, a[Low], b[Low])
	for _, corner := range [...][2]Side{{Low, High}, {High, Low}, {High, High}} {
		limit = e.looser(side, limit, lift(p.Mul, a[corner[0]], b[corner[1]]))
	}
	return limit
}

func isNatural(l Limits) bool { return l[Low] != nil && l[Low].Lo >= 0 }

func (e evaluation) remainder(n *node, side Side) *formula.Formula {
	x := Limits{e.in(n.grain, n.a, Low), e.in(n.grain, n.a, High)}
	modulus := Limits{e.in(n.grain, n.b, Low), e.in(n.grain, n.b, High)}
	switch {
	case modulus[Low] == nil || modulus[Low].Lo <= 0:
		return nil
	case x.IsPoint() && modulus.IsPoint():
		return e.pool.Mod(x[Low], modulus[Low])
	case side == Low:
		return e.pool.Int(0)
	}
	return lift(e.pool.Sub, modulus[High], e.pool.Int(1))
}

// void returns whether node i reads something that may not exist.
func (e evaluation) void(i int32) *formula.Formula {
	n, p := &e.term.nodes[i], e.pool
	switch n.op {
	case opQuantity, opOptional, opSize:
		return p.Int(0)
	case opConstant:
		if n.void {
			return p.Int(1)
		}
		return p.Int(0)
	case opHull, opElement:
		_, exists := e.element(n)
		// An element with no bounded range to stand in for it is of use only once it is known.
		if len(n.quantities) > 0 && !n.void && (n.element == nil || e.isBounded(n.quantities)) {
			return p.Int(0)
		}
		return p.Not(exists)
	case opChoose:
		yes, no := p.Min(e.can(n.a, true), e.void(n.b)), p.Min(e.can(n.a, false), e.void(n.c))
		return p.Max(e.void(n.a), yes, no)
	}
	if n.b < 0 {
		return e.void(n.a)
	}
	return p.Max(e.void(n.a), e.void(n.b))
}

func (c *Closer) isBounded(quantities []Quantity) bool {
	for _, q := range quantities {
		if lo, hi := c.StaticRange(q); lo == math.MinInt64 || hi == math.MaxInt64 || c.system.quantities[q].fraction {
			return false
		}
	}
	return true
}

// can returns whether the condition at node i may come out as want.
func (e evaluation) can(i int32, want bool) *formula.Formula {
	n, p := &e.term.nodes[i], e.pool
	maybe := func(cond *formula.Formula) *formula.Formula {
		if cond == nil {
			return p.Int(1)
		}
		return p.Max(cond, e.void(i))
	}
	switch n.op {
	case opConstant:
		if n.void || want && !n.constant.isFalse() || !want && !n.constant.isTrue() {
			return p.Int(1)
		}
		return p.Int(0)
	case opNot:
		return e.can(n.a, !want)
	case opAnd, opOr, opImplies:
		first, second := e.can(n.a, want != (n.op == opImplies)), e.can(n.b, want)
		if want == (n.op == opAnd) {
			return maybe(p.Min(first, second))
		}
		return maybe(p.Max(first, second))
	case opLess, opAtMost:
		grain, low, high, compare := e.commonGrain(n), n.a, n.b, p.AtMost
		if !want {
			low, high = high, low
		}
		if (n.op == opLess) == want {
			compare = p.Less
		}
		return maybe(lift(compare, e.in(grain, low, Low), e.in(grain, high, High)))
	case opEqual:
		grain := e.commonGrain(n)
		a := Limits{e.in(grain, n.a, Low), e.in(grain, n.a, High)}
		b := Limits{e.in(grain, n.b, Low), e.in(grain, n.b, High)}
		switch {
		case a.IsPoint() && b.IsPoint() && want:
			return maybe(p.Equal(a[Low], b[Low]))
		case a.IsPoint() && b.IsPoint():
			return maybe(p.Unequal(a[Low], b[Low]))
		case want:
			return p.Min(maybe(lift(p.AtMost, a[Low], b[High])), maybe(lift(p.AtMost, b[Low], a[High])))
		}
		return p.Max(maybe(lift(p.Less, a[Low], b[High])), maybe(lift(p.Less, b[Low], a[High])))
	}
	return p.Int(1)
}

func (e evaluation) commonGrain(n *node) int64 {
	return commonGrain(e.term.nodes[n.a].grain, e.term.nodes[n.b].grain)
}
