// Package num is exact arithmetic on rationals that stays in machine words,
// without allocating, for as long as the values fit.
package num

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// Num is an immutable rational, or one of two infinities, which serve as the
// ends of open ranges. The zero value is 0. An integer that fits int64 has one
// representation; compare other values with Cmp.
type Num struct {
	n    int64
	den1 int64    // the denominator less one, not always in lowest terms; -1 for an infinity
	big  *big.Rat // set, with den1 = 1, only if n and den1 cannot hold the value
}

// The infinities. Inf-Inf is Inf, and 0*Inf is 0.
var (
	Inf    = Num{n: 1, den1: -1}
	NegInf = Num{n: -1, den1: -1}
)

// Int returns v.
func Int(v int64) Num { return Num{n: v} }

// Frac returns n/d for d > 0.
func Frac(n, d int64) Num {
	if n%d == 0 {
		return Num{n: n / d}
	}
	return Num{n: n, den1: d - 1}
}

// FromRat returns r, which the caller must not change afterwards.
func FromRat(r *big.Rat) Num {
	if r.Num().IsInt64() && r.Denom().IsInt64() {
		return Num{n: r.Num().Int64(), den1: r.Denom().Int64() - 1}
	}
	return Num{big: r, den1: 1}
}

// FromBig returns v.
func FromBig(v *big.Int) Num {
	if v.IsInt64() {
		return Int(v.Int64())
	}
	r := new(big.Rat)
	r.Num().Set(v)
	return Num{big: r, den1: 1}
}

// onIntegers applies an operation of big.Int, which is several times cheaper than one of big.Rat.
func onIntegers(op func(z, x, y *big.Int) *big.Int, x, y Num) Num {
	operand := func(v Num) *big.Int {
		if v.big != nil {
			return v.big.Num()
		}
		return big.NewInt(v.n)
	}
	r := new(big.Rat)
	if z := op(r.Num(), operand(x), operand(y)); z.IsInt64() {
		return Int(z.Int64())
	}
	return Num{big: r, den1: 1}
}

// Int64 returns x if it is an integer that fits.
func (x Num) Int64() (v int64, ok bool) { return x.n, x.den1 == 0 }

// LowestTerms returns x as a reduced fraction, if both its parts fit int64.
func (x Num) LowestTerms() (n, d int64, ok bool) {
	if x.den1 <= 0 || x.big != nil {
		return x.n, 1, x.den1 == 0
	}
	common := GCD(Int(x.n), Int(x.den1+1)).n
	return x.n / common, (x.den1 + 1) / common, true
}

// Clamp64 returns the floor of x, or the nearest int64.
func (x Num) Clamp64() int64 {
	if v, ok := x.Floor().Int64(); ok {
		return v
	}
	if x.Sign() < 0 {
		return math.MinInt64
	}
	return math.MaxInt64
}

// Rat returns a finite x. The caller must not change the result.
func (x Num) Rat() *big.Rat {
	if x.big != nil {
		return x.big
	}
	return big.NewRat(x.n, x.den1+1)
}

// IsInt reports whether x is an integer.
func (x Num) IsInt() bool { return x.den1 == 0 || x.big != nil && x.big.IsInt() }

// IsInf reports whether x is one of the infinities.
func (x Num) IsInf() bool { return x.den1 < 0 }

// Sign returns -1, 0 or 1.
func (x Num) Sign() int {
	if x.big != nil {
		return x.big.Sign()
	}
	return cmp.Compare(x.n, 0)
}

// BitLen is the length of the longer of numerator and denominator.
func (x Num) BitLen() int {
	if x.big != nil && x.IsInt() {
		return x.big.Num().BitLen()
	}
	if x.big != nil {
		return max(x.big.Num().BitLen(), x.big.Denom().BitLen())
	}
	return bits.Len64(magnitude(x.n) | uint64(x.den1+1))
}

// Less reports whether x < y.
func (x Num) Less(y Num) bool {
	if x.den1|y.den1 == 0 {
		return x.n < y.n
	}
	return x.Cmp(y) < 0
}

// Equal reports whether x = y.
func (x Num) Equal(y Num) bool {
	if x.den1|y.den1 == 0 {
		return x.n == y.n
	}
	return x.Cmp(y) == 0
}

// Cmp returns the sign of x - y.
func (x Num) Cmp(y Num) int {
	switch {
	case x.big == nil && y.big == nil && x.den1 == y.den1:
		return cmp.Compare(x.n, y.n)
	case x.IsInf():
		return int(x.n)
	case y.IsInf():
		return -int(y.n)
	case x.Sign() != y.Sign():
		return cmp.Compare(x.Sign(), y.Sign())
	case x.IsInt() && y.IsInt():
		// An integer is big only if it is beyond every small one.
		if x.big == nil {
			return -y.Sign()
		} else if y.big == nil {
			return x.Sign()
		}
		return x.big.Num().Cmp(y.big.Num())
	case x.big != nil || y.big != nil:
		return x.Rat().Cmp(y.Rat())
	}
	xHi, xLo := bits.Mul64(magnitude(x.n), uint64(y.den1+1))
	yHi, yLo := bits.Mul64(magnitude(y.n), uint64(x.den1+1))
	return x.Sign() * cmp.Or(cmp.Compare(xHi, yHi), cmp.Compare(xLo, yLo))
}

// Min returns the smaller of x and y.
func Min(x, y Num) Num {
	if y.Less(x) {
		return y
	}
	return x
}

// Max returns the larger of x and y.
func Max(x, y Num) Num {
	if x.Less(y) {
		return y
	}
	return x
}

func magnitude(v int64) uint64 {
	if v < 0 {
		return -uint64(v)
	}
	return uint64(v)
}
