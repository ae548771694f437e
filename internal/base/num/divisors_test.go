package num

import (
	"slices"
	"testing"
)

func TestDivisors(t *testing.T) {
	for _, first := range []int64{1, 4400, 300_700} {
		for n := first; n < first+200; n++ {
			var want []Num
			for d := int64(1); d <= n; d++ {
				if n%d == 0 {
					want = append(want, Int(d))
				}
			}
			if got := Divisors(n); !slices.Equal(got, want) {
				t.Fatalf("%d has the divisors %v, not %v", n, want, got)
			}
		}
	}
	for n, want := range map[int64]int{1 << 62: 63, 1_000_000_007 * 1_000_000_007: 3, 998_244_353 * 1_000_000_009: 4, 897612484786617600: 103680, 1<<63 - 1: 96} {
		if got := len(Divisors(n)); got != want {
			t.Errorf("%d has %d divisors, not %d", n, want, got)
		}
	}
}

func TestSqrt(t *testing.T) {
	for _, root := range []Num{Int(1), Int(2), Int(94906267), Int(3037000499), Int(3037000500), Pow10(30)} {
		square := root.Mul(root)
		if got, below := square.Sqrt(), square.Sub(Int(1)).Sqrt(); !got.Equal(root) || !below.Equal(root.Sub(Int(1))) {
			t.Errorf("the root of %v is %v, and that of one less %v", square, got, below)
		}
	}
}
