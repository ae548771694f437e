package machine

import (
	"errors"
	"math"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Number compiles a numeric expression.
func (c *Code) Number(e *program.Expr) func(*State) (num.Num, Status) {
	exact := c.exact(e)
	if _, direct := c.slotOf(e); direct || e.Kind != program.Whole || e.Op == program.OpNumber {
		return exact
	}
	small := c.small(e)
	return func(s *State) (num.Num, Status) {
		if v, ok := small(s); ok {
			return num.Int(v), OK
		}
		return exact(s)
	}
}

// Int is Number for a value that is undefined unless it is an int64.
func (c *Code) Int(e *program.Expr) func(*State) (int64, Status) {
	subscript := c.subscript(e)
	return func(s *State) (int64, Status) {
		v, fits, status := subscript(s)
		if status == OK && !fits {
			return 0, Undefined
		}
		return v, status
	}
}

// small compiles the fast way to a number. It gives up on whatever is not an
// int64 or not OK, and on the rarer operations.
func (c *Code) small(e *program.Expr) func(*State) (int64, bool) {
	if e.Op == program.OpLen && e.Args[0].Op == program.OpRef {
		if id, direct := c.slotOf(e.Args[0]); direct {
			return smallSlot(id)
		}
	}
	if id, direct := c.slotOf(e); direct {
		return smallSlot(id)
	}
	switch e.Op {
	case program.OpNumber:
		v, fits := e.Num.Int64()
		return func(*State) (int64, bool) { return v, fits }
	case program.OpRef:
		if len(e.Args) == 1 && c.columns[e.Var.ID] != noSlot {
			return smallElement(c.columns[e.Var.ID], c.small(e.Args[0]))
		}
	case program.OpNeg, program.OpCall:
		if e.Op == program.OpCall && e.Builtin != builtin.Abs {
			break
		}
		x, always := c.small(e.Args[0]), e.Op == program.OpNeg
		return func(s *State) (int64, bool) {
			v, ok := x(s)
			if always || v < 0 {
				v = -v
			}
			return v, ok && v != math.MinInt64
		}
	case program.OpAdd, program.OpSub, program.OpMul, program.OpMod:
		if a, b := c.operand(e.Args[0]), c.operand(e.Args[1]); a.simple && b.simple {
			return func(s *State) (int64, bool) {
				u, uOK := a.get(s)
				v, vOK := b.get(s)
				result, ok := apply64(e.Op, u, v)
				return result, ok && uOK && vOK
			}
		}
		return smallArithmetic(e.Op, c.small(e.Args[0]), c.small(e.Args[1]))
	}
	return func(*State) (int64, bool) { return 0, false }
}

// An operand is a constant or a slot, which a closure can read without calling another.
type operand struct {
	simple   bool
	slot     int
	constant int64
}

func (c *Code) operand(e *program.Expr) operand {
	if id, direct := c.slotOf(e); direct && e.Kind.IsNumber() {
		return operand{simple: true, slot: id}
	}
	v, fits := e.Num.Int64()
	return operand{fits && e.Op == program.OpNumber, noSlot, v}
}

func (o *operand) get(s *State) (int64, bool) {
	if o.slot == noSlot {
		return o.constant, true
	}
	sl := &s.slots[o.slot]
	v, fits := sl.n.Int64()
	return v, fits && sl.status == OK
}

func smallSlot(id int) func(*State) (int64, bool) {
	return func(s *State) (int64, bool) {
		sl := &s.slots[id]
		v, fits := sl.n.Int64()
		return v, fits && sl.status == OK
	}
}

func smallElement(id int, subscript func(*State) (int64, bool)) func(*State) (int64, bool) {
	return func(s *State) (int64, bool) {
		sub, ok := subscript(s)
		if !ok || s.slots[id].status != OK {
			return 0, false
		}
		r := &s.slots[id].store.(*column).rows[0]
		position, exists := r.find(sub)
		if !exists || position < r.dropped {
			return 0, false
		}
		cell := r.cells[position-r.dropped]
		return cell, cell >= firstPlain
	}
}

func smallArithmetic(op program.Op, x, y func(*State) (int64, bool)) func(*State) (int64, bool) {
	return func(s *State) (int64, bool) {
		a, aOK := x(s)
		b, bOK := y(s)
		v, ok := apply64(op, a, b)
		return v, ok && aOK && bOK
	}
}

func apply64(op program.Op, a, b int64) (int64, bool) {
	switch {
	case op == program.OpAdd:
		return num.Add64(a, b)
	case op == program.OpSub:
		return num.Sub64(a, b)
	case op == program.OpMul:
		return num.Mul64(a, b)
	case b <= 0:
		return 0, false
	}
	r := a % b
	return r + b&(r>>63), true
}

func (c *Code) exact(e *program.Expr) func(*State) (num.Num, Status) {
	if id, direct := c.slotOf(e); direct {
		return func(s *State) (num.Num, Status) { return s.slots[id].n, s.slots[id].status }
	}
	switch e.Op {
	case program.OpNumber:
		return func(*State) (num.Num, Status) { return e.Num, OK }
	case program.OpRef:
		cell := c.cell(e)
		return func(s *State) (num.Num, Status) {
			column, cell, status := cell(s)
			if status != OK {
				return num.Num{}, status
			}
			return column.number(cell), OK
		}
	case program.OpElement:
		return c.stateNumber(e)
	case program.OpLookup:
		return c.lookUpNumber(e)
	case program.OpLen:
		return c.length(e.Args[0])
	case program.OpFirst, program.OpLast:
		return c.extreme(e)
	}
	return c.call(e)
}

// call compiles a function or an arithmetic operator from its exact evaluation.
func (c *Code) call(e *program.Expr) func(*State) (num.Num, Status) {
	f := e.Function()
	switch {
	case f.OfString != nil:
		return unary(c.Text(e.Args[0]), f.OfString)
	case f.OfNumber != nil:
		return unary(c.exact(e.Args[0]), f.OfNumber)
	}
	result := c.exact(e.Args[0])
	for _, arg := range e.Args[1:] {
		x, y := result, c.exact(arg)
		result = func(s *State) (num.Num, Status) {
			a, aStatus := x(s)
			b, bStatus := y(s)
			if aStatus|bStatus != OK {
				return num.Num{}, aStatus.and(bStatus)
			}
			return s.outcome(f.OfNumbers(a, b))
		}
	}
	return result
}

func unary[T any](x func(*State) (T, Status), f func(T) (num.Num, error)) func(*State) (num.Num, Status) {
	return func(s *State) (num.Num, Status) {
		v, status := x(s)
		if status != OK {
			return num.Num{}, status
		}
		return s.outcome(f(v))
	}
}

// outcome takes the result of a builtin's evaluation.
func (s *State) outcome(v num.Num, err error) (num.Num, Status) {
	if err == nil {
		return v, OK
	}
	if !errors.Is(err, num.ErrUndefined) {
		s.fault(err)
	}
	return num.Num{}, Undefined
}

func (c *Code) length(e *program.Expr) func(*State) (num.Num, Status) {
	if _, direct := c.slotOf(e); direct || e.Op == program.OpRef && e.Var.LengthOnly {
		return c.exact(e)
	}
	text := c.Text(e)
	return func(s *State) (num.Num, Status) {
		v, status := text(s)
		return num.Int(int64(len(v))), status
	}
}

func (c *Code) extreme(e *program.Expr) func(*State) (num.Num, Status) {
	lookup := c.lookup(e)
	return func(s *State) (num.Num, Status) {
		found, status := lookup(s)
		if status != OK || found.row.count() == 0 {
			return num.Num{}, Missing
		}
		low, high := found.row.extent()
		if e.Op == program.OpFirst {
			return num.Int(low), OK
		}
		return num.Int(high), OK
	}
}
