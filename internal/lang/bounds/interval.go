package bounds

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// Interval is the numbers from Lo to Hi. A condition is the interval of its truth, 0 or 1.
type Interval struct{ Lo, Hi num.Num }

var (
	one = num.Int(1)

	everything = Interval{num.NegInf, num.Inf}
	natural    = AtLeast(num.Num{})
	never      = Point(num.Num{})
	always     = Point(one)
	perhaps    = Interval{Hi: one}
	nothing    = Interval{num.Inf, num.NegInf}
)

// Point returns the interval that holds only v.
func Point(v num.Num) Interval { return Interval{v, v} }

// AtLeast returns the numbers from v up.
func AtLeast(v num.Num) Interval { return Interval{v, num.Inf} }

// AtMost returns the numbers up to v.
func AtMost(v num.Num) Interval { return Interval{num.NegInf, v} }

// IsEmpty reports whether x holds no number.
func (x Interval) IsEmpty() bool { return x.Hi.Less(x.Lo) }

// IsPoint reports whether x holds one number.
func (x Interval) IsPoint() bool { return x.Lo.Equal(x.Hi) }

// IsFinite reports whether x has two ends.
func (x Interval) IsFinite() bool { return !x.Lo.IsInf() && !x.Hi.IsInf() }

// Has reports whether v is in x.
func (x Interval) Has(v num.Num) bool { return !v.Less(x.Lo) && !x.Hi.Less(v) }

// Covers reports whether all of y is in x.
func (x Interval) Covers(y Interval) bool { return !y.Lo.Less(x.Lo) && !x.Hi.Less(y.Hi) }

// Meet returns the numbers in both.
func (x Interval) Meet(y Interval) Interval {
	return Interval{num.Max(x.Lo, y.Lo), num.Min(x.Hi, y.Hi)}
}

// Hull returns the least interval that covers both.
func (x Interval) Hull(y Interval) Interval {
	switch {
	case x.IsEmpty():
		return y
	case y.IsEmpty():
		return x
	}
	return Interval{num.Min(x.Lo, y.Lo), num.Max(x.Hi, y.Hi)}
}

// Add returns the possible sums.
func (x Interval) Add(y Interval) Interval { return Interval{x.Lo.Add(y.Lo), x.Hi.Add(y.Hi)} }

// Sub returns the possible differences.
func (x Interval) Sub(y Interval) Interval { return Interval{x.Lo.Sub(y.Hi), x.Hi.Sub(y.Lo)} }

// Mul returns the possible products.
func (x Interval) Mul(y Interval) Interval {
	a, d := x.Lo.Mul(y.Lo), x.Hi.Mul(y.Hi)
	if x.Lo.Sign() >= 0 && y.Lo.Sign() >= 0 {
		return Interval{a, d}
	}
	b, c := x.Lo.Mul(y.Hi), x.Hi.Mul(y.Lo)
	return Interval{num.Min(num.Min(a, b), num.Min(c, d)), num.Max(num.Max(a, b), num.Max(c, d))}
}

func (x Interval) neg() Interval { return Interval{x.Hi.Neg(), x.Lo.Neg()} }

func (x Interval) hasZero() bool { return x.Lo.Sign() <= 0 && x.Hi.Sign() >= 0 }

func (x Interval) whole() Interval { return Interval{x.Lo.Ceil(), x.Hi.Floor()} }

func (x Interval) abs() Interval {
	if x.hasZero() {
		return Interval{Hi: num.Max(x.Lo.Neg(), x.Hi)}
	}
	if x.Hi.Sign() < 0 {
		return x.neg()
	}
	return x
}

// quo returns the quotients by the members of y other than 0.
func (x Interval) quo(y Interval) Interval {
	switch {
	case y.Lo.Sign() < 0 && y.Hi.Sign() <= 0:
		return x.neg().quo(y.neg())
	case y.Lo.Sign() < 0 || y.Hi.Sign() == 0:
		return everything
	case y.Lo.Sign() == 0:
		return x.Mul(AtLeast(one.Quo(y.Hi)))
	}
	return x.Mul(Interval{one.Quo(y.Hi), one.Quo(y.Lo)})
}

