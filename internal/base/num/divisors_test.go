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
