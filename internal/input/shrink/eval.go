package shrink

import (
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// An env holds the steps that names stand for at one point of a walk. It
// evaluates only what repair needs, and otherwise says that it does not know.
type env struct {
	latest  []*match.Step           // by Var.ID
	columns []map[int64]*match.Step // by Var.ID, for arrays of one dimension that are looked up
	indices []int64                 // by Index.ID
	bound   []bool                  // by Index.ID
	terms   [][]*match.Step         // by Aggregate.ID
	// trigger stands for the value read last, whatever its subscripts.
	trigger *program.Expr
}

func newEnv(p *program.Program) env {
	return env{
		latest: make([]*match.Step, len(p.Vars)), columns: make([]map[int64]*match.Step, len(p.Vars)),
		indices: make([]int64, len(p.Indices)), bound: make([]bool, len(p.Indices)),
		terms: make([][]*match.Step, len(p.Aggregates)),
	}
}

func (v *env) setIndex(index *program.Index, value int64) {
	v.indices[index.ID], v.bound[index.ID] = value, true
}

// step returns the step that a reference means, or nil.
func (v *env) step(ref *program.Expr) *match.Step {
	if ref.Var.Dims == 0 || ref.Current || v.trigger != nil && ref.Equal(v.trigger) {
		return v.latest[ref.Var.ID]
	}
	if sub, ok := v.whole(ref.Args[0]); ok && ref.Var.Dims == 1 {
		return v.columns[ref.Var.ID][sub]
	}
	return nil
}

func (v *env) whole(e *program.Expr) (int64, bool) {
	value, ok := v.number(e)
	if !ok {
		return 0, false
	}
	return value.Int64()
}

func (v *env) number(e *program.Expr) (value num.Num, known bool) {
	switch e.Op {
	case program.OpNumber:
		return e.Num, true
	case program.OpIndex:
		return num.Int(v.indices[e.Index.ID]), v.bound[e.Index.ID]
	case program.OpLen:
		return v.number(e.Args[0]) // the Num of a string's step is its length
	case program.OpRef:
		if meaning := e.Var.Definition(); meaning != nil {
			return v.number(meaning)
		}
		if step := v.step(e); step != nil {
			return step.Num, true
		}
		return value, false
	case program.OpAggregate:
		for _, step := range v.terms[e.Aggregate.ID] {
			value = value.Add(step.Num)
		}
		return value, isPlainSum(e.Aggregate)
	}
	f := e.Function()
	if f == nil || f.Takes != builtin.Number {
		return value, false
	}
	var room [2]num.Num
	args := room[:0]
	for _, arg := range e.Args {
		if value, known = v.number(arg); !known {
			return value, false
		}
		args = append(args, value)
	}
	value, err := f.Apply(args)
	return value, err == nil
}

// truth evaluates a condition that is one comparison, or is built of them.
func (v *env) truth(e *program.Expr) (holds, known bool) {
	switch e.Op {
	case program.OpNot:
		holds, known = v.truth(e.Args[0])
		return !holds, known
	case program.OpAnd, program.OpOr:
		for _, arg := range e.Args {
			if holds, known = v.truth(arg); !known || holds == (e.Op == program.OpOr) {
				break
			}
		}
		return holds, known
	case program.OpLt, program.OpLe, program.OpEq, program.OpNe:
		order, known := v.compare(e.Args[0], e.Args[1])
		return e.Op.Orders()[order+1], known
	}
	return false, false
}

func (v *env) compare(a, b *program.Expr) (order int, known bool) {
	if a.Kind == program.Textual {
		x, xKnown := v.text(a)
		y, yKnown := v.text(b)
		return strings.Compare(x, y), xKnown && yKnown
	}
	x, xKnown := v.number(a)
	y, yKnown := v.number(b)
	return x.Cmp(y), xKnown && yKnown
}

func (v *env) text(e *program.Expr) (string, bool) {
	if variable(e) != nil && v.step(e) != nil {
		return v.step(e).Text, true
	}
	return e.Text, e.Op == program.OpString
}
