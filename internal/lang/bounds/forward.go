package bounds

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

// value is what a node can be. It is void if the node reads something that may
// not exist, in which case the constraint may not apply.
type value struct {
	Interval
	void bool
}

// Eval returns what t can be. A nil term is a guard that always holds.
func (b *Box) Eval(t *Term) (x Interval, exists bool) {
	if t == nil {
		return always, true
	}
	v := b.forward(t)
	return v.Interval, !v.void
}

// Known returns the value of t if it can have only one.
func (b *Box) Known(t *Term) (num.Num, bool) {
	x, exists := b.Eval(t)
	return x.Lo, exists && x.IsPoint()
}

// Holds reports whether the condition t is sure to be true.
func (b *Box) Holds(t *Term) bool {
	x, exists := b.Eval(t)
	return exists && x.isTrue()
}

// Fails reports whether the condition t is sure to be false.
func (b *Box) Fails(t *Term) bool {
	x, exists := b.Eval(t)
	return exists && x.isFalse()
}

// forward fills b.values for the nodes of t, and returns the root's.
func (b *Box) forward(t *Term) *value {
	b.Steps++
	values := b.values[:len(t.nodes)]
	for i := range t.nodes {
		n, v := &t.nodes[i], &values[i]
		switch n.op {
		case opConstant:
			v.Interval, v.void = n.constant, n.void
		case opQuantity:
			v.Interval, v.void = b.ranges[n.q], false
		case opHull, opElement, opSize:
			*v = b.leaf(n)
		case opChoose:
			*v = choose(&values[n.a], &values[n.b], &values[n.c])
		case opOptional:
			v.Interval, v.void = values[n.a].Interval, false
			if values[n.a].void || values[n.b].void {
				v.Interval = v.Hull(never)
			}
		default:
			x, y := &values[n.a], &values[max(n.b, n.a)]
			v.Interval, v.void = b.operate(n, &x.Interval, &y.Interval), x.void || y.void
			if v.void && n.isCondition() {
				v.Interval = perhaps
			}
		}
	}
	return &values[len(values)-1]
}

func (b *Box) leaf(n *node) value {
	if e := n.element; e != nil && e.level <= b.level && e.after <= b.At {
		if v, ok := b.Element(e); ok {
			return value{Interval: Point(v)}
		}
	}
	if len(n.quantities) == 0 {
		return value{everything, true}
	}
	ranges := b.ranges
	if n.static && b.system.static != nil {
		ranges = b.system.static
	} else if n.static && b.everyPass != nil {
		ranges = b.everyPass
	}
	hull, size := nothing, num.Num{}
	for _, q := range n.quantities {
		hull = hull.Hull(ranges[q])
		if n.op == opSize {
			size = size.Add(b.system.Lattice(q).Size(ranges[q]))
		}
	}
	if n.op == opSize {
		return value{Interval: Interval{Hi: num.Min(size, hull.Hi.Sub(hull.Lo).Add(one))}}
	}
	return value{hull.Mul(n.constant), n.void && (n.entered == nil || b.ranges[n.entered.Count].Lo.Sign() <= 0)}
}

func choose(cond, yes, no *value) value {
	switch {
	case cond.isTrue() && !cond.void:
		return *yes
	case cond.isFalse() && !cond.void:
		return *no
	}
	return value{yes.Hull(no.Interval), cond.void || yes.void || no.void}
}

func (b *Box) operate(n *node, x, y *Interval) Interval {
	switch n.op {
	case opAtMost:
		return truth(!y.Lo.Less(x.Hi), y.Hi.Less(x.Lo))
	case opLess:
		return truth(x.Hi.Less(y.Lo), !x.Lo.Less(y.Hi))
	case opEqual:
		apart := x.Hi.Less(y.Lo) || y.Hi.Less(x.Lo)
		return truth(!apart && x.IsPoint() && y.IsPoint(), apart)
	case opNot:
		return truth(x.isFalse(), x.isTrue())
	case opAnd:
		return truth(x.isTrue() && y.isTrue(), x.isFalse() || y.isFalse())
	case opOr:
		return truth(x.isTrue() || y.isTrue(), x.isFalse() && y.isFalse())
	case opImplies:
		return truth(x.isFalse() || y.isTrue(), x.isTrue() && y.isFalse())
	case opPrime:
		prime := x.IsPoint() && x.Lo.IsPrime()
		return truth(prime, x.IsPoint() || x.Hi.Less(num.Int(2)))
	case opCall:
		return evaluate(n.function, *x, *y)
	}
	if x.IsEmpty() || y.IsEmpty() {
		return everything
	}
	switch n.op {
	case opAdd:
		return x.Add(*y)
	case opSub:
		return x.Sub(*y)
	case opMul:
		return x.Mul(*y)
	case opDiv:
		return x.quo(*y)
	case opMod:
		return x.mod(*y, n.constant.Lo)
	case opPow:
		return x.pow(*y)
	case opNeg:
		return x.neg()
	case opAbs:
		return x.abs()
	case opFloor:
		return Interval{x.Lo.Floor(), x.Hi.Floor()}
	case opMin:
		return Interval{num.Min(x.Lo, y.Lo), num.Min(x.Hi, y.Hi)}
	case opMax:
		return Interval{num.Max(x.Lo, y.Lo), num.Max(x.Hi, y.Hi)}
	case opGCD:
		return commonDivisor(*x, *y)
	case opStrings:
		return Interval{Hi: countStrings(n, *x)}
	}
	return b.spelled(*x)
}

// evaluate gives the exact value of a function whose arguments are known. One that has one argument ignores y.
func evaluate(f *builtin.Builtin, x, y Interval) Interval {
	if x.IsPoint() && y.IsPoint() && x.IsFinite() && y.IsFinite() {
		if v, err := f.Apply([]num.Num{x.Lo, y.Lo}); err == nil {
			return Point(v)
		}
	}
	if f.Gives == builtin.Condition {
		return perhaps
	}
	return everything
}

func commonDivisor(x, y Interval) Interval {
	if x.IsPoint() && y.IsPoint() && x.Lo.IsInt() && y.Lo.IsInt() {
		return Point(num.GCD(x.Lo, y.Lo))
	}
	divisor := Interval{Hi: num.Max(x.abs().Hi, y.abs().Hi)}
	for _, operand := range []Interval{x, y} {
		if !operand.hasZero() {
			divisor = Interval{one, num.Min(divisor.Hi, operand.abs().Hi)}
		}
	}
	return divisor
}

func (b *Box) spelled(symbols Interval) Interval {
	all := b.system.Symbols
	symbols = symbols.Meet(Interval{Hi: num.Int(int64(len(all) - 1))})
	lengths := nothing
	for text := range slices.Values(all[symbols.Lo.Clamp64() : symbols.Hi.Clamp64()+1]) {
		lengths = lengths.Hull(Point(num.Int(int64(len(text)))))
	}
	return lengths
}
