package reference

import (
	"math/big"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

type kind uint8

const (
	isNumber kind = iota
	isText
	isTruth
	isTuple
	isSet
	undefined // fails the constraint
	absent    // drops the comparison
	missing   // skips this value of the free indices
)

type value struct {
	kind    kind
	number  *big.Rat
	text    string
	truth   bool
	tuple   []value
	members map[string]bool // by key
}

func number(v *big.Rat) value { return value{number: v} }
func whole(v *big.Int) value  { return number(new(big.Rat).SetInt(v)) }
func small(v int64) value     { return number(new(big.Rat).SetInt64(v)) }
func text(s string) value     { return value{kind: isText, text: s} }
func truth(b bool) value      { return value{kind: isTruth, truth: b} }

func (v value) isTrue() bool { return v.kind == isTruth && v.truth }

// integer returns v if it is one, and else nil.
func (v value) integer() *big.Rat {
	if v.kind != isNumber || !v.number.IsInt() {
		return nil
	}
	return v.number
}

// key is the same for equal values and for no others.
func (v value) key() string {
	if v.kind == isNumber {
		return v.number.RatString()
	}
	key := v.text
	for _, part := range v.tuple {
		key += part.key() + "\n"
	}
	return key
}

// spoiled returns the outcome of an operation on values of which some are not values.
func spoiled(values ...value) (value, bool) {
	var worst kind
	for _, v := range values {
		worst = max(worst, v.kind)
	}
	return value{kind: worst}, worst >= undefined
}

func compare(op syntax.Op, x, y value) value {
	if v, ok := spoiled(x, y); ok {
		return v
	}
	var sign int
	if x.kind == isNumber {
		sign = x.number.Cmp(y.number)
	} else {
		sign = strings.Compare(x.key(), y.key())
	}
	switch op {
	case syntax.Lt:
		return truth(sign < 0)
	case syntax.Le:
		return truth(sign <= 0)
	case syntax.Gt:
		return truth(sign > 0)
	case syntax.Ge:
		return truth(sign >= 0)
	}
	return truth((sign == 0) == (op == syntax.Eq))
}

func arithmetic(op syntax.Op, a, b value) value {
	if v, ok := spoiled(a, b); ok {
		return v
	}
	if a.kind == isSet {
		return combineSets(op, a, b)
	}
	x, y, z := a.number, b.number, new(big.Rat)
	switch {
	case op == syntax.Add:
		return number(z.Add(x, y))
	case op == syntax.Sub:
		return number(z.Sub(x, y))
	case op == syntax.Mul:
		return number(z.Mul(x, y))
	case op == syntax.Pow:
		return power(x, y)
	case y.Sign() == 0:
		return value{kind: undefined}
	case op == syntax.Div:
		return number(z.Quo(x, y))
	}
	return number(z.Sub(x, z.Mul(y, floor(z.Quo(x, y)).number)))
}

func power(x, y *big.Rat) value {
	if !y.IsInt() || x.Sign() == 0 && y.Sign() < 0 {
		return value{kind: undefined}
	}
	if y.Num().BitLen() > 20 {
		fail("%w", ErrNoAnswer)
	}
	exponent := new(big.Int).Abs(y.Num())
	result := new(big.Rat).SetFrac(new(big.Int).Exp(x.Num(), exponent, nil), new(big.Int).Exp(x.Denom(), exponent, nil))
	if y.Sign() < 0 {
		result.Inv(result)
	}
	return number(result)
}

func floor(x *big.Rat) value { return whole(new(big.Int).Div(x.Num(), x.Denom())) }

func negate(v value) value { return arithmetic(syntax.Sub, small(0), v) }

// apply evaluates a function or predicate of plain values.
func apply(name string, args []value) value {
	if v, ok := spoiled(args...); ok {
		return v
	}
	x := args[0]
	switch name {
	case "abs":
		if x.kind == isText || x.kind == isSet {
			return small(int64(len(x.text) + len(x.members)))
		}
		return number(new(big.Rat).Abs(x.number))
	case "floor":
		return floor(x.number)
	case "ceil":
		return negate(floor(negate(x).number))
	case "min", "max":
		for _, y := range args {
			if compare(syntax.Lt, y, x).truth == (name == "min") {
				x = y
			}
		}
		return x
	case "gcd":
		divisor := new(big.Int)
		for _, y := range args {
			if y.integer() == nil {
				return value{kind: undefined}
			}
			divisor.GCD(nil, nil, divisor, y.number.Num())
		}
		return whole(divisor)
	case "prime":
		return truth(x.integer() != nil && x.number.Num().ProbablyPrime(10))
	case "palindrome":
		s := x.text
		for len(s) > 1 && s[0] == s[len(s)-1] {
			s = s[1 : len(s)-1]
		}
		return truth(len(s) <= 1)
	case "balanced":
		return truth(balanced(x.text))
	}
	fail("unknown function %s", name)
	return value{}
}

func balanced(s string) bool {
	s = strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !strings.ContainsRune("()[]{}", r) }), "")
	pairs := strings.NewReplacer("()", "", "[]", "", "{}", "")
	for shorter := pairs.Replace(s); shorter != s; shorter = pairs.Replace(s) {
		s = shorter
	}
	return s == ""
}