// factor returns what, times a member of y, can give a member of x.
func (x Interval) factor(y Interval) Interval {
	if x.hasZero() && y.hasZero() {
		return everything
	}
	return x.quo(y)
}

// mod returns the remainders; gap is the least distance between a remainder and its modulus.
func (x Interval) mod(y Interval, gap num.Num) Interval {
	switch {
	case y.hasZero():
		return y
	case y.Hi.Sign() < 0:
		return x.neg().mod(y.neg(), gap).neg()
	}
	if x.IsFinite() && x.Lo.Sign() >= 0 || y.IsPoint() && x.IsFinite() {
		if times := x.Lo.Quo(y.Hi).Floor(); times.Equal(x.Hi.Quo(y.Lo).Floor()) {
			return x.Sub(y.Mul(Point(times)))
		}
	}
	all := Interval{Hi: y.Hi.Sub(gap)}
	if x.Lo.Sign() >= 0 {
		all.Hi = num.Min(all.Hi, x.Hi)
	}
	return all
}

// powerBits is where a bound on a power becomes infinite, so that bounds stay cheap.
const powerBits = 1 << 14

// power returns base^exponent for base >= 0, or Inf if that is very large.
func power(base, exponent num.Num) num.Num {
	switch {
	case exponent.Sign() == 0:
		return one
	case base.Sign() == 0 || base == one:
		return base
	case base.IsInf() || exponent.IsInf() || exponent.Mul(num.Int(int64(base.BitLen()-1))).Cmp(num.Int(powerBits)) > 0:
		return num.Inf
	}
	result, _ := base.Pow(exponent)
	return result
}

func (x Interval) pow(y Interval) Interval {
	y = y.whole()
	if x.IsPoint() && y.IsPoint() && y.Hi.Abs().Less(num.Int(powerBits)) {
		if result, err := x.Lo.Pow(y.Lo); err == nil {
			return Point(result)
		}
	}
	if y.IsEmpty() || y.Lo.Sign() < 0 {
		return everything
	}
	size := x.abs()
	result := Interval{power(size.Lo, y.Lo), power(size.Hi, y.Hi)}
	if size.Lo.Less(one) {
		result.Lo = num.Num{}
	}
	if size.Hi.Less(one) {
		result.Hi = one
	}
	if result.Lo.IsInf() {
		result.Lo = one
		if !size.Lo.Less(num.Int(2)) {
			result.Lo = power(num.Int(2), num.Int(powerBits/2))
		}
	}
	if x.Lo.Sign() < 0 && (!y.IsPoint() || y.Lo.Mod(num.Int(2)).Sign() != 0) {
		result.Lo = result.Hi.Neg()
	}
	return result
}

// rootAbove returns a number that is at least the k-th root of v >= 0.
func rootAbove(v, k num.Num) num.Num {
	if v.IsInf() {
		return v
	}
	v = v.Ceil()
	if k == num.Int(2) {
		root := v.Sqrt()
		if root.Mul(root).Less(v) {
			return root.Add(one)
		}
		return root
	}
	return power(num.Int(2), num.Int(int64(v.BitLen())).Quo(k).Ceil())
}

// mirrored returns the members of within whose absolute value is in x.
func (x Interval) mirrored(within Interval) Interval {
	x = x.Meet(natural)
	if x.IsEmpty() {
		return nothing
	}
	return within.Meet(x).Hull(within.Meet(x.neg()))
}

func truth(sure, impossible bool) Interval {
	switch {
	case sure:
		return always
	case impossible:
		return never
	}
	return perhaps
}

func (x Interval) isTrue() bool  { return x.Lo.Sign() > 0 }
func (x Interval) isFalse() bool { return x.Hi.Sign() == 0 }
