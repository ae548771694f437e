package coverage

import (
	"strconv"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// Inequality is an atom that compares two numbers by order. Its methods build
// constraints about its boundary.
type Inequality struct {
	Strict bool
	Whole  bool // both sides are integers

	subject, limit syntax.Expr
	upper          bool // limit is above subject
	cond           syntax.Expr
}

// InequalityOf returns atom as an inequality, if it is one.
func InequalityOf(atom *program.Atom) (q Inequality, ok bool) {
	test := atom.Test
	if test.Op != program.OpLe && test.Op != program.OpLt || !test.Args[0].Kind.IsNumber() {
		return q, false
	}
	x := atom.Syntax
	if guarded, ok := x.(*syntax.Guarded); ok {
		x, q.cond = guarded.X, guarded.Cond
	}
	chain, ok := x.(*syntax.Chain)
	if !ok || len(chain.Ops) != 1 {
		return q, false
	}
	q.Strict, q.Whole = test.Op == program.OpLt, test.Args[0].Kind.Or(test.Args[1].Kind) == program.Whole
	q.subject, q.limit, q.upper = chain.Operands[0], chain.Operands[1], true
	if chain.Ops[0] == syntax.Gt || chain.Ops[0] == syntax.Ge {
		q.subject, q.limit = q.limit, q.subject
	}
	if test.Args[0].Op == program.OpNumber {
		q.subject, q.limit, q.upper = q.limit, q.subject, false
	}
	// Of the entries of a table, it is enough that one reaches the limit.
	side, extreme := 0, builtin.Max
	if !q.upper {
		side, extreme = 1, builtin.Min
	}
	if program.IsLookup(test.Args[side]) && !atom.Cond.Has(isIndex) && !test.Args[1-side].Has(isIndex) {
		q.subject = &syntax.Call{Name: extreme.Name, Args: []syntax.Expr{q.subject}}
	}
	return q, true
}

func isIndex(e *program.Expr) bool { return e.Op == program.OpIndex }

// Exceeded says that the subject is that far past the last value allowed; at 0, that it is tight.
func (q Inequality) Exceeded(by int) syntax.Expr { return q.compare(syntax.Eq, by) }

// Relaxed is the inequality with room for the subject to go that much further.
func (q Inequality) Relaxed(by int) syntax.Expr {
	if q.upper {
		return q.compare(syntax.Le, by)
	}
	return q.compare(syntax.Ge, by)
}

func (q Inequality) compare(op syntax.Op, by int) syntax.Expr {
	if q.Strict {
		by--
	}
	limit := q.limit
	if by != 0 {
		shift := syntax.Sub
		if q.upper == (by > 0) {
			shift = syntax.Add
		}
		limit = &syntax.Binary{Op: shift, X: limit, Y: &syntax.Number{Text: strconv.Itoa(max(by, -by))}}
	}
	x := comparison(q.subject, op, limit)
	if q.cond != nil {
		return &syntax.Guarded{X: x, Cond: q.cond}
	}
	return x
}

func comparison(left syntax.Expr, op syntax.Op, right syntax.Expr) syntax.Expr {
	return &syntax.Chain{Operands: []syntax.Expr{left, right}, Ops: []syntax.Op{op}}
}

// anyElement returns n, a_i or a_{i,j}.
func anyElement(v *program.Var) syntax.Expr {
	ref := &syntax.Ref{Name: v.Name}
	for d := range v.Dims {
		ref.Subs = append(ref.Subs, &syntax.Ref{Name: string(rune('i' + d))})
	}
	return ref
}
