package machine

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/predicate"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// table returns the table in a slot. It is nil unless it has started.
func (s *State) table(id int) (predicate.Table, Status) {
	sl := &s.slots[id]
	if sl.status != OK {
		return nil, sl.status
	}
	t := sl.store.(*predicateStore).Predicate.(predicate.Table)
	if !t.Holds() {
		return t, Undefined
	}
	return t, OK
}

// keyed compiles the table of an OpLookup and its key, which is valid until the next is made.
func (c *Code) keyed(e *program.Expr) func(*State) (predicate.Table, []byte, Status) {
	id, keys := c.aggregateBase+e.Aggregate.ID, e.Aggregate.Keys()
	key, others := c.key(e.Args[:keys]), compileAll(e.Args[keys:], c.missing)
	return func(s *State) (predicate.Table, []byte, Status) {
		status := OK
		for _, other := range others {
			if other(s) {
				status = Missing
			}
		}
		own, keyStatus := key(s)
		t, tableStatus := s.table(id)
		if status = status.and(keyStatus); status == Undefined && tableStatus == OK {
			status = Absent // the filter has left this row out, or the table would be undefined too
		}
		return t, own, status.and(tableStatus)
	}
}

// key compiles values as the key of a predicate or a table. It is valid until the next is made.
func (c *Code) key(args []*program.Expr) func(*State) ([]byte, Status) {
	// A value may look something up, so s.key is a stack of the keys that are being made.
	parts := compileAll(args, func(e *program.Expr) func(*State) Status {
		if e.Kind == program.Textual {
			text := c.Text(e)
			return func(s *State) Status {
				v, status := text(s)
				s.key = predicate.AppendText(s.key, v)
				return status
			}
		}
		number := c.rowNumber(e)
		return func(s *State) Status {
			v, status := number(s)
			s.key = predicate.AppendNumber(s.key, v)
			return status
		}
	})
	return func(s *State) ([]byte, Status) {
		start, status := len(s.key), OK
		for _, part := range parts {
			status = status.and(part(s))
		}
		key := s.key[start:]
		s.key = s.key[:start]
		return key, status
	}
}

// rowNumber is Number, but takes a condition for 1 or 0.
func (c *Code) rowNumber(e *program.Expr) func(*State) (num.Num, Status) {
	if e.Kind != program.Boolean {
		return c.Number(e)
	}
	test := c.Bool(e)
	return func(s *State) (num.Num, Status) {
		holds, status := test(s)
		if holds {
			return num.Int(1), status
		}
		return num.Num{}, status
	}
}

// entry compiles an OpLookup that has a key.
func (c *Code) entry(e *program.Expr) func(*State) (num.Num, []byte, Status) {
	keyed := c.keyed(e)
	return func(s *State) (num.Num, []byte, Status) {
		t, key, status := keyed(s)
		if status != OK {
			return num.Num{}, nil, status
		}
		n, text, found := t.Find(key)
		if !found {
			return n, nil, Absent
		}
		return n, text, OK
	}
}

func (c *Code) lookUpText(e *program.Expr) func(*State) ([]byte, Status) {
	entry := c.entry(e)
	return func(s *State) ([]byte, Status) {
		_, text, status := entry(s)
		return text, status
	}
}

func (c *Code) lookUpNumber(e *program.Expr) func(*State) (num.Num, Status) {
	if len(e.Args) == 0 {
		id := c.aggregateBase + e.Aggregate.ID
		return func(s *State) (num.Num, Status) {
			switch t, status := s.table(id); status {
			case OK:
				return t.(predicate.Counted).Entries(), OK
			case Undefined:
				return num.Int(1), OK
			}
			return num.Num{}, Absent
		}
	}
	entry := c.entry(e)
	return func(s *State) (num.Num, Status) {
		n, _, status := entry(s)
		return n, status
	}
}

// entryPart is an OpLookup as evidence. Its keys have places of their own, but a vertex has none.
func (c *Code) entryPart(e *program.Expr) *part {
	id, keyed := c.aggregateBase+e.Aggregate.ID, c.keyed(e)
	p := &part{expr: e, rank: 2 * (1 + e.Aggregate.Scope.Depth)}
	if e.Kind == program.Textual {
		p.text = c.Text(e)
	} else {
		p.number = c.Number(e)
	}
	if p.place = func(*State) Place { return 0 }; !e.Aggregate.IsGraph() {
		return p
	}
	p.place = func(s *State) Place { return s.slots[id].at }
	p.origin = func(s *State) string {
		switch t, key, status := keyed(s); {
		case status == OK:
			return t.(predicate.Counted).Origin(key)
		case t != nil && !t.Holds():
			return t.Lack()
		}
		return ""
	}
	return p
}

// Limit makes a table that has started refuse a row that takes its entry past most, for a caller who knows that no
// later row could bring it back.
func (c *Code) Limit(s *State, a *program.Aggregate, most num.Num) {
	if t, status := s.table(c.aggregateBase + a.ID); status == OK {
		t.(predicate.Limited).Limit(most)
	}
}
