package builtin

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

func TestEntriesAreWellFormed(t *testing.T) {
	for _, b := range All() {
		if Named(b.Name) != b || !strings.Contains(b.Example, b.Name+"(") {
			t.Errorf("%v is not found by its name, or its example does not call it", b)
		}
		if b.Is(Notation) {
			continue
		}
		if b.Arity == 0 || !slices.Contains([]Type{Number, String, Value, Condition}, b.Takes) ||
			!slices.Contains([]Type{Number, Integer, Fraction, Condition}, b.Gives) {
			t.Errorf("%v lacks an arity, a type of argument or a type of result", b)
		}
		isFunction := b.Is(Function)
		want := [...]bool{
			isFunction && b.Takes == Number && b.Arity == 1,
			isFunction && b.Takes == Number && (b.Arity == 2 || b.Arity == Many) || b.Is(Aggregate),
			isFunction && b.Takes == String && b.Arity == 1,
		}
		got := [...]bool{b.OfNumber != nil, b.OfNumbers != nil, b.OfString != nil}
		if got != want || !b.Is(Predicate|Table) && !slices.Contains(got[:], true) {
			t.Errorf("%v: which of OfNumber, OfNumbers and OfString it has is %v, want %v", b, got, want)
		}
		if b.Has(OverEdges) && (b.Arity != 2 || !b.Has(TakesRange)) {
			t.Errorf("%v is over edges, so it takes a range and two ends", b)
		}
	}
}

func TestEvaluation(t *testing.T) {
	for _, c := range []struct {
		f          *Builtin
		args, want string
	}{
		{Min, "3 -0.5 2", "-0.5"}, {Max, "3 -0.5 1e30", "1e30"}, {GCD, "-12 18 0", "6"}, {GCD, "2 0.5", ""},
		{Abs, "-2.5", "2.5"}, {Floor, "-2.5", "-3"}, {Ceil, "-2.5", "-2"}, {Negate, "2", "-2"},
		{Prime, "97", "1"}, {Prime, "91", "0"}, {Prime, "2.5", "0"},
		{Add, "0.1 0.2", "0.3"}, {Subtract, "1 3", "-2"}, {Multiply, "1e10 1e10", "1e20"},
		{Divide, "1 4", "0.25"}, {Divide, "1 0", ""}, {Remainder, "-7 3", "2"}, {Remainder, "1 0", ""},
		{Power, "2 -2", "0.25"}, {Power, "2 0.5", ""},
	} {
		var args []num.Num
		for text := range strings.FieldsSeq(c.args) {
			v, _ := num.Parse(text)
			args = append(args, v)
		}
		got, err := c.f.Apply(args)
		if c.want == "" {
			if !errors.Is(err, num.ErrUndefined) || !c.f.Has(Partial) {
				t.Errorf("%v of %s: got %v, %v; want it undefined, and marked as partial", c.f, c.args, got, err)
			}
		} else if want, _ := num.Parse(c.want); err != nil || !got.Equal(want) {
			t.Errorf("%v of %s: got %v, %v; want %s", c.f, c.args, got, err, c.want)
		}
	}
}
