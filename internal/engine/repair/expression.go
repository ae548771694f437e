package repair

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

var absent, missing = &term{value: value{status: machine.Absent}}, &term{value: value{status: machine.Missing}}

func integer(v int64) *term { return &term{value: value{n: num.Int(v)}} }

// term returns e as it stands at this point of the input.
func (r *reader) term(e *program.Expr) *term {
	switch e.Op {
	case program.OpNumber, program.OpString:
		if r.constants[e] == nil {
			r.constants[e] = &term{value: value{n: e.Num, text: e.Text}}
		}
		return r.constants[e]
	case program.OpIndex:
		return integer(r.indices[e.Index.ID])
	case program.OpRef:
		return r.reference(e)
	case program.OpAggregate:
		return r.total(e.Aggregate)
	case program.OpFirst, program.OpLast, program.OpPresent:
		return r.extent(e)
	case program.OpLen:
		if w := r.wordOf(e.Args[0]); w != nil {
			return integer(int64(len(w.text)))
		}
	case program.OpChar:
		if w, at := r.wordOf(e.Args[0]), r.term(e.Args[1]); w != nil && !at.canChange() && at.status == machine.OK {
			if k, ok := at.n.Int64(); ok && k >= 1 && k <= int64(len(w.text)) {
				return r.letter(w, int(k-1))
			}
			return &term{value: (&reference{strict: e.Strict}).outside(0)}
		}
	}
	return r.operation(e, r.termsOf(e.Args))
}

func (r *reader) termsOf(exprs []*program.Expr) []*term {
	terms := make([]*term, len(exprs))
	for k, e := range exprs {
		terms[k] = r.term(e)
	}
	return terms
}

func (r *reader) integers(exprs []*program.Expr) []int64 {
	values := make([]int64, len(exprs))
	for k, e := range exprs {
		values[k] = r.term(e).n.Clamp64()
	}
	return values
}

func (r *reader) operation(e *program.Expr, args []*term) *term {
	compare := func(op program.Op, i, j int) *term {
		if e.Args[i].Kind == program.Textual {
			return r.newTerm(term{kind: textOrder, op: op, args: []*term{args[i], args[j]}})
		}
		return r.compare(op, args[i], args[j])
	}
	var parts []*term
	switch op := e.Op; {
	case op == program.OpLen:
		return r.newTerm(term{kind: length, args: args})
	case op == program.OpChar:
		return r.newTerm(term{kind: character, args: args, array: &reference{strict: e.Strict}})
	case op == program.OpNot:
		return r.newTerm(term{kind: negation, args: args})
	case op == program.OpAnd, op == program.OpOr:
		return r.junction(op, args)
	case op.IsComparison():
		return compare(op, 0, 1)
	case op == program.OpIn:
		for k := 1; k < len(args); k++ {
			parts = append(parts, compare(program.OpEq, 0, k))
		}
		return r.junction(program.OpOr, parts)
	case op == program.OpTupleEq:
		for k := range len(args) / 2 {
			parts = append(parts, compare(program.OpEq, k, k+len(args)/2))
		}
		return r.junction(program.OpAnd, parts)
	case e.Function() != nil:
		return r.newTerm(term{kind: call, function: e.Function(), args: args})
	}
	return absent
}

func (s *sheet) compare(op program.Op, x, y *term) *term {
	return s.newTerm(term{kind: comparison, op: op, args: []*term{x, y}})
}

// junction is a constant if a constant operand settles it.
func (s *sheet) junction(op program.Op, args []*term) *term {
	t := s.newTerm(term{kind: junction, op: op, args: args})
	for _, arg := range args {
		if !arg.canChange() && (arg.status == machine.Missing || arg.status|t.status == machine.OK && arg.isTrue() == (op == program.OpOr)) {
			t.kind, t.args = constant, nil
		}
	}
	return t
}

func (s *sheet) orElse(t, otherwise *term) *term {
	if t.status == machine.OK && (t.kind == constant || t.kind == comparison && !slices.ContainsFunc(t.args, (*term).isFormula)) {
		return t
	}
	return s.newTerm(term{kind: orElse, args: []*term{t, otherwise}})
}

func (t *term) isFormula() bool { return t.kind != constant && t.kind != input }
