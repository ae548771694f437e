package compile

import (
	"errors"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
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

// apply returns op on args, worked out if they are constants.
func (c *compiler) apply(at diag.Pos, op program.Op, args ...*expr) *expr {
	return c.simplified(at, program.Apply(op, args...))
}

// simplified works out a number that e computes from constants. An undefined
// result is left as it is, and fails when it is evaluated.
func (c *compiler) simplified(at diag.Pos, e *expr) *expr {
	if slices.Contains(e.Args, invalid) {
		return invalid
	}
	if e.Op == program.OpLen && e.Args[0].Op == program.OpString {
		return program.Int(int64(len(e.Args[0].Text)))
	}
	varies := func(arg *expr) bool { return arg.Op != program.OpNumber && arg.Op != program.OpString }
	if e.Function() == nil || !e.Kind.IsNumber() || slices.ContainsFunc(e.Args, varies) {
		return e
	}
	if c.foldedBits > maxFoldedBits {
		return invalid
	}
	v, err := evaluate(e.Function(), e.Args)
	switch {
	case errors.Is(err, num.ErrUndefined):
		return e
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

func evaluate(f *builtin.Builtin, constants []*expr) (num.Num, error) {
	if f.Takes == builtin.String {
		return f.OfString([]byte(constants[0].Text))
	}
	values := make([]num.Num, len(constants))
	for k, e := range constants {
		values[k] = e.Num
	}
	return f.Apply(values)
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
