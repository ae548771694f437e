package machine

import (
	"bytes"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Bool compiles a condition. Its value means something only if the status is OK.
func (c *Code) Bool(e *program.Expr) func(*State) (bool, Status) {
	switch e.Op {
	case program.OpLt, program.OpLe, program.OpEq, program.OpNe:
		return c.comparison(e.Op, e.Args[0], e.Args[1])
	case program.OpTupleEq:
		half := len(e.Args) / 2
		return c.equalities(e.Args[:half], func(i int) *program.Expr { return e.Args[half+i] }, false)
	case program.OpIn:
		return c.equalities(e.Args[1:], func(int) *program.Expr { return e.Args[0] }, true)
	case program.OpNot:
		x := c.Bool(e.Args[0])
		return func(s *State) (bool, Status) {
			holds, status := x(s)
			return !holds, status
		}
	case program.OpAnd, program.OpOr:
		return c.junction(e)
	case program.OpMatches:
		return c.matches(e)
	case program.OpMember:
		return c.member(e)
	case program.OpScript:
		return c.script(e.Script)
	case program.OpPresent:
		return c.present(e)
	case program.OpAggregate:
		id := c.aggregateBase + e.Aggregate.ID
		return func(s *State) (bool, Status) {
			sl := &s.slots[id]
			return sl.status == OK && sl.store.(*predicateStore).Holds(), sl.status
		}
	}
	x := c.Number(e)
	return func(s *State) (bool, Status) {
		v, status := x(s)
		return v.Sign() != 0, status
	}
}

// isComparison reports whether e compares two numbers.
func isComparison(e *program.Expr) bool {
	return e.Op.IsComparison() && e.Args[0].Kind.IsNumber()
}

func (c *Code) comparison(op program.Op, left, right *program.Expr) func(*State) (bool, Status) {
	holds := op.Orders()
	if left.Kind == program.Textual {
		x, y := c.Text(left), c.Text(right)
		return func(s *State) (bool, Status) {
			a, aStatus := x(s)
			b, bStatus := y(s)
			if len(a) == 1 && len(b) == 1 {
				return holds[order(int64(a[0]), int64(b[0]))], aStatus.and(bStatus)
			}
			return holds[bytes.Compare(a, b)+1], aStatus.and(bStatus)
		}
	}
	x, y := c.exact(left), c.exact(right)
	exact := func(s *State) (bool, Status) {
		a, aStatus := x(s)
		b, bStatus := y(s)
		return holds[a.Cmp(b)+1], aStatus.and(bStatus)
	}
	if a, b := c.operand(left), c.operand(right); a.simple && b.simple {
		return func(s *State) (bool, Status) {
			u, uOK := a.get(s)
			v, vOK := b.get(s)
			if uOK && vOK {
				return holds[order(u, v)], OK
			}
			return exact(s)
		}
	}
	if left.Kind != program.Whole || right.Kind != program.Whole {
		return exact
	}
	smallX, smallY := c.small(left), c.small(right)
	return func(s *State) (bool, Status) {
		a, aOK := smallX(s)
		b, bOK := smallY(s)
		if aOK && bOK {
			return holds[order(a, b)], OK
		}
		return exact(s)
	}
}

// order indexes the result of Op.Orders, without a branch.
func order(a, b int64) int {
	var atLeast, above int
	if a >= b {
		atLeast = 1
	}
	if a > b {
		above = 1
	}
	return atLeast + above
}

// equalities compiles "any" or "all" of each part being equal to its other.
func (c *Code) equalities(parts []*program.Expr, other func(int) *program.Expr, anyOne bool) func(*State) (bool, Status) {
	var tests []func(*State) (bool, Status)
	for i, part := range parts {
		tests = append(tests, c.comparison(program.OpEq, other(i), part))
	}
	return func(s *State) (bool, Status) {
		result, status := !anyOne, OK
		for _, test := range tests {
			equal, partStatus := test(s)
			if status = status.and(partStatus); equal == anyOne {
				result = anyOne
			}
		}
		return result, status
	}
}

func (c *Code) junction(e *program.Expr) func(*State) (bool, Status) {
	parts, missing, decisive := compileAll(e.Args, c.Bool), compileAll(e.Args, c.missing), e.Op == program.OpOr
	return func(s *State) (bool, Status) {
		result := Absent
		for i, part := range parts {
			holds, status := part(s)
			if status == Absent {
				continue
			}
			if result = status; status == OK && holds != decisive {
				continue
			}
			for _, isMissing := range missing[i+1:] {
				if isMissing(s) {
					return false, Missing
				}
			}
			return decisive, status
		}
		return !decisive, result
	}
}

// missing compiles the question whether e names an element that does not exist.
// It evaluates only the elements, so the rest of e cannot raise a fault.
func (c *Code) missing(e *program.Expr) func(*State) bool {
	var elements []func(*State) Status
	var visit func(*program.Expr)
	visit = func(part *program.Expr) {
		switch _, direct := c.slotOf(part); {
		case direct, part.Op == program.OpPresent:
		case part.Var != nil, part.Op == program.OpChar:
			elements = append(elements, c.status(part))
		default:
			for _, arg := range part.Args {
				visit(arg)
			}
		}
	}
	visit(e)
	return func(s *State) bool {
		for _, element := range elements {
			if element(s) == Missing {
				return true
			}
		}
		return false
	}
}

// status compiles e for its outcome alone.
func (c *Code) status(e *program.Expr) func(*State) Status {
	switch e.Kind {
	case program.Textual:
		return statusOf(c.Text(e))
	case program.Boolean:
		return statusOf(c.Bool(e))
	}
	return statusOf(c.exact(e))
}

func statusOf[T any](evaluate func(*State) (T, Status)) func(*State) Status {
	return func(s *State) Status {
		_, status := evaluate(s)
		return status
	}
}

func (c *Code) present(e *program.Expr) func(*State) (bool, Status) {
	if e.Var.Dims == 0 {
		return func(s *State) (bool, Status) { return s.slots[e.Var.ID].status == OK, OK }
	}
	lookup := c.lookup(e)
	return func(s *State) (bool, Status) {
		_, status := lookup(s)
		return status == OK, OK
	}
}
