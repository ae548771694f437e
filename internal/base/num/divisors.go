package num

import (
	"math/bits"
	"slices"
)

// Divisors returns those of a positive n, in ascending order. It takes about n^(1/4) steps.
func Divisors(n int64) []Num {
	primes := appendFactors(nil, uint64(n))
	slices.Sort(primes)
	divisors, from := []int64{1}, 0
	for k, p := range primes {
		// A repeated prime multiplies only what its last copy added.
		if k == 0 || primes[k-1] != p {
			from = 0
		}
		before := len(divisors)
		for _, d := range divisors[from:before] {
			divisors = append(divisors, d*int64(p))
		}
		from = before
	}
	slices.Sort(divisors)
	list := make([]Num, len(divisors))
	for k, d := range divisors {
		list[k] = Int(d)
	}
	return list
}

func appendFactors(primes []uint64, n uint64) []uint64 {
	for p := uint64(2); p < 64; p++ {
		for ; n%p == 0; n /= p {
			primes = append(primes, p)
		}
	}
	switch {
	case n == 1:
		return primes
	case Int(int64(n)).IsPrime():
		return append(primes, n)
	}
	factor := factorOf(n)
	return appendFactors(appendFactors(primes, factor), n/factor)
}

// factorOf splits an odd composite by Pollard's rho method.
func factorOf(n uint64) uint64 {
	for increment := uint64(1); ; increment++ {
		next := func(x uint64) uint64 { return (mulMod(x, x, n) + increment) % n }
		for slow, fast := next(2), next(next(2)); slow != fast; slow, fast = next(slow), next(next(fast)) {
			if factor := GCD(Int(int64(slow)-int64(fast)), Int(int64(n))); factor.n > 1 {
				return uint64(factor.n)
			}
		}
	}
}

// mulMod needs a and b below n.
func mulMod(a, b, n uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	_, r := bits.Div64(hi, lo, n)
	return r
}
