package draw

import (
	"math/big"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

func TestANarrowDomainDrawsAsAnyOther(t *testing.T) {
	ends := []int64{1 - farthestNarrow, -1e9, -1000, -15, -11, -10, -3, -1, 0, 1, 2, 9, 10, 11, 15, 1000, 1e9, farthestNarrow - 1}
	for i, lo := range ends {
		for _, hi := range ends[i:] {
			for _, unit := range []int64{1, 100} {
				d := span(bounds.Interval{Lo: num.Int(lo), Hi: num.Int(hi)})
				d.unit = num.Int(unit)
				compareNarrow(t, &d)
				d.symbols = true
				compareNarrow(t, &d)
			}
		}
	}
}

func compareNarrow(t *testing.T, d *domain) {
	n, ok := d.narrow()
	if !ok {
		t.Fatalf("%+v is not narrow", d)
	}
	for mode := range modes {
		for _, isSize := range []bool{false, true} {
			quick, exact := seeded(1, 0), seeded(1, 0)
			for range 20 {
				got := (&byMode{mode, isSize}).value(&quick, n)
				if want := d.at(exact.rankIn(d, exact.window(d, mode, isSize))); num.Int(got) != want || quick != exact {
					t.Fatalf("%+v, %v: got %d, want %v", n, mode, got, want)
				}
			}
		}
	}
}

func TestNumeralsAreEvenOverTheirRange(t *testing.T) {
	power := num.Pow10
	for _, x := range []bounds.Interval{
		{Lo: power(37).Neg(), Hi: power(37)}, {Lo: one, Hi: power(19)}, {Lo: power(40).Neg(), Hi: power(39).Neg()},
		{Lo: power(35).Neg(), Hi: power(36).Mul(num.Int(3))},
	} {
		const draws, parts = 20_000, 10
		d, r := span(x), seeded(1, 0)
		n, counts := numeralsOf(&d), [parts]int{}
		for range draws {
			text := string(n.append(&r, nil))
			v, ok := new(big.Int).SetString(text, 10)
			if !ok || v.String() != text || !x.Has(num.FromBig(v)) {
				t.Fatalf("%q is not in %v", text, x)
			}
			counts[num.FromBig(v).Sub(x.Lo).Mul(num.Int(parts)).Quo(d.last.Add(one)).Clamp64()]++
		}
		for _, count := range counts {
			if count < draws/parts*9/10 || count > draws/parts*11/10 {
				t.Errorf("tenths of %v came %v times", x, counts)
			}
		}
	}
}
