package draw

import (
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A trend is what a number, or the truth of a condition, may do as a variable grows.
type trend uint8

const (
	rises trend = 1 << iota
	falls
)

func (t trend) turned() trend { return t&rises<<1 | t&falls>>1 }

// trendOf guesses that whatever is no difference is positive.
func trendOf(e *program.Expr, v *program.Var) (t trend) {
	if e.Op == program.OpRef && e.Var == v {
		return rises
	}
	for k, arg := range e.Args {
		own, isSigned := trendOf(arg, v), arg.Has(func(part *program.Expr) bool { return part.Op == program.OpSub || part.Op == program.OpNeg })
		switch op := e.Op; {
		case op == program.OpNeg, op == program.OpNot, k == 1 && (op == program.OpSub || op == program.OpDiv),
			k == 0 && (op == program.OpLt || op == program.OpLe):
			t |= own.turned()
		case op == program.OpAdd, op == program.OpSub, op == program.OpDiv, op == program.OpLt, op == program.OpLe,
			op == program.OpAnd, op == program.OpOr, e.Builtin == builtin.Min, e.Builtin == builtin.Max,
			!isSigned && (op == program.OpMul || op == program.OpPow):
			t |= own
		default:
			t |= own | own.turned()
		}
	}
	return t
}
