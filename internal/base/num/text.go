package num

import (
	"math/big"
	"strconv"
	"strings"
)

// Parse reads a number as a grammar writes it: `-7`, `200_000`, `0.5`, `1e9`, `2.5e-3`.
func Parse(text string) (Num, error) {
	text = strings.ReplaceAll(text, "_", "")
	if v, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Int(v), nil
	}
	mantissa, exponentText, hasExponent := strings.Cut(strings.ToLower(text), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits, ok := new(big.Int).SetString(whole+fraction, 10)
	exponent := new(big.Int)
	if ok && hasExponent {
		_, ok = exponent.SetString(exponentText, 10)
	}
	if !ok {
		return Num{}, ErrUndefined
	}
	scale, err := Int(10).Pow(FromBig(exponent).Sub(Int(int64(len(fraction)))))
	return FromBig(digits).Mul(scale), err
}

// String writes an integer or a terminating decimal in full, and any other value as a fraction.
func (x Num) String() string {
	switch {
	case x.den1 == 0:
		return strconv.FormatInt(x.n, 10)
	case x == Inf:
		return "inf"
	case x == NegInf:
		return "-inf"
	case x.IsInt():
		return x.big.Num().String()
	}
	r := x.Rat()
	if digits, exact := r.FloatPrec(); exact {
		return r.FloatString(digits)
	}
	return r.RatString()
}
