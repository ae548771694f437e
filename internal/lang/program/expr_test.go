package program

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

// A world is a few indices with random values, and makes random expressions over them.
type world struct {
	*rand.Rand
	indices []*Index
	values  map[*Index]num.Num
}

func forWorlds(property func(w *world)) {
	for seed := range uint64(2000) {
		w := &world{Rand: rand.New(rand.NewPCG(seed, 0)), values: map[*Index]num.Num{}}
		for _, name := range []string{"i", "j", "k"} {
			index := &Index{Name: name}
			w.indices, w.values[index] = append(w.indices, index), num.Int(w.Int64N(41)-20)
		}
		property(w)
	}
}

func (w *world) index() *Index { return w.indices[w.IntN(len(w.indices))] }

// expr makes an expression that is never undefined.
func (w *world) expr(depth int) *Expr {
	if depth == 0 || w.IntN(6) == 0 {
		if w.IntN(3) == 0 {
			return Number(num.Frac(w.Int64N(9)-4, 1+w.Int64N(2)))
		}
		return IndexRef(w.index())
	}
	x := w.expr(depth - 1)
	switch w.IntN(10) {
	case 0:
		return Apply(OpNeg, x)
	case 1:
		return Apply([]Op{OpDiv, OpMod}[w.IntN(2)], x, Int(1+w.Int64N(3)))
	case 2:
		return CallOf([]*builtin.Builtin{builtin.Abs, builtin.Floor}[w.IntN(2)], x)
	case 3:
		return CallOf([]*builtin.Builtin{builtin.Min, builtin.Max}[w.IntN(2)], x, w.expr(depth-1))
	case 4:
		return Apply(OpPow, x, Int(w.Int64N(3)))
	}
	return Apply([]Op{OpAdd, OpSub, OpMul}[w.IntN(3)], x, w.expr(depth-1))
}

func (w *world) value(e *Expr) num.Num {
	switch e.Op {
	case OpNumber:
		return e.Num
	case OpIndex:
		return w.values[e.Index]
	}
	var args []num.Num
	for _, arg := range e.Args {
		args = append(args, w.value(arg))
	}
	v, err := e.Function().Apply(args)
	if err != nil {
		panic(err)
	}
	return v
}

func clone(e *Expr) *Expr { return e.Rewrite(func(part *Expr) *Expr { return part }) }

func TestAWholeExpressionIsAnInteger(t *testing.T) {
	forWorlds(func(w *world) {
		if e := w.expr(4); !e.Kind.IsNumber() || e.Kind == Whole && !w.value(e).IsInt() {
			t.Fatalf("%v is of kind %d, and its value is %v", e, e.Kind, w.value(e))
		}
	})
}

func TestEqualMeansWrittenAlike(t *testing.T) {
	// The text of a fraction or a negative number is also that of an operation, so this spells out each node.
	spelled := func(e *Expr) (text string) {
		e.Walk(func(part *Expr) { text += fmt.Sprintln(part.Op, part.Num, part.Index, part.Builtin) })
		return text
	}
	equal := 0
	forWorlds(func(w *world) {
		a := w.expr(3)
		if c := clone(a); c == a || !a.Equal(c) || a.Equal(nil) {
			t.Fatalf("%v is not equal to its copy alone", a)
		}
		others := []*Expr{w.expr(1), a.Substitute(map[*Index]*Expr{w.index(): IndexRef(w.index())})}
		others = append(others, a.Rewrite(func(part *Expr) *Expr {
			if part.Builtin == builtin.Min {
				part.Builtin = builtin.Max
			}
			return part
		}))
		for _, b := range others {
			if want := spelled(a) == spelled(b); a.Equal(b) != want || b.Equal(a) != want {
				t.Fatalf("%v and %v: Equal is not %v", a, b, want)
			} else if want {
				equal++
			}
		}
	})
	if equal < 1000 || equal > 5000 {
		t.Errorf("%d of 6000 pairs are equal, which tests one answer too seldom", equal)
	}
}

func TestEqualIgnoresHowAnElementIsReached(t *testing.T) {
	v := &Var{Name: "a", Dims: 1}
	plain := &Expr{Op: OpRef, Var: v, Args: []*Expr{Int(1)}}
	marked := &Expr{Op: OpRef, Var: v, Args: []*Expr{Int(1)}, Strict: 1, Current: true}
	namesake := &Expr{Op: OpRef, Var: &Var{Name: "a", Dims: 1}, Args: []*Expr{Int(1)}}
	if !plain.Equal(marked) || plain.Equal(namesake) {
		t.Errorf("marked: %v; another variable of that name: %v", plain.Equal(marked), plain.Equal(namesake))
	}
}

func TestSubstituteReplacesAllIndicesAtOnce(t *testing.T) {
	forWorlds(func(w *world) {
		e, replacements := w.expr(3), map[*Index]*Expr{w.index(): w.expr(2), w.index(): w.expr(2)}
		before, replaced := clone(e), e.Substitute(replacements)
		got, values := w.value(replaced), maps.Clone(w.values)
		for index, replacement := range replacements {
			values[index] = w.value(replacement)
		}
		if w.values = values; !got.Equal(w.value(e)) || !e.Equal(before) {
			t.Fatalf("%v became %v, which is %v; want %v, and the original unchanged", before, replaced, got, w.value(e))
		}
	})
}

func TestSubstituteReachesTheCountsOfAPattern(t *testing.T) {
	i := &Index{Name: "i"}
	pattern := &Pattern{Classes: []*Class{{Text: "[a]", Min: IndexRef(i)}}}
	e := &Expr{Op: OpMatches, Args: []*Expr{{Op: OpString, Text: "a"}}, Pattern: pattern}
	replaced := e.Substitute(map[*Index]*Expr{i: Int(3)})
	if got, want := replaced.String()+"; "+e.String(), `"a" in [a]{3,}; "a" in [a]{i,}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
