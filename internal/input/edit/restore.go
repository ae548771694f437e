package edit

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// restore mends a constraint that fails. A comparison is solved for one of its
// variables. Anything else, such as prime(p), is tried with nearby values.
func (r *repairer) restore(a *action, test *program.Expr) {
	switch {
	case r.Shrinking && a.difference == nil:
	case !r.Shrinking && a.isOrder: // mendOrder sorts the whole list
	case a.difference != nil && r.solve(a.difference, test):
	case !r.Shrinking && !a.onAggregate && r.nudge(a, test):
	case r.trial != nil:
		r.trial.broken = r.trial.broken || a.difference != nil && test.Has(r.isSize)
	case !a.onAggregate:
		r.hopeless = true
	}
}

func (r *repairer) isSize(e *program.Expr) bool {
	return e.Op == program.OpAggregate || e.Op == program.OpLen || e.Op == program.OpRef && r.of(e.Var).IsCount
}

func (r *repairer) solve(difference *sum, test *program.Expr) bool {
	excess, status := difference.value(r.state)
	switch {
	case status != machine.OK || test.Op == program.OpNe:
		return false
	case test.Op == program.OpEq:
		return r.shift(difference, excess.Neg(), true, false)
	case test.Op == program.OpLt:
		excess = excess.Add(leastStep(difference))
	}
	return r.turnEdge(difference) || r.shift(difference, excess.Neg(), false, false)
}

// leastStep returns by how little two values of a sum can differ.
func leastStep(s *sum) num.Num {
	places := 0
	for _, t := range s.terms {
		if t.ref != nil {
			places = max(places, t.ref.Var.MaxPlaces)
		}
	}
	return one.Quo(num.Pow10(places))
}

// turnEdge restores u < v by swapping the ends of an edge.
func (r *repairer) turnEdge(s *sum) bool {
	if len(s.terms) != 2 {
		return false
	}
	u, uFound := r.find(s.terms[0])
	v, vFound := r.find(s.terms[1])
	if !uFound || !vFound || u.v == v.v || !r.of(u.v).isEnd || !r.of(v.v).isEnd {
		return false
	}
	low, high := r.Num(v), r.Num(u)
	if !low.Less(high) {
		return false
	}
	r.assign(s.terms[0], u, low)
	r.assign(s.terms[1], v, high)
	return true
}

// assign sets a number, or the length of a string, that the machine has seen already.
func (r *repairer) assign(t term, p Part, value num.Num) {
	r.unsettled = true
	if p.v.Type == program.String {
		r.setLength(p, value.Clamp64())
		if t.ref.IsLatest() {
			r.state.BindText(p.read, r.view(r.cells[p.at], &r.room))
		}
		return
	}
	if r.SetNumber(p, value); t.ref.IsLatest() {
		r.state.BindNumber(p.read, r.Num(p))
	}
}

// shift changes a sum through one of its terms. Unless exact is set, it may overshoot.
//
// When shrinking, it moves what is not pinned, and for an inequality only down.
// Otherwise it prefers a free value, then the terms of an aggregate, then a pinned
// value, which thereby stops at its bound, and last a count, which takes rows with
// it. What it moves it pins, so that two constraints do not push one value to and fro.
func (r *repairer) shift(s *sum, change num.Num, exact, isLength bool) bool {
	move := func(t term, allowed func(Part) bool) bool {
		p, found := r.find(t)
		return found && allowed(p) && r.moveTerm(t, p, change, exact)
	}
	isSize := func(p Part) bool { return r.of(p.v).IsCount || p.v.Type == program.String }
	for _, t := range slices.Backward(s.terms) {
		if move(t, func(p Part) bool { return !r.pinned(p) && (r.Shrinking || isLength || !isSize(p)) }) {
			return true
		}
	}
	for _, t := range s.terms {
		lowers := exact || t.Factor.Sign() > 0
		if t.X.Op == program.OpAggregate && (lowers || !r.Shrinking) && r.shiftAggregate(t, change.Quo(t.Factor), exact) {
			return true
		}
	}
	if r.Shrinking {
		return false
	}
	inOrder := slices.Clone(s.terms)
	slices.SortStableFunc(inOrder, func(a, b term) int { return firstRead(a) - firstRead(b) })
	for _, allowed := range []func(Part) bool{
		func(p Part) bool { return !isSize(p) },
		func(p Part) bool { return !r.pinned(p) || isLength && r.trial == nil && change.Sign() < 0 },
	} {
		if slices.ContainsFunc(inOrder, func(t term) bool { return move(t, allowed) }) {
			return true
		}
	}
	return false
}

