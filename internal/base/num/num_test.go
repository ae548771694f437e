package num

import (
	"errors"
	"math"
	"math/big"
	"testing"
)

func TestAgreesWithBigRat(t *testing.T) {
	var values []Num
	for _, n := range []int64{0, 1, -1, 2, -3, 10, 1 << 32, -1 << 32, math.MaxInt64, math.MinInt64} {
		for _, d := range []int64{1, 2, 10, math.MaxInt64} {
			values = append(values, Frac(n, d))
		}
	}
	values = append(values, Pow10(30), Pow10(30).Neg().Quo(Int(7)))
	for _, x := range values {
		n, d, ok := x.LowestTerms()
		if r := x.Rat(); ok != r.Num().IsInt64() || ok && (n != r.Num().Int64() || d != r.Denom().Int64()) {
			t.Fatalf("%v has the lowest terms %d/%d, %v", x, n, d, ok)
		}
		for _, y := range values {
			same := func(op string, got Num, want *big.Rat) {
				t.Helper()
				_, small := got.Int64()
				if got.Rat().Cmp(want) != 0 || small != (want.IsInt() && want.Num().IsInt64()) {
					t.Fatalf("%v %s %v = %#v, want %v", x, op, y, got, want)
				}
			}
			same("+", x.Add(y), new(big.Rat).Add(x.Rat(), y.Rat()))
			same("-", x.Sub(y), new(big.Rat).Sub(x.Rat(), y.Rat()))
			same("*", x.Mul(y), new(big.Rat).Mul(x.Rat(), y.Rat()))
			if got, want := x.Cmp(y), x.Rat().Cmp(y.Rat()); got != want || x.Less(y) != (want < 0) {
				t.Fatalf("%v cmp %v = %d, want %d", x, y, got, want)
			}
			if y.Sign() != 0 {
				quotient := new(big.Rat).Quo(x.Rat(), y.Rat())
				same("/", x.Quo(y), quotient)
				floor := new(big.Rat).SetInt(new(big.Int).Div(quotient.Num(), quotient.Denom()))
				same("%", x.Mod(y), floor.Sub(x.Rat(), floor.Mul(floor, y.Rat())))
			}
		}
	}
}

func TestParseAndPrint(t *testing.T) {
	for text, want := range map[string]string{"010": "10", "200_000": "200000", "1e20": "100000000000000000000", "2.50e-2": "0.025", "-0.5": "-0.5"} {
		if got, err := Parse(text); err != nil || got.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", text, got, err, want)
		}
	}
	if _, err := Parse("1e10000000000"); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a huge exponent: got %v", err)
	}
}

func TestIsPrime(t *testing.T) {
	for _, start := range []int64{-2, 3_215_031_700, 3825123056546413000, math.MaxInt64 - 2000} {
		for n := start; n < start+2000; n++ {
			if got, want := Int(n).IsPrime(), big.NewInt(n).ProbablyPrime(4); got != want {
				t.Fatalf("IsPrime(%d) = %v", n, got)
			}
		}
	}
}
