package register

import (
	"math"
	"testing"
)

func TestRowsAreSureOnlyIfNoneCanFail(t *testing.T) {
	const one, high, top, l, low, r = Zero + 1, Zero + 2, Zero + 3, Zero + 4, Zero + 5, Zero + 6
	isSure := func(highest, topmost int64, more ...Step) bool {
		m := &Machine{Registers: []int64{one: 1, high: highest, top: topmost, r: 0}, Sources: []Source{{Uniform: true}}}
		return m.isSure(&Rows{Steps: append([]Step{
			{Instruction: Instruction{Op: Draw, A: l, B: one, C: high, D: one}},
			{Instruction: Instruction{Op: Add, A: low, B: l, C: l}},
			{Instruction: Instruction{Op: Draw, A: r, B: low, C: top, D: one}},
		}, more...)})
	}
	check := Instruction{Op: RequireWithin, A: r, B: low, C: top}
	for name, c := range map[string]struct{ got, want bool }{
		"room for each":     {isSure(5, 10), true},
		"an implied check":  {isSure(5, 10, Step{Instruction: check, Implied: true}), true},
		"another check":     {isSure(5, 10, Step{Instruction: check}), false},
		"limits that cross": {isSure(5, 9), false},
		"an overflow":       {isSure(math.MaxInt64/2+1, math.MaxInt64-1), false},
	} {
		if c.got != c.want {
			t.Errorf("%s: sure = %v", name, c.got)
		}
	}
}
