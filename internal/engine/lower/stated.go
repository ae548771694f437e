package lower

import (
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// limits are the bounds that the checks right after a read put on its value, in the units of its register.
type limits struct {
	low, high expr
	checks    []*program.Check
	// applied is set by the side that has seen to them.
	applied bool
}

func (l *lowerer) statedLimits(n *program.Read, rest program.Block) *limits {
	stated, v := &limits{low: l.Int(math.MinInt64), high: l.Int(math.MaxInt64)}, n.Var
	if v.Type == program.String || l.facts.numerals[v.ID] {
		return stated
	}
	scale := l.formOf(v).Scale
	for _, check := range checksAfter(rest) {
		for k, side := range check.Test.Args {
			other, magnitude := check.Test.Args[1-k], side.Builtin == builtin.Abs && k == 0 && check.Test.Op != program.OpEq
			if magnitude {
				side = side.Args[0]
			}
			if !side.IsLatest() || side.Var != v || other.Has(func(e *program.Expr) bool { return e.Var == v || !isPlain(e) }) {
				continue
			}
			limit := l.value(other)
			if !l.isOK(limit.outcome).Is(1) {
				continue
			}
			scaled := l.Times(limit.f, scale)
			least, most := l.DivUp(scaled, limit.over), l.Div(scaled, limit.over)
			if check.Test.Op == program.OpLt {
				least, most = l.Plus(most, 1), l.Plus(least, -1)
			}
			if k == 0 || check.Test.Op == program.OpEq {
				stated.high = l.atMost(stated.high, most)
			}
			if magnitude {
				stated.low = l.atLeast(stated.low, l.Neg(most))
			} else if k == 1 || check.Test.Op == program.OpEq {
				stated.low = l.atLeast(stated.low, least)
			}
			stated.checks = append(stated.checks, check)
		}
	}
	return stated
}

// atLeast raises a lower limit, which is the least int64 for want of any other. atMost is its mirror.
func (l *lowerer) atLeast(low, f expr) expr {
	if low.Is(math.MinInt64) {
		return f
	}
	return l.Max(low, f)
}

func (l *lowerer) atMost(high, f expr) expr {
	if high.Is(math.MaxInt64) {
		return f
	}
	return l.Min(high, f)
}

// checksAfter returns the unconditional bounds among the checks that nodes start with.
func checksAfter(nodes program.Block) (checks []*program.Check) {
	for _, n := range nodes {
		check, isCheck := n.(*program.Check)
		if !isCheck {
			break
		}
		if check.Cond == nil && check.Test.Op.IsBound() && check.Test.Args[0].Kind.IsNumber() {
			checks = append(checks, check)
		}
	}
	return checks
}

// isPlain reports whether e takes no instruction of its own to lower.
func isPlain(e *program.Expr) bool {
	switch e.Op {
	case program.OpNumber:
		return e.Num.BitLen() < 63
	case program.OpRef:
		return e.IsLatest() && e.Var.Type != program.String
	case program.OpCall:
		return slices.Contains([]*builtin.Builtin{builtin.Min, builtin.Max, builtin.Abs, builtin.Floor, builtin.Ceil}, e.Builtin)
	}
	return slices.Contains([]program.Op{program.OpIndex, program.OpNeg, program.OpAdd, program.OpSub, program.OpMul, program.OpDiv}, e.Op)
}

// comparedWithConstant returns the variable and the constant, if e compares those, or that variable's magnitude.
func comparedWithConstant(e *program.Expr) (*program.Var, num.Num) {
	for k := 0; k < len(e.Args) && e.Op.IsComparison(); k++ {
		side, other := e.Args[k], e.Args[1-k]
		if side.Builtin == builtin.Abs {
			side = side.Args[0]
		}
		if side.IsLatest() && other.Op == program.OpNumber {
			return side.Var, other.Num
		}
	}
	return nil, num.Num{}
}
