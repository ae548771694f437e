package machine

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/predicate"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// The register machine keeps single values in its own registers while it runs,
// but works on a State's arrays and predicates in place. This file is all that it sees of them.

// Slot names a part of a State.
type Slot int

// Latest returns the slot of a variable's latest value.
func (c *Code) Latest(v *program.Var) Slot { return Slot(v.ID) }

// Stored returns the slot of an array's elements, if any are kept.
func (c *Code) Stored(v *program.Var) (Slot, bool) {
	return Slot(c.columns[v.ID]), c.columns[v.ID] != noSlot
}

// Index returns the slot of an index.
func (c *Code) Index(index *program.Index) Slot { return Slot(c.indexBase + index.ID) }

// Aggregate returns the slot of an aggregate.
func (c *Code) Aggregate(a *program.Aggregate) Slot { return Slot(c.aggregateBase + a.ID) }

// Value is what a slot holds, unless that is an array or a predicate.
type Value struct {
	Num    num.Num // a string's is its length
	Text   []byte
	Status Status
	At     Place
	Open   bool // an aggregate takes rows
}

// Value returns a slot's value. Its Text is valid until that slot changes.
func (s *State) Value(id Slot) Value {
	sl := &s.slots[id]
	return Value{sl.n, sl.text, sl.status, sl.at, sl.open}
}

// SetValue sets a slot to a copy of v.
func (s *State) SetValue(id Slot, v Value) {
	sl := s.edit(int(id))
	sl.empty()
	sl.n, sl.text, sl.status, sl.at, sl.open = v.Num, append(sl.text, v.Text...), v.Status, v.At, v.Open
}

// SetPlace says where a predicate took its latest row.
func (s *State) SetPlace(id Slot, at Place) { s.edit(int(id)).at = at }

// Clear empties a slot.
func (s *State) Clear(id Slot) {
	if !s.slots[id].isEmpty() {
		s.edit(int(id)).empty()
	}
}

// Settle lets a slot drop what only a mark could need, if none is live.
func (s *State) Settle(id Slot) { s.editStore(int(id)) }

// Predicate returns one that may take rows until the next Mark, Undo or Clear; nil if it is not open.
func (s *State) Predicate(id Slot) predicate.Predicate {
	if sl := s.edit(int(id)); sl.open && sl.status == OK {
		return sl.store.(*predicateStore).Predicate
	}
	return nil
}

// StartPredicate opens the predicate a, which is in slot id, and returns it as Predicate does.
func (s *State) StartPredicate(id Slot, a *program.Aggregate, r predicate.Range) predicate.Predicate {
	sl := s.edit(int(id))
	if sl.empty(); sl.store == nil {
		sl.store = &predicateStore{Predicate: predicate.New(a.Builtin, len(a.Terms[0].Args))}
	}
	p := sl.store.(*predicateStore)
	p.Start(r)
	p.started, sl.status, sl.open = true, OK, true
	return p.Predicate
}

// Array is the stored elements of one variable.
type Array struct{ c *column }

// Array returns the elements of v, which are in slot id, to be added to.
func (s *State) Array(id Slot, v *program.Var) Array {
	sl := s.edit(int(id))
	if sl.store == nil {
		sl.store = &column{dims: v.Dims, keep: v.Keep}
	}
	sl.status = OK
	return Array{sl.store.(*column)}
}

// SetInt sets the element at subs.
func (a Array) SetInt(subs []int64, v int64, at Place) {
	if v < firstPlain || !a.c.extend(subs, v, at) {
		a.SetNumber(subs, num.Int(v), at)
	}
}

// SetNumber is SetInt for any number.
func (a Array) SetNumber(subs []int64, v num.Num, at Place) { a.c.set(subs, a.c.numberCell(v), at) }

// SetText is SetInt for a string, which it copies.
func (a Array) SetText(subs []int64, text []byte, at Place) { a.c.set(subs, a.c.textCell(text), at) }

// SetRun is SetInt for values whose last subscript moves on by step. It changes subs. places may be nil.
// Of a list whose Keep is limited, only so many of the last can be found afterwards.
func (a Array) SetRun(subs []int64, step int64, values []int64, places []Place) {
	if a.c.dims == 1 && a.c.keep >= 0 {
		a.c.setLatest(subs, step, values)
	} else {
		a.c.setRun(subs, step, values, places)
	}
}

// Reserve does what program.Reserve says.
func (a Array) Reserve(subs []int64) {
	if len(subs) == a.c.dims {
		a.c.set(subs, absentCell, 0)
	} else {
		a.c.reach(subs)
	}
}

// Size returns a point to which Truncate can go back, while a mark is live.
func (a Array) Size() int { return a.c.size() }

// Truncate takes back what was set since Size.
func (a Array) Truncate(size int) { a.c.truncate(size) }

// Element is an element of an array, or a row of them.
type Element struct{ element }

// Find returns the element or the row at subs, in the array of slot id. Each
// bit of strict makes that subscript undefined, and not missing, if it is out of range.
func (s *State) Find(id Slot, subs []int64, strict uint32) (Element, Status) {
	sl := &s.slots[id]
	if sl.status != OK {
		return Element{}, sl.status
	}
	c := sl.store.(*column)
	found := element{column: c, row: &c.rows[0]}
	for k, sub := range subs {
		if status := found.descend(sub, strict>>k&1 != 0); status != OK {
			return Element{}, status
		}
	}
	if len(subs) == c.dims && found.cell() == absentCell {
		return Element{found}, Absent
	}
	return Element{found}, OK
}

// Cell is Find for an element, whose cell it does not look at. That is the integer, if it is at least LeastInt.
func (s *State) Cell(id Slot, subs []int64, strict uint32) (int64, Status) {
	last := len(subs) - 1
	found, status := s.Find(id, subs[:last], strict)
	if status == OK {
		status = found.descend(subs[last], strict>>last&1 != 0)
	}
	if status != OK {
		return 0, status
	}
	return found.cell(), OK
}

// Ints returns a row's cells from subscript first on, if its subscripts ascend one by one. Each
// cell of at least LeastInt is that integer. The leading subscripts are subs.
func (s *State) Ints(id Slot, subs []int64) (first int64, cells []int64) {
	found, status := s.Find(id, subs, 0)
	if status != OK || found.row.step != 1 || found.row.uneven != nil {
		return 0, nil
	}
	return found.row.first + int64(found.row.dropped), found.row.cells
}

// LeastInt is the least integer that a cell holds as it is.
const LeastInt = firstPlain

// Exists reports whether Find came upon an element, even one that is only reserved.
func (e Element) Exists() bool { return e.row != nil }

// Number returns the element, or the length of a string of which only that is kept.
func (e Element) Number() num.Num { return e.column.number(e.cell()) }

// Text returns the element, until its array next changes.
func (e Element) Text() []byte { return e.column.text(e.cell()) }

// Extent returns the lowest and the highest subscript of a row, unless it is empty.
func (e Element) Extent() (low, high int64, ok bool) {
	if e.row.count() == 0 {
		return 0, 0, false
	}
	low, high = e.row.extent()
	return low, high, true
}
