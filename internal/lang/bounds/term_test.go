package bounds

import (
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

func TestAFunctionWithNoRuleIsKnownOnceItsArgumentsAre(t *testing.T) {
	divides := &builtin.Builtin{Gives: builtin.Condition, OfNumbers: func(x, y num.Num) (num.Num, error) {
		if y.Mod(x).Sign() == 0 {
			return one, nil
		}
		return num.Num{}, nil
	}}
	between := func(low, high int64) Interval { return Interval{num.Int(low), num.Int(high)} }
	for _, c := range []struct {
		f    *builtin.Builtin
		args []Interval
		want Interval
	}{
		{builtin.Negate, []Interval{between(3, 3)}, between(-3, -3)},
		{builtin.Negate, []Interval{between(3, 4)}, everything},
		{builtin.Subtract, []Interval{between(9, 9), between(2, 2), between(3, 3)}, between(4, 4)},
		{builtin.Divide, []Interval{between(1, 1), between(0, 0)}, everything},
		{divides, []Interval{between(3, 3), between(12, 12)}, always},
		{divides, []Interval{between(5, 5), between(12, 12)}, never},
		{divides, []Interval{between(3, 5), between(12, 12)}, perhaps},
	} {
		var leaves []*node
		for q := range c.args {
			leaves = append(leaves, leaf(Quantity(q)))
		}
		var term Term
		term.flatten(call(c.f, true, leaves))
		box := Box{ranges: c.args, values: make([]value, len(term.nodes))}
		if got, exists := box.Eval(&term); !exists || got != c.want {
			t.Errorf("%v of %v: got %v, want %v", c.f, c.args, got, c.want)
		}
	}
}
