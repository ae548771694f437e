package lower

import (
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// test lowers a condition.
func (l *lowerer) test(e *program.Expr) value {
	switch e.Op {
	case program.OpNot:
		x := l.value(e.Args[0])
		return l.whole(l.Not(l.truth(x)), x.outcome)
	case program.OpAnd, program.OpOr:
		return l.junction(e)
	case program.OpMatches:
		return l.matches(l.value(e.Args[0]), e.Pattern)
	case program.OpIn:
		x, anyOne := l.value(e.Args[0]), l.whole(l.Int(0), l.fine())
		for _, option := range e.Args[1:] {
			equal := l.compareWith(program.OpEq, x, option, false)
			anyOne = l.whole(l.Max(anyOne.f, equal.f), l.meet(anyOne.outcome, equal.outcome))
		}
		return anyOne
	case program.OpTupleEq:
		half, all := len(e.Args)/2, l.whole(l.Int(1), l.fine())
		for k, part := range e.Args[:half] {
			equal := l.comparison(program.OpEq, part, e.Args[half+k])
			all = l.whole(l.Min(all.f, equal.f), l.meet(all.outcome, equal.outcome))
		}
		return all
	}
	return l.comparison(e.Op, e.Args[0], e.Args[1])
}

// junction goes through the operands from the last, since each decides whether those after it count.
func (l *lowerer) junction(e *program.Expr) value {
	defer func(before bool) { l.insisting = before }(l.insisting)
	l.insisting = false
	parts, all := l.values(e.Args)
	// An "or" is the opposite of the "and" of its operands' opposites.
	turn := func(f expr) expr {
		if e.Op == program.OpOr {
			return l.Not(f)
		}
		return f
	}
	result, o := turn(l.Int(1)), outcome{all.missing, l.Int(1), l.Int(0)}
	for _, part := range slices.Backward(parts) {
		holds := l.truth(part)
		own := l.Select(part.absent, turn(l.Int(1)), holds)
		if e.Op == program.OpOr {
			result = l.Max(result, own)
		} else {
			result = l.Min(result, own)
		}
		o.undefined = l.Select(part.absent, o.undefined, l.Max(part.undefined, l.Min(turn(holds), o.undefined)))
		o.absent = l.Min(o.absent, part.absent)
	}
	return l.whole(result, o)
}

func (l *lowerer) comparison(op program.Op, left, right *program.Expr) value {
	if left.Op == program.OpNumber {
		return l.compareWith(op, l.value(right), left, true)
	}
	return l.compareWith(op, l.value(left), right, false)
}

// compareWith compares x with other, which stands on the left if turned, and may be a constant of any size.
func (l *lowerer) compareWith(op program.Op, x value, other *program.Expr, turned bool) value {
	var y value
	switch isConstant := other.Op == program.OpNumber; {
	case isConstant && x.kind == register.Numeral:
		y = l.numeral(other.Num)
	case isConstant && (num.Int(math.MaxInt64).Less(other.Num) || other.Num.Less(num.Int(math.MinInt64))):
		// Whatever can be computed here lies nearer to 0.
		l.evaluate(x.f)
		x, y = l.whole(l.Int(0), x.outcome), l.whole(l.Int(int64(other.Num.Sign())), l.fine())
	default:
		y = l.value(other)
	}
	if turned {
		x, y = y, x
	}
	a, b := l.comparable(x, y)
	compare := map[program.Op]func(a, b expr) expr{
		program.OpLt: l.Less, program.OpLe: l.AtMost, program.OpEq: l.Equal, program.OpNe: l.Unequal,
	}[op]
	return l.whole(compare(a, b), l.meet(x.outcome, y.outcome))
}

// comparable returns two integers that compare as x and y do.
func (l *lowerer) comparable(x, y value) (a, b expr) {
	x, y = l.asByteBeside(x, y), l.asByteBeside(y, x)
	switch {
	case x.kind == register.Number:
		a, b, _ = l.align(x, y)
		return a, b
	case x.kind == register.Numeral:
		return l.input(l.result(1, instruction{Op: register.Order, B: l.reg(x.f), C: l.reg(y.f)}), -1, 1), l.Int(0)
	case x.kind == y.kind && x.kind != register.String:
		return x.f, y.f
	}
	compare := instruction{Op: register.Compare, B: l.reg(l.asString(x)), C: l.reg(l.asString(y))}
	return l.input(l.result(1, compare), -1, 1), l.Int(0)
}
