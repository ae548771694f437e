package program

import (
	"slices"
	"testing"
)

func TestDifferenceKeepsItsValueInFewParts(t *testing.T) {
	forWorlds(func(w *world) {
		a, b := w.expr(4), w.expr(4)
		d, want := Difference(a, b), w.value(a).Sub(w.value(b))
		sum := d.Constant
		for k, m := range d.Parts {
			sum = sum.Add(m.Factor.Mul(w.value(m.X)))
			repeated := slices.ContainsFunc(d.Parts[:k], func(other Multiple) bool { return other.X.Equal(m.X) })
			if repeated || m.Factor.Sign() == 0 || slices.Contains([]Op{OpNumber, OpNeg, OpAdd, OpSub}, m.X.Op) {
				t.Fatalf("(%v) - (%v) has the part %v times %v", a, b, m.Factor, m.X)
			}
		}
		if e := d.Expr(); !sum.Equal(want) || !w.value(e).Equal(want) {
			t.Fatalf("(%v) - (%v) is %v, but its parts give %v, and %v gives %v", a, b, want, sum, e, w.value(e))
		}
	})
}

func TestSameSeesThroughSumsOnly(t *testing.T) {
	forWorlds(func(w *world) {
		a, b := w.expr(3), w.expr(3)
		twice := Apply(OpMul, Int(2), Apply(OpSub, a, b))
		spread := Apply(OpAdd, Apply(OpSub, Apply(OpNeg, b), Apply(OpSub, b, a)), a)
		if !Same(twice, spread) || !Same(a, LinearOf(a).Expr()) || Same(a, Apply(OpAdd, a, Int(1))) {
			t.Fatalf("with %v and %v", a, b)
		}
		if Same(a, b) && !w.value(a).Equal(w.value(b)) {
			t.Fatalf("%v and %v differ in value", a, b)
		}
	})
}

func TestSolveFindsTheZero(t *testing.T) {
	solved := 0
	forWorlds(func(w *world) {
		a, b, x := w.expr(3), w.expr(2), IndexRef(w.index())
		value, ok := Difference(a, b).Solve(x)
		if !ok {
			return
		}
		solved++
		if w.values[x.Index] = w.value(value); value.Has(x.Equal) || !w.value(a).Equal(w.value(b)) {
			t.Fatalf("%v = %v does not solve %v = %v", x, value, a, b)
		}
	})
	if solved < 200 {
		t.Errorf("only %d equations were solved", solved)
	}
}
