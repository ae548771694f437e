package bounds

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// Rounds are capped because a cycle such as a < b < a closes in by one each round.
const (
	drawingRounds = 12
	staticRounds  = 64
)

// Propagate narrows the box by what has changed since it last ran: through the
// relations of the pass that r belongs to, and of what is still to come inside
// it. It returns false if they cannot hold; the caller then undoes to a mark.
func (b *Box) Propagate(r *Region) bool {
	b.level, b.dirty = r.level, b.dirty|elementsMask
	return b.settle(r, drawingRounds, 0)
}

// Enter is Propagate for a region whose relations have not run yet.
func (b *Box) Enter(r *Region) bool {
	b.level = r.level
	return b.settle(r, drawingRounds, all)
}

// all is the mask that concerns every relation.
const all = ^mask(0)

// settle propagates; fresh is what its first round takes to have changed for r itself.
func (b *Box) settle(r *Region, rounds int, fresh mask) bool {
	for ; rounds > 0; rounds, fresh = rounds-1, 0 {
		changed := b.dirty
		b.dirty = 0
		copy(b.everyPass, b.ranges)
		before := len(b.trail)
		for open, also := r, fresh; ; open, also = open.Parent, 0 {
			if open.Active && !b.visitChanged(open, changed|also) {
				b.dirty |= changed
				return false
			}
			if open.Fork == nil {
				break
			}
		}
		// Branches that were tried and undone have changed nothing.
		b.dirty = 0
		for _, c := range b.trail[before:] {
			b.dirty |= maskOf(c.q)
		}
		if b.dirty == 0 {
			break
		}
		if b.level < 0 {
			// Before drawing, static ranges are the box's own, and no mask names those.
			b.dirty = all
		}
	}
	return true
}

// visit revises once each relation in r and in what lies ahead inside it.
func (b *Box) visit(r *Region) bool { return b.visitChanged(r, all) }

// visitTwice lets what the later relations of r learn reach the earlier ones.
func (b *Box) visitTwice(r *Region) bool {
	if !b.visit(r) {
		return false
	}
	return b.visit(r)
}

func (b *Box) visitChanged(r *Region, changed mask) bool {
	for _, rel := range r.relations {
		if (changed == all || rel.reads&changed != 0) && !b.retired[rel.id] && !b.revise(rel) {
			return false
		}
	}
	for _, l := range r.Loops {
		if l.active && l.At >= b.At && l.reads()&changed != 0 && !b.loop(l) {
			return false
		}
	}
	for _, f := range r.Forks {
		if f.active && f.At >= b.At && (changed == all || f.reads()&changed != 0) &&
			!b.either(f.Branches, len(f.Branches), func(k int) bool { return b.visit(f.Branches[k]) }) {
			return false
		}
	}
	if b.level < 0 {
		for _, rule := range r.rules {
			if mark := b.Mark(); b.visit(rule) {
				b.keep(mark, rule, true)
			} else {
				b.Undo(mark)
			}
		}
	}
	return true
}

func (l *Loop) reads() mask {
	m := l.Body.reads | maskOf(l.Count)
	for _, part := range l.Parts {
		m |= maskOf(part.Whole) | maskOf(part.Each)
	}
	return m
}

func (f *Fork) reads() mask {
	var m mask
	for _, branch := range f.Branches {
		m |= branch.reads
	}
	return m
}

// loop narrows by what a pass of l would need. If there can be no pass, the count is 0.
func (b *Box) loop(l *Loop) bool {
	switch count := b.ranges[l.Count]; {
	case count.Lo.Sign() > 0:
		if !b.pass(l) {
			return false
		}
	case count.Hi.Sign() > 0:
		mark, most := b.Mark(), num.Num{}
		if b.Narrow(l.Count, AtLeast(one)) && b.pass(l) {
			most = b.ranges[l.Count].Hi
			b.keep(mark, l.Body, true)
		} else {
			b.Undo(mark)
		}
		b.Narrow(l.Count, AtMost(most))
	}
	for _, part := range l.Parts {
		each := b.ranges[part.Each]
		if !b.Narrow(part.Whole, b.ranges[l.Count].Mul(each)) || !b.Narrow(l.Count, b.ranges[part.Whole].factor(each)) {
			return b.blame(part.Tally)
		}
	}
	return true
}

