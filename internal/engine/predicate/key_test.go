package predicate

import (
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

func TestANumberIsCutFromAKeyAsItWasAppended(t *testing.T) {
	values := []num.Num{num.Frac(1, 3), num.Int(1 << 62).Mul(num.Int(8))}
	for bit := range 64 {
		for _, v := range []int64{1<<bit - 1, 1 << bit, -1 << bit, -1<<bit - 1} {
			values = append(values, num.Int(v))
		}
	}
	for _, v := range values {
		if got, rest := CutNumber(append(AppendNumber(nil, v), "rest"...)); !got.Equal(v) || string(rest) != "rest" {
			t.Errorf("%v came back as %v and %q", v, got, rest)
		}
	}
}
