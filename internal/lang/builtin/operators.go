package builtin

import "github.com/ccfg-lang/ccfg-go/internal/base/num"

// The arithmetic operators are evaluated as functions are. They have no name to
// be called by, and so are not in the table.
var (
	Negate    = &Builtin{Name: "-", Role: Function, Arity: 1, Takes: Number, Gives: Number, OfNumber: unary(num.Num.Neg)}
	Add       = operator("+", Number, 0, add)
	Subtract  = operator("-", Number, 0, binary(num.Num.Sub))
	Multiply  = operator("*", Number, 0, multiply)
	Divide    = operator("/", Fraction, Partial, byNonZero(num.Num.Quo))
	Remainder = operator("%", Number, Partial, byNonZero(num.Num.Mod))
	Power     = operator("^", Fraction, Partial, num.Num.Pow)
)

func operator(sign string, gives Type, traits Trait, of func(x, y num.Num) (num.Num, error)) *Builtin {
	return &Builtin{Name: sign, Role: Function, Arity: 2, Takes: Number, Gives: gives, Traits: traits, OfNumbers: of}
}

func add(x, y num.Num) (num.Num, error) { return x.Add(y), nil }

// multiply has a limit, since a let can square itself on every line.
func multiply(x, y num.Num) (num.Num, error) {
	product := x.Mul(y)
	if product.BitLen() > 2*num.MaxBits {
		return num.Num{}, num.ErrTooLarge
	}
	return product, nil
}

func byNonZero(divide func(x, y num.Num) num.Num) func(x, y num.Num) (num.Num, error) {
	return func(x, y num.Num) (num.Num, error) {
		if y.Sign() == 0 {
			return num.Num{}, num.ErrUndefined
		}
		return divide(x, y), nil
	}
}