func (b *Box) pass(l *Loop) bool {
	for _, part := range l.Parts {
		others := b.ranges[l.Count].Sub(always).Mul(b.ranges[part.Each])
		if !b.Narrow(part.Each, b.ranges[part.Whole].Sub(others)) {
			return b.blame(part.Tally)
		}
	}
	if !b.visit(l.Body) {
		return false
	}
	if l.first == nil {
		return true
	}
	// What holds in every pass holds in the first and the last: i <= a_i <= k gives n <= k.
	for _, end := range [...]*relation{l.first, l.last} {
		mark := b.Mark()
		if !b.revise(end) || !b.visitTwice(l.Body) || !b.revise(end) {
			return false
		}
		for _, part := range l.Parts {
			// Where rows grow with the index, room is kept for all to be as long as the longest.
			if least := b.ranges[part.Each].Lo; b.system.Widest && part.Tally.Kind == Printed && least.Sign() > 0 &&
				!b.Narrow(l.Count, AtMost(b.ranges[part.Whole].Hi.Quo(least))) {
				return false
			}
		}
		b.keep(mark, l.Body, false)
	}
	return true
}

func (b *Box) blame(t *Tally) bool {
	if b.Blame == nil {
		b.Blame = t.Source
	}
	return false
}

// Preview is Propagate for a pass that has not begun, and so has no elements to ask for.
func (b *Box) Preview(r *Region) bool {
	b.level = r.level - 1
	return b.settle(r, drawingRounds, all)
}

// Reach narrows the quantities of r so that the site s, further inside, can be v at least once.
func (b *Box) Reach(r *Region, s *Site, v num.Num) {
	start := b.Mark()
	before := slices.Clone(b.ranges)
	ok, outermost := b.Narrow(s.Q, Point(v)), s.Region
	for inner := s.Region; ok && inner != r; inner = inner.Parent {
		outermost, ok = inner, b.visitTwice(inner)
		l := inner.Loop
		if !ok || l == nil {
			continue
		}
		// One pass is as found, and the others are as they were.
		ok = b.Narrow(l.Count, AtLeast(one))
		for _, part := range l.Parts {
			others := b.ranges[part.Whole].Sub(b.ranges[part.Each]).factor(before[part.Each])
			ok = ok && b.Narrow(l.Count, others.Add(always)) &&
				b.Narrow(part.Whole, b.ranges[part.Each].Add(b.ranges[l.Count].Sub(always).Mul(before[part.Each])))
		}
		b.keep(start, inner, false)
	}
	if b.keep(start, outermost, false); !ok || !b.Propagate(r) {
		b.Undo(start)
	}
}

// Try narrows q to x and propagates. If that fails, it changes nothing.
func (b *Box) Try(r *Region, q Quantity, x Interval) bool {
	mark := b.Mark()
	if b.Narrow(q, x) && b.Propagate(r) {
		return true
	}
	b.Undo(mark)
	return false
}

// Shave moves the ends of q, which must be finite, past the values that
// propagation refutes, by bisection. It finds bounds that no relation gives
// directly, such as the least n with m <= n*(n-1)/2.
func (b *Box) Shave(r *Region, q Quantity) bool {
	possible := func(x Interval) bool {
		defer b.Undo(b.Mark())
		return b.Try(r, q, x)
	}
	for _, low := range [...]bool{true, false} {
		// Mirrored, the upper end is a lower one.
		turn := func(x Interval) Interval {
			if low {
				return x
			}
			return x.neg()
		}
		x := turn(b.ranges[q])
		if x.IsPoint() || possible(turn(Point(x.Lo))) {
			continue
		}
		refuted, open := x.Lo, x.Hi
		for range 128 {
			middle := refuted.Add(open).Quo(num.Int(2)).Floor()
			if !refuted.Less(middle) {
				break
			}
			if possible(turn(Interval{refuted.Add(one), middle})) {
				open = middle
			} else {
				refuted = middle
			}
		}
		if !b.Try(r, q, turn(AtLeast(refuted.Add(one)))) {
			return false
		}
	}
	return true
}

// Decide makes s hold by one of its options, if it applies and does not hold
// already. It tries them in turn from the one that first picks.
func (b *Box) Decide(r *Region, s *Split, first func(options int) int) {
	if !b.Holds(s.guard) {
		return
	}
	for _, option := range s.options {
		if x, exists := b.Eval(&option.Term); !exists || x.isTrue() {
			return
		}
	}
	start, mark := first(len(s.options)), b.Mark()
	for k := range s.options {
		if b.revise(s.options[(start+k)%len(s.options)]) && b.Propagate(r) {
			return
		}
		b.Undo(mark)
	}
}
