package bounds

import "github.com/ccfg-lang/ccfg-go/internal/base/num"

// revise narrows the quantities of r to where it can hold: one walk up the
// expression to find what each part can be, and one down to say what it must be.
func (b *Box) revise(r *relation) bool {
	v := b.forward(&r.Term)
	if v.void || v.isTrue() {
		return true
	}
	before := len(b.trail)
	ok := b.assume(&r.Term, r.root(), true)
	if r.source != nil && (!ok || len(b.trail) > before) {
		b.Blame = r.source
	}
	return ok
}

// Assume narrows the quantities of t to where it can hold, and no others. After false, the caller undoes to a mark.
func (b *Box) Assume(t *Term) bool { return b.revise(&relation{Term: *t}) }

// assume narrows for the condition at node i to come out as want.
func (b *Box) assume(t *Term, i int32, want bool) bool {
	n, v := &t.nodes[i], &b.values[i]
	switch {
	case v.void:
		return true
	case v.isTrue() || v.isFalse():
		return v.isTrue() == want
	}
	switch n.op {
	case opNot:
		return b.assume(t, n.a, !want)
	case opAtMost, opLess:
		low, high, gap := n.a, n.b, num.Num{}
		if !want {
			low, high = high, low
		}
		if (n.op == opLess) == want {
			gap = n.constant.Lo
		}
		return b.require(t, low, AtMost(b.values[high].Hi.Sub(gap))) && b.require(t, high, AtLeast(b.values[low].Lo.Add(gap)))
	case opEqual:
		if want {
			return b.require(t, n.a, b.values[n.b].Interval) && b.require(t, n.b, b.values[n.a].Interval)
		}
		return b.avoid(t, n.a, n.b, n.constant.Lo) && b.avoid(t, n.b, n.a, n.constant.Lo)
	case opAnd, opOr:
		if want == (n.op == opAnd) {
			return b.assume(t, n.a, want) && b.assume(t, n.b, want)
		}
		return b.either(nil, 2, func(k int) bool { return b.assume(t, [...]int32{n.a, n.b}[k], want) })
	case opImplies:
		if b.values[n.a].isTrue() {
			return b.assume(t, n.b, true)
		}
		return !b.values[n.b].isFalse() || b.assume(t, n.a, false)
	case opPrime:
		return !want || b.require(t, n.a, AtLeast(num.Int(2)))
	}
	return true
}

// avoid keeps node i off the value of node other, which only helps at its ends.
func (b *Box) avoid(t *Term, i, other int32, gap num.Num) bool {
	x, hole := b.values[i].Interval, b.values[other].Interval
	switch {
	case !hole.IsPoint():
		return true
	case x.Lo.Equal(hole.Lo):
		return b.require(t, i, AtLeast(x.Lo.Add(gap)))
	case x.Hi.Equal(hole.Lo):
		return b.require(t, i, AtMost(x.Hi.Sub(gap)))
	}
	return true
}

// require narrows for the number at node i to lie in want.
func (b *Box) require(t *Term, i int32, want Interval) bool {
	n, v := &t.nodes[i], &b.values[i]
	if v.void || want.Covers(v.Interval) && !v.IsEmpty() {
		return true
	}
	if want = want.Meet(v.Interval); n.grain == 1 {
		want = want.whole()
	}
	if want.IsEmpty() {
		return false
	}
	if n.op == opQuantity {
		return b.Narrow(n.q, want)
	}
	if n.a < 0 {
		return true
	}
	x, y := b.values[n.a].Interval, b.values[max(n.a, n.b)].Interval
	switch n.op {
	case opNeg:
		return b.require(t, n.a, want.neg())
	case opAdd:
		return b.require(t, n.a, want.Sub(y)) && b.require(t, n.b, want.Sub(x))
	case opSub:
		return b.require(t, n.a, want.Add(y)) && b.require(t, n.b, x.Sub(want))
	case opMul:
		return b.require(t, n.a, want.factor(y)) && b.require(t, n.b, want.factor(x))
	case opDiv:
		return b.require(t, n.a, want.Mul(y)) && b.require(t, n.b, x.factor(want))
	case opAbs:
		return b.require(t, n.a, want.mirrored(x))
	case opFloor:
		want.Hi = want.Hi.Add(one)
		if grain := t.nodes[n.a].grain; grain != 0 {
			want.Hi = want.Hi.Sub(num.Frac(1, grain))
		}
		return b.require(t, n.a, want)
	case opPow:
		return b.requirePower(t, n, want)
	case opMin:
		return b.require(t, n.a, extreme(want, y)) && b.require(t, n.b, extreme(want, x))
	case opMax:
		return b.require(t, n.a, extreme(want.neg(), y.neg()).neg()) && b.require(t, n.b, extreme(want.neg(), x.neg()).neg())
	case opMod:
		return y.Lo.Sign() <= 0 || b.require(t, n.b, AtLeast(want.Lo.Add(n.constant.Lo)))
	case opOptional:
		return b.values[n.a].void || b.values[n.b].void || b.require(t, n.a, want)
	case opChoose:
		return b.either(nil, 2, func(k int) bool {
			return b.assume(t, n.a, k == 0) && b.require(t, [...]int32{n.b, n.c}[k], want)
		})
	}
	return true
}

// extreme returns what one operand of min must be, given the result and the other operand.
func extreme(result, other Interval) Interval {
	if result.Hi.Less(other.Lo) {
		return result
	}
	return AtLeast(result.Lo)
}

func (b *Box) requirePower(t *Term, n *node, want Interval) bool {
	base, exponent := b.values[n.a].Interval, b.values[n.b].Interval
	largest := want.abs().Hi
	if exponent.Lo.Cmp(one) >= 0 {
		size := Interval{Hi: rootAbove(largest, exponent.Lo.Floor())}
		if b.system.edition != First && exponent == Point(num.Int(2)) && t.nodes[n.a].grain == 1 && !want.Hi.Less(num.Max(want.Lo, num.Num{})) {
			// The square of an integer has exact limits.
			if size.Lo = rootAbove(num.Max(want.Lo, num.Num{}), exponent.Lo); !want.Hi.IsInf() {
				size.Hi = rootAbove(want.Hi.Floor().Add(one), exponent.Lo).Sub(one)
			}
		}
		if !b.require(t, n.a, size.mirrored(base)) {
			return false
		}
	}
	if base.Lo.Cmp(num.Int(2)) >= 0 && !largest.IsInf() {
		return b.require(t, n.b, AtMost(num.Int(int64(largest.Ceil().BitLen()))))
	}
	return true
}
