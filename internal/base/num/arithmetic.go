package num

import (
	"errors"
	"math"
	"math/big"
	"math/bits"
)

// MaxBits bounds a power, at about 1.26 million digits. Nothing else can grow
// a number faster than the text that holds it.
const MaxBits = 1 << 22

// The ways in which Pow has no result.
var (
	ErrUndefined = errors.New("the result is undefined")
	ErrTooLarge  = errors.New("the result has more than a million digits")
)

// Add64 returns a + b, and whether it fits.
func Add64(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum^a)&(sum^b) >= 0
}

// Sub64 returns a - b, and whether it fits.
func Sub64(a, b int64) (int64, bool) {
	difference := a - b
	return difference, (a^b)&(a^difference) >= 0
}

// Mul64 returns a * b, and whether it fits.
func Mul64(a, b int64) (int64, bool) {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return int64(lo), int64(hi)-(a>>63&b)-(b>>63&a) == int64(lo)>>63
}

// Add returns x + y.
func (x Num) Add(y Num) Num {
	if sum, ok := Add64(x.n, y.n); ok && x.den1|y.den1 == 0 {
		return Num{n: sum}
	}
	switch {
	case x.IsInf():
		return x
	case y.IsInf():
		return y
	case x == Num{}:
		return y
	case y == Num{}:
		return x
	case x.IsInt() && y.IsInt():
		return onIntegers((*big.Int).Add, x, y)
	case x.big == nil && y.big == nil:
		a, b, den, fits := x.n, y.n, x.den1+1, true
		if x.den1 != y.den1 {
			var okA, okB bool
			a, okA = Mul64(x.n, y.den1+1)
			b, okB = Mul64(y.n, x.den1+1)
			den, fits = Mul64(den, y.den1+1)
			fits = fits && okA && okB
		}
		if sum, ok := Add64(a, b); ok && fits {
			return Frac(sum, den)
		}
	}
	return FromRat(new(big.Rat).Add(x.Rat(), y.Rat()))
}

// Sub returns x - y.
func (x Num) Sub(y Num) Num {
	if difference, ok := Sub64(x.n, y.n); ok && x.den1|y.den1 == 0 {
		return Num{n: difference}
	}
	if x.IsInt() && y.IsInt() && y != (Num{}) {
		return onIntegers((*big.Int).Sub, x, y)
	}
	return x.Add(y.Neg())
}

// Neg returns -x.
func (x Num) Neg() Num {
	if x.big == nil && x.n != math.MinInt64 {
		return Num{n: -x.n, den1: x.den1}
	}
	return FromRat(new(big.Rat).Neg(x.Rat()))
}

// Abs returns |x|.
func (x Num) Abs() Num {
	if x.Sign() < 0 {
		return x.Neg()
	}
	return x
}

// Mul returns x * y.
func (x Num) Mul(y Num) Num {
	product, ok := Mul64(x.n, y.n)
	switch {
	case ok && x.den1|y.den1 == 0:
		return Num{n: product}
	case x.Sign() == 0 || y.Sign() == 0:
		return Num{}
	case x.IsInf() || y.IsInf():
		return Num{n: int64(x.Sign() * y.Sign()), den1: -1}
	case x == Int(1):
		return y
	case y == Int(1):
		return x
	case x.IsInt() && y.IsInt():
		return onIntegers((*big.Int).Mul, x, y)
	case ok && x.big == nil && y.big == nil:
		if den, ok := Mul64(x.den1+1, y.den1+1); ok {
			return Frac(product, den)
		}
	}
	return FromRat(new(big.Rat).Mul(x.Rat(), y.Rat()))
}

// Quo returns x / y for y != 0.
func (x Num) Quo(y Num) Num {
	switch {
	case y.IsInf():
		return Num{}
	case y.big != nil || y.n == math.MinInt64:
		return x.Mul(FromRat(new(big.Rat).Inv(y.Rat())))
	case y.n < 0:
		return x.Mul(Frac(-y.den1-1, -y.n))
	}
	return x.Mul(Frac(y.den1+1, y.n))
}

// Mod returns x - y*floor(x/y) for finite operands and y != 0, so the result has the sign of y.
func (x Num) Mod(y Num) Num {
	if x.den1|y.den1 != 0 && x.IsInt() && y.IsInt() && y.Sign() > 0 {
		return onIntegers((*big.Int).Mod, x, y)
	}
	if x.den1|y.den1 != 0 {
		return x.Sub(y.Mul(x.Quo(y).Floor()))
	}
	r := x.n % y.n
	if r != 0 && (r < 0) != (y.n < 0) {
		r += y.n
	}
	return Num{n: r}
}

