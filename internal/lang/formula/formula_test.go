package formula

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// sample is a formula, and the exact value of the expression that it was built from.
type sample struct {
	*Formula
	exact *big.Int
}

func bit(holds bool) *big.Int {
	if holds {
		return big.NewInt(1)
	}
	return new(big.Int)
}

// exactly applies op. It returns nil where that is undefined.
func exactly(op Op, a, b *big.Int) *big.Int {
	switch z, order := new(big.Int), a.Cmp(b); op {
	case Add:
		return z.Add(a, b)
	case Sub:
		return z.Sub(a, b)
	case Mul:
		return z.Mul(a, b)
	case Div, Mod:
		if b.Sign() == 0 {
			return nil
		}
		quotient := new(big.Rat).SetFrac(a, b)
		if z.Div(quotient.Num(), quotient.Denom()); op == Mod {
			z.Sub(a, z.Mul(z, b))
		}
		return z
	case Min, Max:
		if order < 0 == (op == Min) {
			return a
		}
		return b
	default:
		return bit(map[Op]bool{Less: order < 0, AtMost: order <= 0, Equal: order == 0, Unequal: order != 0}[op])
	}
}

// run evaluates f as the machine does: it returns nil at an overflow.
func run(f *Formula, inputs []int64) *big.Int {
	switch f.Op {
	case Constant:
		return big.NewInt(f.Value)
	case Input:
		return big.NewInt(inputs[f.Value])
	}
	a, b := run(f.Args[0], inputs), run(f.Args[1], inputs)
	switch {
	case a == nil || b == nil:
		return nil
	case f.Op == Select && a.Sign() != 0:
		return b
	case f.Op == Select:
		return run(f.Args[2], inputs)
	}
	if v := exactly(f.Op, a, b); v != nil && v.IsInt64() {
		return v
	}
	return nil
}

func TestAnOperandThatCannotDecideIsDropped(t *testing.T) {
	var p Pool
	x, y, c := p.Input(0, 0, -9, 9), p.Input(1, 0, -9, 9), p.Input(2, 0, 0, 1)
	for k, f := range []*Formula{
		p.Max(x, p.Min(x, y)), p.Min(x, p.Max(y, x)), p.Max(x, p.Select(c, x, p.Min(x, y))),
		p.Select(c, p.Select(c, x, y), x),
	} {
		if f != x {
			t.Errorf("formula %d is %+v", k, f)
		}
	}
}

func TestSimplifyingKeepsTheValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	numbers := []int64{math.MinInt64, math.MinInt64 + 1, -1 << 32, -7, -2, -1, 0, 0, 1, 1, 2, 3, 10, 1 << 32, math.MaxInt64 - 1, math.MaxInt64}
	for range 3000 {
		var p Pool
		var inputs []int64
		var made []sample
		for register := range 3 {
			at := random.IntN(len(numbers))
			lo, hi, constant := numbers[random.IntN(at+1)], numbers[at+random.IntN(len(numbers)-at)], numbers[random.IntN(len(numbers))]
			inputs = append(inputs, numbers[at])
			made = append(made, sample{p.Input(register, 0, lo, hi), big.NewInt(numbers[at])}, sample{p.Int(constant), big.NewInt(constant)})
		}
		ops := []Op{Add, Add, Sub, Mul, Div, Mod, Min, Max, Less, AtMost, Equal, Unequal}
		builders := []func(a, b *Formula) *Formula{
			p.Add, p.Add, p.Sub, p.Mul, p.Div, p.Mod,
			func(a, b *Formula) *Formula { return p.Min(a, b) }, func(a, b *Formula) *Formula { return p.Max(a, b) },
			p.Less, p.AtMost, p.Equal, p.Unequal,
		}
		for range 14 {
			k, a, b := random.IntN(len(ops)), made[random.IntN(len(made))], made[random.IntN(len(made))]
			s := sample{builders[k](a.Formula, b.Formula), exactly(ops[k], a.exact, b.exact)}
			if s.exact == nil {
				continue
			}
			if ops[k] >= Less && random.IntN(2) == 0 {
				s = sample{p.Select(p.Not(s.Formula), a.Formula, b.Formula), []*big.Int{a.exact, b.exact}[s.exact.Int64()]}
			}
			if got := run(s.Formula, inputs); got != nil && (got.Cmp(s.exact) != 0 || got.Int64() < s.Lo || got.Int64() > s.Hi) {
				t.Fatalf("operation %d on %v and %v gave %v in %d..%d, want %v", ops[k], a.exact, b.exact, got, s.Lo, s.Hi, s.exact)
			}
			made = append(made, s)
		}
	}
}

func TestAFlagExcludesThatNoneIsSet(t *testing.T) {
	var p Pool
	a, b, signed := p.Input(1, 0, 0, 1), p.Input(2, 0, 0, 1), p.Input(3, 0, -1, 1)
	if f := p.Min(a, p.Not(p.Max(a, b))); !f.Is(0) {
		t.Errorf("a and neither a nor b is %v", f)
	}
	if f := p.Min(signed, p.Not(p.Max(signed, b))); f.Is(0) {
		t.Error("what can be -1 was taken for 0")
	}
}
