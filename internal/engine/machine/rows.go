package machine

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Rows runs many passes of a flat loop at once: one whose Body holds only Text,
// Gap, actions and Reads of integers with no Literal.
//
// Checks that it can vectorise first find how many rows are sure to pass them.
// If all else in the body is vectorised too, those rows are added in bulk. Any
// other row runs one step at a time, which alone decides a failure.
type Rows struct {
	code    *Code
	loop    *program.Loop
	step    int64
	reads   []*program.Read
	written []int // the slots that a pass changes

	all, rest []rowStep // one pass; and one pass without the filters
	filters   []filter
	ranges    []*columnRange
	feeds     []bulkFeed
	bulk      bool
	extremes  bool // it feeds a min or a max
	lag       int  // how many earlier rows the filters read
	vectors   int  // how many scratch vectors they use
}

// A rowStep is an action, or else the binding of a column's value.
type rowStep struct {
	run    func(*State) bool
	target *target
	column int
}

// batch is the rows from..to of some columns.
type batch struct {
	state    *State
	first    int64 // the index of row 0
	columns  [][]int64
	places   [][]Place
	from, to int
}

// Rows returns the bulk form of l, or nil if l is not flat.
func (c *Code) Rows(l *program.Loop) *Rows {
	r := &Rows{code: c, loop: l, step: 1, bulk: !l.Scope.Retained, written: []int{c.indexBase + l.Index.ID}}
	if l.Down {
		r.step = -1
	}
	l.Body.Walk(r.noteWrites)
	for _, n := range l.Body {
		switch n := n.(type) {
		case *program.Text, *program.Gap:
		case *program.Read:
			if n.Literal != nil || n.Var.Type != program.Integer {
				return nil
			}
			r.addRead(n)
		case program.Action:
			r.addAction(n)
		default:
			return nil
		}
	}
	return r
}

func (r *Rows) noteWrites(n program.Node) {
	switch n := n.(type) {
	case *program.Read:
		r.written = append(r.written, n.Var.ID)
	case *program.Assign:
		r.written = append(r.written, n.Var.ID)
	case *program.Reserve:
		r.written = append(r.written, n.Var.ID)
	case *program.Start:
		r.written = append(r.written, r.code.aggregateBase+n.Aggregate.ID)
	case *program.Feed:
		r.written = append(r.written, r.code.aggregateBase+n.Aggregate.ID)
	}
}

func (r *Rows) addRead(read *program.Read) {
	step := rowStep{target: r.code.targets[read.ID], column: len(r.reads)}
	r.bulk = r.bulk && (step.target.bare || r.isRun(read))
	r.reads, r.all, r.rest = append(r.reads, read), append(r.all, step), append(r.rest, step)
}

// isRun reports whether read alone writes its array, at neighbouring elements of one row.
func (r *Rows) isRun(read *program.Read) bool {
	last := len(read.Subs) - 1
	first := slices.Index(r.written, read.Var.ID)
	if last < 0 || slices.Contains(r.written[first+1:], read.Var.ID) {
		return false
	}
	offset := program.Difference(read.Subs[last], program.IndexRef(r.loop.Index)).Expr()
	return r.isFixed(offset) && !slices.ContainsFunc(read.Subs[:last], func(e *program.Expr) bool { return !r.isFixed(e) })
}

// isFixed reports whether e is the same in every pass.
func (r *Rows) isFixed(e *program.Expr) bool {
	return !e.Has(func(part *program.Expr) bool {
		id, direct := r.code.slotOf(part)
		if part.Var != nil {
			id, direct = part.Var.ID, true
		}
		return part.Script != nil || direct && slices.Contains(r.written, id)
	})
}

func (r *Rows) addAction(a program.Action) {
	step := rowStep{run: r.code.Action(a)}
	r.all = append(r.all, step)
	if check, ok := a.(*program.Check); ok && r.addFilter(check) {
		return
	}
	r.rest = append(r.rest, step)
	if feed, ok := a.(*program.Feed); !ok || !r.addFeed(feed) {
		r.bulk = false
	}
}

// Reads returns those of the loop's body, in order.
func (r *Rows) Reads() []*program.Read { return r.reads }

