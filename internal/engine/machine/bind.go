package machine

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// target is where a Read, an Assign or a Reserve puts its value.
type target struct {
	v      *program.Var
	column int
	subs   []func(*State) (int64, Status)
	// bare means that there is no column, and no subscript that could be undefined.
	bare bool
}

func (c *Code) target(v *program.Var, subs []*program.Expr) *target {
	t := &target{v: v, column: c.columns[v.ID], subs: compileAll(subs, c.Int)}
	t.bare = t.column == noSlot
	for _, sub := range subs {
		_, fits := sub.Num.Int64()
		t.bare = t.bare && fits && (sub.Op == program.OpIndex || sub.Op == program.OpNumber)
	}
	return t
}

// locate evaluates the subscripts of t into s.subs.
func (s *State) locate(t *target) bool {
	s.subs = s.subs[:0]
	for _, sub := range t.subs {
		v, status := sub(s)
		if status != OK {
			return false
		}
		s.subs = append(s.subs, v)
	}
	return true
}

// Subscripts returns those of r as they now stand, until the next call on s.
func (s *State) Subscripts(r *program.Read) []int64 {
	s.locate(s.code.targets[r.ID])
	return s.subs
}

// column returns that of t, which is about to grow.
func (s *State) column(t *target) *column {
	s.editStore(t.column)
	return s.Array(Slot(t.column), t.v).c
}

// BindNumber gives r's variable a value. It reports whether r's subscripts are defined.
func (s *State) BindNumber(r *program.Read, v num.Num) bool {
	return s.bindNumber(s.code.targets[r.ID], v)
}

func (s *State) bindNumber(t *target, v num.Num) bool {
	if !t.bare {
		if !s.locate(t) {
			return false
		}
		if t.column != noSlot {
			c := s.column(t)
			c.set(s.subs, c.numberCell(v), s.At)
		}
	}
	sl := s.edit(t.v.ID)
	sl.n, sl.status, sl.at = v, OK, s.At
	return true
}

// BindText is BindNumber for a string. It copies what it keeps.
func (s *State) BindText(r *program.Read, text []byte) bool {
	return s.bindText(s.code.targets[r.ID], text, int64(len(text)))
}

// BindLength is BindText for a variable that is LengthOnly.
func (s *State) BindLength(r *program.Read, length int64) bool {
	return s.bindText(s.code.targets[r.ID], nil, length)
}

func (s *State) bindText(t *target, text []byte, length int64) bool {
	if t.v.LengthOnly {
		return s.bindNumber(t, num.Int(length))
	}
	if !t.bare && !s.locate(t) {
		return false
	}
	sl := s.edit(t.v.ID)
	sl.empty()
	sl.n, sl.text, sl.status, sl.at = num.Int(length), append(sl.text, text...), OK, s.At
	if t.column != noSlot {
		c := s.column(t)
		c.set(s.subs, c.textCell(sl.text), s.At)
	}
	return true
}

func (s *State) reserve(t *target) {
	if t.column != noSlot && s.locate(t) {
		Array{s.column(t)}.Reserve(s.subs)
	}
}

// element is the result of looking into a column.
type element struct {
	column   *column
	row      *row
	position int // in row.cells
}

func (e element) cell() int64 { return e.row.cells[e.position] }

// lookup compiles the search for e.Var at e.Args. With fewer subscripts than
// the array has, the result's row is the one that they name. A reserved
// element is found.
func (c *Code) lookup(e *program.Expr) func(*State) (element, Status) {
	id, subs := c.columns[e.Var.ID], compileAll(e.Args, c.subscript)
	if id == noSlot {
		return func(*State) (element, Status) { return element{}, Missing }
	}
	return func(s *State) (element, Status) {
		var found element
		status := s.slots[id].status
		if status == OK {
			found.column = s.slots[id].store.(*column)
			found.row = &found.column.rows[0]
		}
		for k, subscript := range subs {
			sub, fits, subStatus := subscript(s)
			if status = status.and(subStatus); status != OK {
				continue
			}
			if strict := e.Strict>>k&1 != 0; fits {
				status = found.descend(sub, strict)
			} else {
				status = outOfRange(strict)
			}
		}
		return found, status
	}
}

// descend moves to the cell at sub, or into the row that it stands for.
func (e *element) descend(sub int64, strict bool) Status {
	position, exists := e.row.find(sub)
	switch e.position = position - e.row.dropped; {
	case !exists:
		return outOfRange(strict)
	case e.position < 0:
		return Missing
	case e.row.inner:
		e.row = &e.column.rows[e.cell()]
	}
	return OK
}

func outOfRange(strict bool) Status {
	if strict {
		return Undefined
	}
	return Missing
}

// subscript compiles an expression that may turn out to be no int64, and so in no array.
func (c *Code) subscript(e *program.Expr) func(*State) (v int64, fits bool, status Status) {
	small, exact := c.small(e), c.exact(e)
	return func(s *State) (int64, bool, Status) {
		if v, ok := small(s); ok {
			return v, true, OK
		}
		n, status := exact(s)
		v, fits := n.Int64()
		return v, fits, status
	}
}

// cell compiles a Ref to a stored element.
func (c *Code) cell(e *program.Expr) func(*State) (*column, int64, Status) {
	lookup := c.lookup(e)
	return func(s *State) (*column, int64, Status) {
		found, status := lookup(s)
		if status != OK {
			return nil, 0, status
		}
		if found.cell() == absentCell {
			return nil, 0, Absent
		}
		return found.column, found.cell(), OK
	}
}

// slotOf returns the slot that holds e's value, if one does.
func (c *Code) slotOf(e *program.Expr) (int, bool) {
	switch e.Op {
	case program.OpIndex:
		return c.indexBase + e.Index.ID, true
	case program.OpAggregate:
		return c.aggregateBase + e.Aggregate.ID, true
	case program.OpRef:
		return e.Var.ID, e.Current || e.Var.Dims == 0
	}
	return 0, false
}
