package program

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// Linear is a numeric expression as a constant plus multiples of parts that are not sums.
type Linear struct {
	Constant num.Num
	Parts    []Multiple // different from each other, and none with a Factor of 0
}

// Multiple is Factor times X.
type Multiple struct {
	Factor num.Num
	X      *Expr
}

// Difference returns a - b in linear form.
func Difference(a, b *Expr) Linear {
	var l Linear
	l.add(a, num.Int(1))
	l.add(b, num.Int(-1))
	return l
}

// LinearOf returns e in linear form.
func LinearOf(e *Expr) Linear { return Difference(e, Int(0)) }

// Same reports whether two numeric expressions differ only in how their sums are written.
func Same(a, b *Expr) bool {
	d := Difference(a, b)
	return len(d.Parts) == 0 && d.Constant.Sign() == 0
}

func (l *Linear) add(e *Expr, factor num.Num) {
	switch {
	case e.Op == OpNumber:
		l.Constant = l.Constant.Add(factor.Mul(e.Num))
	case e.Op == OpNeg:
		l.add(e.Args[0], factor.Neg())
	case e.Op == OpAdd:
		l.add(e.Args[0], factor)
		l.add(e.Args[1], factor)
	case e.Op == OpSub:
		l.add(e.Args[0], factor)
		l.add(e.Args[1], factor.Neg())
	case e.Op == OpMul && e.Args[0].Op == OpNumber:
		l.add(e.Args[1], factor.Mul(e.Args[0].Num))
	case e.Op == OpMul && e.Args[1].Op == OpNumber:
		l.add(e.Args[0], factor.Mul(e.Args[1].Num))
	case e.Op == OpDiv && e.Args[1].Op == OpNumber && e.Args[1].Num.Sign() != 0:
		l.add(e.Args[0], factor.Quo(e.Args[1].Num))
	default:
		i := slices.IndexFunc(l.Parts, func(m Multiple) bool { return m.X.Equal(e) })
		if i < 0 {
			i, l.Parts = len(l.Parts), append(l.Parts, Multiple{X: e})
		}
		if l.Parts[i].Factor = l.Parts[i].Factor.Add(factor); l.Parts[i].Factor.Sign() == 0 {
			l.Parts = slices.Delete(l.Parts, i, i+1)
		}
	}
}

// Expr returns l as an expression.
func (l Linear) Expr() *Expr {
	var sum *Expr
	plus := func(factor num.Num, x *Expr) {
		op := OpAdd
		if sum != nil && factor.Sign() < 0 {
			op, factor = OpSub, factor.Neg()
		}
		switch {
		case x == nil:
			x = Number(factor)
		case factor == num.Int(-1):
			x = Apply(OpNeg, x)
		case factor != num.Int(1):
			x = Apply(OpMul, Number(factor), x)
		}
		if sum != nil {
			x = Apply(op, sum, x)
		}
		sum = x
	}
	for _, m := range l.Parts {
		plus(m.Factor, m.X)
	}
	if sum == nil || l.Constant.Sign() != 0 {
		plus(l.Constant, nil)
	}
	return sum
}

// Solve returns the value of x at which l is 0, if x is one of its parts.
func (l Linear) Solve(x *Expr) (*Expr, bool) {
	i := slices.IndexFunc(l.Parts, func(m Multiple) bool { return m.X.Equal(x) })
	if i < 0 {
		return nil, false
	}
	divisor := l.Parts[i].Factor.Neg()
	rest := Linear{Constant: l.Constant.Quo(divisor)}
	for j, m := range l.Parts {
		if j != i {
			rest.Parts = append(rest.Parts, Multiple{m.Factor.Quo(divisor), m.X})
		}
	}
	value := rest.Expr()
	return value, !value.Has(x.Equal)
}
