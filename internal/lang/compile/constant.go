package compile

import (
	"errors"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

const (
	hintSmaller = "use a smaller number; a very long one is better read as a string of digits"
	// maxFoldedBits bounds the constants of a file together, at a few of the largest.
	maxFoldedBits = 8 * num.MaxBits
	// maxFractionBits keeps reducing a fraction, which is quadratic, quick.
	maxFractionBits = 1 << 16
)

// apply returns op on args, worked out if they are constants. An undefined
// result is left as it is, and fails when it is evaluated.
func (c *compiler) apply(at diag.Pos, op program.Op, args ...*expr) *expr {
	if slices.Contains(args, invalid) {
		return invalid
	}
	if op == program.OpLen && args[0].Op == program.OpString {
		return program.Int(int64(len(args[0].Text)))
	}
	if op >= program.OpLen || slices.ContainsFunc(args, func(e *expr) bool { return e.Op != program.OpNumber }) {
		return program.Apply(op, args...)
	}
	if c.foldedBits > maxFoldedBits {
		return invalid
	}
	v, err := evaluate(op, args)
	switch {
	case errors.Is(err, num.ErrUndefined):
		return program.Apply(op, args...)
	case err != nil:
		c.errorf(at, hintSmaller, "%v", err)
		return invalid
	}
	return c.folded(at, v)
}

func (c *compiler) folded(at diag.Pos, v num.Num) *expr {
	bits := v.BitLen()
	if bits > 64 {
		c.foldedBits += bits
	}
	switch {
	case bits > num.MaxBits:
		c.errorf(at, hintSmaller, "%v", num.ErrTooLarge)
	case bits > maxFractionBits && !v.IsInt():
		c.errorf(at, hintSmaller, "this fraction has more than the limit of %d bits", maxFractionBits)
	case c.foldedBits > maxFoldedBits:
		c.errorf(at, hintSmaller, "the constants of this file have more than the limit of ten million digits together")
	default:
		return program.Number(v)
	}
	return invalid
}

func evaluate(op program.Op, args []*expr) (num.Num, error) {
	x := args[0].Num
	switch op {
	case program.OpNeg:
		return x.Neg(), nil
	case program.OpAbs:
		return x.Abs(), nil
	case program.OpFloor:
		return x.Floor(), nil
	case program.OpCeil:
		return x.Ceil(), nil
	}
	for _, arg := range args[1:] {
		y := arg.Num
		switch {
		case (op == program.OpDiv || op == program.OpMod) && y.Sign() == 0, op == program.OpGCD && (!x.IsInt() || !y.IsInt()):
			return x, num.ErrUndefined
		case op == program.OpAdd:
			x = x.Add(y)
		case op == program.OpSub:
			x = x.Sub(y)
		case op == program.OpMul:
			x = x.Mul(y)
		case op == program.OpDiv:
			x = x.Quo(y)
		case op == program.OpMod:
			x = x.Mod(y)
		case op == program.OpMin:
			x = num.Min(x, y)
		case op == program.OpMax:
			x = num.Max(x, y)
		case op == program.OpGCD:
			x = num.GCD(x, y)
		default:
			return x.Pow(y)
		}
	}
	return x, nil
}

// isConstant reports whether s is a let with one plain definition made of constants.
func (c *compiler) isConstant(s *symbol) bool {
	l := s.let
	if l == nil || l.examined {
		return l != nil && l.isConstant
	}
	l.examined = true
	if len(l.defs) != 1 || s.proto.Dims > 0 || l.defs[0].Cond != nil {
		return false
	}
	plain := true
	syntax.Inspect(l.defs[0].Value, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Ref:
			plain = plain && n.Subs == nil && c.symbols[n.Name] != nil && c.isConstant(c.symbols[n.Name])
		case *syntax.Braces:
			plain = false
		case *syntax.Call:
			plain = plain && !isAggregate(n)
		}
		return plain
	})
	l.isConstant = plain
	return plain
}

// constant returns the value of a let for which isConstant holds.
func (c *compiler) constant(s *symbol) *expr {
	l := s.let
	if l.value == nil {
		l.value = c.value(l.defs[0].Value, env{})
		if l.value.Op != program.OpNumber && l.value.Op != program.OpString {
			c.errorf(l.defs[0].Value.Position(), "look for a division by zero or a fractional exponent", "the value of %s is undefined", s.proto.Name)
			l.value = invalid
		}
	}
	return l.value
}
