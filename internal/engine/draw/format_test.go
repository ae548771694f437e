package draw

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestFormatterAgreesWithFmt(t *testing.T) {
	values := []int64{math.MinInt64, math.MaxInt64}
	for power := int64(1); power <= 1e18; power *= 10 {
		values = append(values, power-1, power, power+1, 1-power, -power, power/7*9)
		if power == 1e18 {
			break
		}
	}
	for v := int64(0); v < 1e8; v += 9973 {
		values = append(values, v, v/1e4*1e4+9999)
	}
	other := slices.Clone(values)
	slices.Reverse(other)
	format, _ := newRowFormat([]string{"(", ", ", ")\n"})
	var out output
	format.print(&out, [][]int64{values, other}, 1, len(values), make([]int64, 2*len(values)))
	var want strings.Builder
	for i := 1; i < len(values); i++ {
		fmt.Fprintf(&want, "(%d, %d)\n", values[i], other[i])
	}
	if got := string(out.bytes()); got != want.String() {
		t.Errorf("got\n%.900s\nwant\n%.900s", got, want.String())
	}
}