// NeedsPlaces reports whether a failure after the loop may name one of its values.
func (r *Rows) NeedsPlaces() bool {
	return !r.bulk || r.extremes || slices.ContainsFunc(r.reads, func(read *program.Read) bool { return read.Var.Keep == program.KeepAll })
}

// Accept does what Enter, SetIndex, BindNumber, the actions and Leave would do
// for n passes from the index first on; columns[k][:n] holds the values of the
// k-th Read. It returns how many passed, and the state is as after exactly
// those. If that is fewer than n, Blame says why. It does not call OnHeld.
func (r *Rows) Accept(s *State, first int64, columns [][]int64, n int) int {
	return r.AcceptAt(s, first, columns, nil, n)
}

// AcceptAt is Accept with the place of each value.
func (r *Rows) AcceptAt(s *State, first int64, columns [][]int64, places [][]Place, n int) int {
	const fewest = 4     // rows that repay the setting up of vectors
	const longest = 1024 // rows whose vectors stay in the nearest cache
	b := &s.batch
	*b = batch{state: s, first: first, columns: columns, places: places}
	done := r.attempt(b, 0, min(n, r.lag), r.runAll)
	if done < min(n, r.lag) {
		return done
	}
	for done < n {
		end := min(n, done+longest)
		if end-done >= fewest {
			b.from, b.to = done, end
			r.applyFilters(b)
			if r.bulk {
				done = r.attempt(b, done, b.to, r.runBulk)
			} else {
				done = r.attempt(b, done, b.to, r.runRest)
			}
		}
		if done = r.attempt(b, done, end, r.runAll); done < end {
			break
		}
	}
	return done
}

// attempt runs the rows from..to. If run stops early it may leave a row half
// done, so the rows before that one are run again. It returns where it stopped.
func (r *Rows) attempt(b *batch, from, to int, run func(*batch) int) int {
	s := b.state
	if from >= to || s.err != nil {
		return from
	}
	if s.depth == 0 {
		for i := range s.slots {
			s.editStore(i)
		}
	}
	mark := s.Mark()
	for b.from, b.to = from, to; b.to > from; {
		reached := run(b)
		if reached == b.to {
			break
		}
		s.Undo(mark)
		b.to = reached
	}
	s.Release(mark)
	return b.to
}

func (r *Rows) runAll(b *batch) int  { return r.runSteps(b, r.all) }
func (r *Rows) runRest(b *batch) int { return r.runSteps(b, r.rest) }

func (r *Rows) runSteps(b *batch, steps []rowStep) int {
	s := b.state
	for i := b.from; i < b.to; i++ {
		s.SetIndex(r.loop.Index, b.first+r.step*int64(i))
		for _, step := range steps {
			if step.run != nil {
				if !step.run(s) {
					return i
				}
				continue
			}
			if b.places != nil {
				s.At = b.places[step.column][i]
			}
			if !s.bindNumber(step.target, num.Int(b.columns[step.column][i])) {
				return i
			}
		}
		s.Leave(r.loop.Scope)
	}
	return b.to
}

func (r *Rows) runBulk(b *batch) int {
	s, end := b.state, b.to
	for _, feed := range r.feeds {
		if reached := feed(b); reached < end {
			return reached
		}
	}
	for k, read := range r.reads {
		t, values := r.code.targets[read.ID], b.columns[k][b.from:end]
		var places []Place
		if b.places != nil {
			places = b.places[k][b.from:end]
			s.At = places[len(places)-1]
		}
		if !t.bare {
			s.SetIndex(r.loop.Index, b.first+r.step*int64(b.from))
			if !s.locate(t) {
				return b.from
			}
			if _, fits := num.Add64(s.subs[len(s.subs)-1], r.step*int64(len(values))); !fits {
				return b.from
			}
			if t.column != noSlot {
				s.column(t).setRun(s.subs, r.step, values, places)
			}
		}
		sl := s.edit(read.Var.ID)
		sl.n, sl.status, sl.at = num.Int(values[len(values)-1]), OK, s.At
	}
	s.Leave(r.loop.Scope)
	return end
}
