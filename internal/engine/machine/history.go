package machine

import (
	"errors"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/history"
	"github.com/ccfg-lang/ccfg-go/internal/engine/predicate"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// historyStore is the contents of a program.State as a store. Keys and values are written as the keys of predicates
// are, and an absent element is no bytes.
type historyStore struct {
	history.History
	keep int // as Var.Keep
}

func (h *historyStore) size() int         { return h.Size() }
func (h *historyStore) truncate(size int) { h.Truncate(size) }

func (h *historyStore) settle() {
	if h.keep != program.KeepAll {
		h.Settle(h.keep)
	}
}

// noHistory stands for one that has had no change. It never gets one.
var noHistory history.History

// History returns the slot of the contents of a set or a changing array.
func (c *Code) History(v *program.Var) Slot { return Slot(c.histories[v.ID]) }

// History returns the contents of v, to be read.
func (s *State) History(v *program.Var) *history.History {
	if h, ok := s.slots[s.code.histories[v.ID]].store.(*historyStore); ok {
		return &h.History
	}
	return &noHistory
}

// EditHistory returns the contents of v, which may change until the next Mark, Undo or Clear.
func (s *State) EditHistory(v *program.Var) *history.History {
	sl := s.editStore(s.code.histories[v.ID])
	if sl.store == nil {
		listed := v.IsSet() && (s.PicksMembers || startsOver(v))
		sl.store = &historyStore{history.History{Listed: listed}, v.Keep}
	}
	sl.status = OK
	return &sl.store.(*historyStore).History
}

// startsOver reports whether a set can be emptied on any line.
func startsOver(set *program.Var) bool {
	return slices.ContainsFunc(set.Let.Cases, func(c *program.LetCase) bool {
		return c.Value.Args[0].Op != program.OpRef && len(c.Subs) > 0 && c.Subs[0].Op != program.OpNumber
	})
}

// line compiles a Ref to a state for the line that it names.
func (c *Code) line(ref *program.Expr) func(*State) (int64, Status) {
	exists, line := c.exact(ref), c.Int(program.LineOf(ref.Args))
	return func(s *State) (int64, Status) {
		_, status := exists(s)
		at, _ := line(s)
		return at, status
	}
}

func (c *Code) member(e *program.Expr) func(*State) (bool, Status) {
	set, line, key := e.Args[0].Var, c.line(e.Args[0]), c.key(e.Args[1:])
	return func(s *State) (bool, Status) {
		at, status := line(s)
		own, keyStatus := key(s)
		status = status.and(keyStatus)
		return status == OK && s.History(set).Has(own, at), status
	}
}

// stateElement compiles an OpElement, given the way to its first value and the way to read a later one.
func stateElement[T any](
	c *Code, e *program.Expr, first func(*State) (T, Status), cut func([]byte) (T, []byte),
) func(*State) (T, Status) {
	array, line, key := e.Args[0].Var, c.line(e.Args[0]), c.key(e.Args[1].Subscripts())
	return func(s *State) (T, Status) {
		at, status := line(s)
		v, firstStatus := first(s)
		if status = status.and(firstStatus); status != OK {
			return v, status
		}
		own, _ := key(s)
		if later, changed := s.History(array).Value(nil, own, at); changed && len(later) == 0 {
			return v, Absent
		} else if changed {
			v, _ = cut(later)
		}
		return v, OK
	}
}

// A step changes the contents of a state on a line. Any status but OK fails the let.
type step func(s *State, line int64) Status

// change compiles the OpChange e, which is a case of a.
func (c *Code) change(a *program.Assign, e *program.Expr) func(*State) (num.Num, Status) {
	line, before, empties := c.Int(program.LineOf(a.Subs)), c.exact(e.Args[0]), e.Args[0].Op != program.OpRef
	steps := compileAll(e.Args[1:], func(part *program.Expr) step { return c.step(a.Var, part) })
	return func(s *State) (num.Num, Status) {
		at, status := line(s)
		if _, own := before(s); status.and(own) != OK {
			return num.Num{}, status.and(own)
		}
		if empties {
			s.EditHistory(a.Var).EraseAll(at)
		}
		for _, step := range steps {
			if status := step(s, at); status != OK {
				return num.Num{}, status
			}
		}
		return num.Int(int64(s.History(a.Var).Count())), OK
	}
}

func (c *Code) step(v *program.Var, e *program.Expr) step {
	switch e.Op {
	case program.OpStore:
		return c.store(v, e)
	case program.OpEach:
		return c.each(v, e)
	}
	key := c.key(e.Args)
	return func(s *State, line int64) Status {
		switch own, status := key(s); {
		case status == Absent:
		case status != OK:
			return status
		case e.Op == program.OpInsert:
			s.EditHistory(v).Insert(own, line)
		default:
			s.EditHistory(v).Erase(own, line)
		}
		return OK
	}
}

func (c *Code) store(v *program.Var, e *program.Expr) step {
	type storeCase struct {
		cond func(*State) (bool, Status)
		// row is the subscripts and then the value, since only one key can be made at a time.
		row func(*State) ([]byte, Status)
	}
	subs := e.Args[0].Subscripts()
	first, key := c.status(e.Args[0]), c.key(subs)
	cases := compileAll(e.StoreCases(), func(l *program.LetCase) storeCase {
		return storeCase{c.Bool(l.Cond), c.key(append(slices.Clip(subs), l.Value))}
	})
	return func(s *State, line int64) Status {
		exists := first(s)
		for k := 0; k < len(cases) && (exists == OK || exists == Undefined); k++ {
			switch applies, status := cases[k].cond(s); {
			case status == Undefined:
				return status
			case status != OK || !applies:
				continue
			case exists != OK:
				return OK
			}
			own, _ := key(s)
			row, status := cases[k].row(s)
			if status == Absent {
				row = row[:len(own)]
			} else if status != OK {
				return status
			}
			s.EditHistory(v).Store(row[:len(own)], row[len(own):], line)
			break
		}
		return OK
	}
}

// mostSwept bounds the memory of a state whose lines each change all its elements.
const mostSwept = 1 << 25

var errTooManyChanges = errors.New("its lines have made more than the limit of 33 million changes")

func (c *Code) each(v *program.Var, e *program.Expr) step {
	from, to, body := c.Int(e.Args[0]), c.Int(e.Args[1]), c.step(v, e.Args[2])
	return func(s *State, line int64) Status {
		first, firstStatus := from(s)
		last, lastStatus := to(s)
		for i := first; i <= last && firstStatus|lastStatus == OK; i++ {
			if s.SetIndex(e.Index, i); s.History(v).Kept() > mostSwept {
				s.fault(errTooManyChanges)
			}
			if !s.step() {
				return Undefined
			}
			// A member that reads an element which does not exist is passed over, as the row of an aggregate is.
			if status := body(s, line); status == Undefined || status == Missing && !v.IsSet() {
				return status
			}
		}
		return OK
	}
}

// stateElementPart is an OpElement as evidence.
func (c *Code) stateElementPart(e *program.Expr) *part {
	p := c.part(e, e.Args[0])
	p.subs = append(p.subs, compileAll(e.Args[1].Subscripts(), c.Number)...)
	p.rank = 2*(p.v.Scope.Depth+len(p.subs)) - 1
	p.place = func(*State) Place { return 0 } // it stands nowhere in the input, so the failure stays where it was found
	return p
}

func (c *Code) stateNumber(e *program.Expr) func(*State) (num.Num, Status) {
	return stateElement(c, e, c.exact(e.Args[1]), predicate.CutNumber)
}

func (c *Code) stateText(e *program.Expr) func(*State) ([]byte, Status) {
	return stateElement(c, e, c.Text(e.Args[1]), predicate.CutText)
}

// bookkeeping returns the operands of e that only locate something in a state, and would mean nothing in a message.
func bookkeeping(e *program.Expr) []*program.Expr {
	switch e.Op {
	case program.OpElement:
		return e.Args
	case program.OpMember, program.OpChange, program.OpStore:
		return e.Args[:1]
	}
	return nil
}