// Floor returns the largest integer that is at most x.
func (x Num) Floor() Num {
	switch {
	case x.den1 <= 0 || x.IsInt():
		return x
	case x.big != nil:
		return FromBig(new(big.Int).Div(x.big.Num(), x.big.Denom()))
	case x.n < 0:
		return Num{n: x.n/(x.den1+1) - 1}
	}
	return Num{n: x.n / (x.den1 + 1)}
}

// Ceil returns the smallest integer that is at least x.
func (x Num) Ceil() Num {
	if x.den1 <= 0 || x.IsInt() {
		return x
	}
	return x.Floor().Add(Int(1))
}

// Pow returns x ^ y for finite operands. The exponent must be an integer, and
// not negative if x is 0; 0^0 is 1.
func (x Num) Pow(y Num) (Num, error) {
	switch {
	case !y.IsInt() || x.Sign() == 0 && y.Sign() < 0:
		return Num{}, ErrUndefined
	case y.Sign() == 0:
		return Int(1), nil
	case x.Sign() == 0 || x.Abs() == Int(1):
		if y.Mod(Int(2)).Sign() == 0 {
			return x.Abs(), nil
		}
		return x, nil
	case y.Sign() < 0:
		return Int(1).Quo(x).Pow(y.Neg())
	}
	exponent := y.Clamp64()
	if x.IsInt() && exponent < 64 && int64(x.BitLen())*exponent < 64 {
		power := x.n
		for range exponent - 1 {
			power *= x.n
		}
		return Int(power), nil
	}
	r := x.Rat()
	if exponent > MaxBits || int64(FromRat(r).BitLen()-1)*exponent > MaxBits {
		return Num{}, ErrTooLarge
	}
	e := big.NewInt(exponent)
	top := new(big.Int).Exp(r.Num(), e, nil)
	if r.IsInt() {
		return FromBig(top), nil
	}
	return FromRat(new(big.Rat).SetFrac(top, new(big.Int).Exp(r.Denom(), e, nil))), nil
}

// Pow10 returns 10^digits for a small digits >= 0.
func Pow10(digits int) Num {
	power, _ := Int(10).Pow(Int(int64(digits)))
	return power
}

// GCD returns the greatest common divisor of two integers; that of 0 and 0 is 0.
func GCD(x, y Num) Num {
	if x.den1|y.den1 != 0 || x.n == math.MinInt64 || y.n == math.MinInt64 {
		return FromBig(new(big.Int).GCD(nil, nil, x.Rat().Num(), y.Rat().Num()))
	}
	a, b := magnitude(x.n), magnitude(y.n)
	for b != 0 {
		a, b = b, a%b
	}
	return Int(int64(a))
}

// IsPrime reports whether x is a prime. Below 2^64 the answer is proved; above,
// it is that of the Baillie-PSW test, which has no known exception.
func (x Num) IsPrime() bool {
	if !x.IsInt() || x.Less(Int(2)) {
		return false
	}
	if x.big != nil {
		return x.big.Num().ProbablyPrime(0)
	}
	n := uint64(x.n)
	witnesses := []uint64{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}
	for _, p := range witnesses {
		if n%p == 0 {
			return n == p
		}
	}
	if n < 3_215_031_751 {
		witnesses = witnesses[:4]
	}
	for _, base := range witnesses {
		if !strongProbablePrime(n, base) {
			return false
		}
	}
	return true
}

// strongProbablePrime is one round of Miller-Rabin.
func strongProbablePrime(n, base uint64) bool {
	mul := func(a, b uint64) uint64 { return mulMod(a, b, n) }
	twos := bits.TrailingZeros64(n - 1)
	x := uint64(1)
	for e := (n - 1) >> twos; e > 0; e, base = e>>1, mul(base, base) {
		if e&1 == 1 {
			x = mul(x, base)
		}
	}
	if x == 1 {
		return true
	}
	for ; twos > 0 && x != n-1; twos-- {
		x = mul(x, x)
	}
	return twos > 0
}

// RunWithin returns how many values in low..high the list starts with, for low <= high.
func RunWithin(values []int64, low, high int64) int {
	width, rest := uint64(high-low), values
	for len(rest) >= 4 &&
		max(uint64(rest[0]-low), uint64(rest[1]-low), uint64(rest[2]-low), uint64(rest[3]-low)) <= width {
		rest = rest[4:]
	}
	for len(rest) > 0 && uint64(rest[0]-low) <= width {
		rest = rest[1:]
	}
	return len(values) - len(rest)
}

// Sqrt returns the floor of the root of an integer that is not negative.
func (x Num) Sqrt() Num {
	if x.big != nil {
		return FromBig(new(big.Int).Sqrt(x.big.Num()))
	}
	// The estimate is off by less than one, and the loop makes it exact.
	root := uint64(math.Sqrt(float64(x.n))) + 1
	for root*root > uint64(x.n) {
		root--
	}
	return Int(int64(root))
}
