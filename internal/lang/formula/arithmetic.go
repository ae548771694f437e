package formula

import (
	"math"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// Quotient is Div on numbers. Like the next two, it reports whether the result is an int64.
func Quotient(a, b int64) (int64, bool) {
	if b == 0 || b == -1 && a == math.MinInt64 {
		return 0, false
	}
	q := a / b
	if a^b < 0 && q*b != a {
		q--
	}
	return q, true
}

// Remainder is Mod on numbers.
func Remainder(a, b int64) (int64, bool) {
	if b == 0 {
		return 0, false
	}
	r := a % b
	if r != 0 && r^b < 0 {
		r += b
	}
	return r, true
}

// Power is Pow on numbers. It leaves 0^0 to exact arithmetic.
func Power(base, exponent int64) (int64, bool) {
	if exponent < 0 || base == 0 && exponent == 0 {
		return 0, false
	}
	result := int64(1)
	for ; exponent > 0; exponent >>= 1 {
		var ok bool
		if exponent&1 != 0 {
			if result, ok = num.Mul64(result, base); !ok {
				return 0, false
			}
		}
		if base, ok = num.Mul64(base, base); !ok && exponent > 1 {
			return 0, false
		}
	}
	return result, true
}
