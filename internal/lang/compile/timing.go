package compile

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A timing says in which pass a site binds an element, as seen from a region.
// Only the loops that hold both count; with none, it is thisPass.
type timing int

const (
	never timing = iota
	past
	thisPass
	thisOrPast
	future
	unknown
)

// timing takes the leading subscripts of the element, which may be none.
func (c *compiler) timing(subs []*expr, s *site, r *region) timing {
	if disjoint(subs, nil, s.subs, s.passes) {
		return never
	}
	t := thisPass
	for k, pass := range s.passes {
		if !r.within(pass) {
			if k > 0 && t == thisPass && disjoint(subs, nil, s.subs, s.passes[k:]) {
				return never
			}
			return t
		}
		if s.irregular {
			if pass.scope.Rule == nil && !slices.ContainsFunc(s.subs, func(sub *expr) bool { return mentions(sub, pass.indices()...) }) || !sameAll(subs, s.subs) {
				return unknown
			}
			continue
		}
		switch ahead := passesAhead(subs, s, k); {
		case ahead == nil:
			return unknown
		case ahead.Op == program.OpNumber && !ahead.Num.IsInt():
			return never
		case ahead.Op == program.OpNumber && ahead.Num.Sign() == 0:
		case atLeast(program.Int(0), ahead, 1):
			return past
		case atLeast(program.Int(0), ahead, 0):
			t = thisOrPast
		case t == thisPass && atLeast(ahead, program.Int(0), 1):
			return future
		default:
			return unknown
		}
	}
	if t == thisPass && len(s.passes) > 0 && disjoint(subs, nil, s.subs, nil) {
		return never
	}
	return t
}

// passesAhead returns how many passes of the site's k-th loop are still to come
// before it binds the element, or nil.
func passesAhead(subs []*expr, s *site, k int) *expr {
	loop := s.passes[k].scope.Loop
	for d, sub := range subs {
		step, linear := slope(s.subs[d], loop.Index)
		if !linear || mentions(s.subs[d], indicesOf(s.passes[k+1:])...) {
			continue
		}
		if loop.Down {
			step = step.Neg()
		}
		return program.LinearOf(program.Apply(program.OpMul, program.Number(num.Int(1).Quo(step)), minus(sub, s.subs[d]))).Expr()
	}
	return nil
}

// A dependency is what must have happened before an element has its final value.
type dependency struct {
	ref   *expr
	spots []spot
	// exact means that the element is absent unless one of spots is on the path.
	exact bool
}

// dependency reports false if the element may be bound after the end of r. The
// spots are then still those at which r itself may bind it.
func (c *compiler) dependency(ref *expr, r *region) (dependency, bool) {
	d, ok, matched := dependency{ref: ref, exact: true}, true, false
	for _, s := range c.sites[ref.Var] {
		t := c.timing(ref.Args, s, r)
		if t == never {
			continue
		}
		matched, d.exact = true, d.exact && t == thisPass
		if t == past {
			continue
		}
		settled := settledIn(s.spot, r)
		if ok = ok && settled && t <= thisOrPast; settled {
			d.spots = append(d.spots, s.spot)
		}
	}
	if !matched && len(ref.Args) > 0 {
		// It is out of range, which shows only once the array is there.
		d, ok = c.dependency(&expr{Op: program.OpRef, Var: ref.Var}, r)
		d.exact = false
	}
	d.exact = d.exact && matched
	return d, ok
}

// settledIn reports whether nothing happens at s after r has ended.
func settledIn(s spot, r *region) bool {
	return s.in.within(r) || s.reachedBy(r.start()) || exclusive(s, r.start())
}

// absentAt reports whether the element is sure not to be bound on the path to a spot.
func (d dependency) absentAt(at spot) bool {
	return d.exact && !slices.ContainsFunc(d.spots, func(s spot) bool { return !exclusive(s, at) })
}

// dropsOut reports whether e is absent if the elements that absent picks are.
func dropsOut(e *expr, absent func(ref *expr) bool) bool {
	if e == nil {
		return false
	}
	drops := func(arg *expr) bool { return dropsOut(arg, absent) }
	switch e.Op {
	case program.OpAnd, program.OpOr:
		return !slices.ContainsFunc(e.Args, func(arg *expr) bool { return !drops(arg) })
	case program.OpIn:
		return drops(e.Args[0])
	case program.OpLookup:
		return slices.ContainsFunc(e.Args[:min(len(e.Args), e.Aggregate.Keys())], drops)
	case program.OpPresent:
		return false
	}
	return e.Op == program.OpRef && absent(e) || slices.ContainsFunc(e.Args, drops)
}
