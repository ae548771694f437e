package machine

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/predicate"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// predicateStore is a predicate as a store. Its start counts as a step, so that a mark notes it.
type predicateStore struct {
	predicate.Predicate
	started bool
}

func (p *predicateStore) size() int {
	if !p.started {
		return 0
	}
	return 1 + p.Size()
}

func (p *predicateStore) truncate(size int) {
	if p.started = size > 0; p.started {
		p.Truncate(size - 1)
	}
}

func (p *predicateStore) settle() { p.Settle() }

func (c *Code) start(a *program.Start) func(*State) bool {
	id, kind, cond := c.aggregateBase+a.Aggregate.ID, a.Aggregate.Builtin, c.condition(a.Cond)
	from, to := c.Number(program.Int(0)), c.Number(program.Int(0))
	if a.From != nil {
		from, to = c.Number(a.From), c.Number(a.To)
	}
	return func(s *State) bool {
		applies, status := cond(s)
		sl := s.edit(id)
		sl.empty()
		if !applies || status != OK {
			return s.err == nil
		}
		sl.open, sl.at, sl.n = true, s.At, num.Num{}
		if kind.Has(builtin.Additive) {
			sl.status = OK
		}
		if !a.Aggregate.KeepsRows() {
			return true
		}
		low, lowStatus := from(s)
		high, highStatus := to(s)
		switch status = lowStatus.and(highStatus); {
		case status == Missing || status == Absent:
			sl.open = false
		case status == Undefined || !low.IsInt() || !high.IsInt():
			sl.status = Undefined
		default:
			s.StartPredicate(Slot(id), a.Aggregate, predicate.BetweenExact(low, high))
		}
		return s.err == nil
	}
}

// A feeder evaluates one row and, if that goes well, adds it. It returns why
// the row breaks a predicate, if it does.
type feeder func(*State) (predicate.Breach, Status)

func (c *Code) feed(a *program.Feed) func(*State) bool {
	id, isPredicate := c.aggregateBase+a.Aggregate.ID, a.Aggregate.IsPredicate()
	cond, add, args := c.condition(a.Cond), c.feeder(a, id), compileAll(a.Args, c.status)
	return func(s *State) bool {
		if !s.slots[id].open {
			return true
		}
		applies, status := true, OK
		if a.Cond != nil {
			applies, status = cond(s)
		}
		reason := ""
		if status == Undefined || status == OK && applies && s.slots[id].status == Undefined {
			status = Undefined
			for _, arg := range args {
				status = status.and(arg(s))
			}
		} else if status == OK && applies {
			var breach predicate.Breach
			breach, status = add(s)
			reason = breach.String()
		}
		if status == Undefined && isPredicate {
			reason = undefinedRow
		} else if status == Undefined {
			sl := s.edit(id)
			sl.status, sl.at = Undefined, s.At
		}
		if reason != "" {
			return s.fail(a, reason)
		}
		return s.err == nil
	}
}

func (c *Code) feeder(a *program.Feed, id int) feeder {
	kind := a.Aggregate.Builtin
	switch {
	case kind.Takes == builtin.Condition:
		test := c.Bool(a.Args[0])
		return func(s *State) (predicate.Breach, Status) {
			holds, status := test(s)
			if holds && status == OK {
				status = s.fold(id, kind, num.Int(1))
			}
			return predicate.None, status
		}
	case !a.Aggregate.KeepsRows():
		value := c.Number(a.Args[0])
		return func(s *State) (predicate.Breach, Status) {
			v, status := value(s)
			if status == OK {
				status = s.fold(id, kind, v)
			}
			return predicate.None, status
		}
	case len(a.Args) > 2 || slices.ContainsFunc(a.Args, func(e *program.Expr) bool { return e.Kind == program.Textual }):
		return c.tupleFeeder(a.Args, id)
	}
	first, last, pair := c.rowNumber(a.Args[0]), c.Number(a.Args[len(a.Args)-1]), len(a.Args) == 2
	return func(s *State) (predicate.Breach, Status) {
		x, status := first(s)
		y, other := x, OK
		if pair {
			y, other = last(s)
		}
		if status|other != OK {
			return predicate.None, status.and(other)
		}
		u, uFits := x.Int64()
		v, vFits := y.Int64()
		if uFits && vFits {
			return s.predicate(id).Add(u, v), OK
		}
		return s.predicate(id).AddExact(x, y), OK
	}
}

// tupleFeeder serves rows with strings or more than two values.
func (c *Code) tupleFeeder(args []*program.Expr, id int) feeder {
	row := c.key(args)
	return func(s *State) (predicate.Breach, Status) {
		key, status := row(s)
		if status != OK {
			return predicate.None, status
		}
		return s.predicate(id).AddKey(key), OK
	}
}

// predicate returns one that is about to take a row.
func (s *State) predicate(id int) predicate.Predicate {
	sl := s.editStore(id)
	sl.at = s.At
	return sl.store.(*predicateStore).Predicate
}

// fold adds v to a numeric aggregate that is not undefined.
func (s *State) fold(id int, b *builtin.Builtin, v num.Num) Status {
	sl := s.edit(id)
	before := sl.n
	if sl.status == Absent {
		before = b.Identity
	}
	after, status := s.outcome(b.OfNumbers(before, v))
	// A min or a max keeps the place of the row that reached it.
	if status == OK && (b != builtin.Min && b != builtin.Max || !after.Equal(before)) {
		sl.n, sl.status, sl.at = after, OK, s.At
	}
	return status
}

// Waive makes a predicate that has started pass without looking at its rows,
// for a caller that has built them to satisfy it.
func (c *Code) Waive(s *State, a *program.Aggregate) { s.edit(c.aggregateBase + a.ID).empty() }