func firstRead(t term) int {
	if t.ref == nil {
		return 0
	}
	return t.ref.Var.Reads[0].ID
}

func (r *repairer) moveTerm(t term, p Part, change num.Num, exact bool) bool {
	step, isString := change.Quo(t.Factor), p.v.Type == program.String
	if isString && (r.Shrinking || r.trial != nil || p.v.Pattern == nil || p.length != nil) ||
		r.Shrinking && !exact && step.Sign() > 0 {
		return false
	}
	scale := num.Pow10(p.v.MaxPlaces)
	units := r.Num(p).Add(step).Mul(scale)
	if !exact && step.Sign() < 0 {
		units = units.Floor()
	} else if !exact {
		units = units.Ceil()
	}
	value := units.Quo(scale)
	if !units.IsInt() || !r.of(p.v).clamp(value).Equal(value) || isString && value.Sign() < 0 {
		return false
	}
	if r.assign(t, p, value); !r.Shrinking && !r.of(p.v).IsCount {
		r.Pin(p)
	}
	return true
}

func (r *repairer) shiftAggregate(t term, change num.Num, exact bool) bool {
	a := t.X.Aggregate
	frame := r.started[a.ID].frame
	if counted, ok := tallyOf(a); ok && !r.Shrinking {
		return r.trial != nil || r.mendTally(counted, frame, change)
	}
	v := summed(a)
	switch {
	case v == nil:
		return false
	case r.trial != nil:
		// Only the real repair can tell whether an equation can be met.
		return exact && !r.of(v).IsCount
	}
	return r.spread(v, frame, change)
}

// spread adds change to the values of v that are not pinned, each within its range, and the last first.
func (r *repairer) spread(v *program.Var, frame Row, change num.Num) bool {
	f := r.of(v)
	roomOf := func(p Part) num.Num {
		if r.pinned(p) {
			return num.Num{}
		}
		return f.clamp(r.Num(p).Add(change)).Sub(r.Num(p))
	}
	var later num.Num
	for p := range r.Column(frame, v) {
		later = later.Add(roomOf(p))
	}
	left := change
	for p := range r.Column(frame, v) {
		room := roomOf(p)
		later = later.Sub(room)
		if due := left.Sub(later); due.Sign() == change.Sign() && room.Sign() != 0 {
			if due.Abs().Less(room.Abs()) {
				room = due
			}
			r.SetNumber(p, r.Num(p).Add(room))
			left, r.unsettled = left.Sub(room), true
		}
	}
	return left.Sign() == 0
}

// nudge looks for a nearby value of one variable at which a test holds.
// It prefers a free value to a pinned one. A count it moves only for what is no bound, such as n % 2 = 0.
func (r *repairer) nudge(a *action, test *program.Expr) bool {
	for _, allowed := range []func(Part) bool{
		func(p Part) bool { return !r.of(p.v).IsCount && !r.pinned(p) },
		func(p Part) bool { return !r.of(p.v).IsCount && r.pinned(p) },
		func(p Part) bool { return r.of(p.v).IsCount && test.Op != program.OpLt && test.Op != program.OpLe },
	} {
		for _, t := range slices.Backward(a.refs) {
			if p, found := r.find(t); found && allowed(p) && r.nudgeValue(a, t, p) {
				return true
			}
		}
	}
	return false
}

func (r *repairer) nudgeValue(a *action, t term, p Part) bool {
	const farthest = 40 // past most gaps between primes of nine digits
	was, unit := r.Num(p), unitOf(p.v)
	for k := int64(2); k < 2*farthest && r.nudges > 0; k++ {
		r.nudges--
		value := was.Add(unit.Mul(num.Int(k / 2 * (k%2*2 - 1)))) // -1, +1, -2, ...
		if !r.of(p.v).clamp(value).Equal(value) {
			continue
		}
		r.state.BindNumber(p.read, value)
		if holds, status := a.test(r.state); holds && status == machine.OK {
			r.assign(t, p, value)
			r.Pin(p)
			return true
		}
	}
	r.state.BindNumber(p.read, was)
	return false
}

// unitOf returns the least difference between two values of v.
func unitOf(v *program.Var) num.Num { return one.Quo(num.Pow10(v.MaxPlaces)) }
