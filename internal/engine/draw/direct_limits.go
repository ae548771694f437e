package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A limit is the other side of a comparison with a value, and gap what lies between the two.
type limit struct {
	value   func(*machine.State) (int64, machine.Status) // nil for the value of the pass before
	gap     int64
	isUpper bool
}

// integer is read for a value that can be anything between its limits.
func (d *director) integer(s *bounds.Site, actions []program.Action) (_ effect, rest []program.Action) {
	static := sizesIn(d.system.Static(s.Q))
	var limits []limit
	for _, a := range actions {
		other, l := limitOn(s.Read, a)
		switch {
		case other == nil:
			rest = append(rest, a)
		case isConstant(other):
			static = l.apply(static, other.Num.Clamp64())
		case isOfPassBefore(other, s):
			limits = append(limits, l)
		default:
			other.Walk(d.note)
			d.uses++
			// A size that some other value restricts has to be drawn before that one.
			d.isUnfit = d.isUnfit || s.IsSize && other.Has(func(e *program.Expr) bool { return e.Var != nil && d.system.Sizes[e.Var.ID] == 0 })
			l.value = d.code.Int(other)
			limits = append(limits, l)
		}
	}
	binds := d.isRead[s.Var.ID] || slices.ContainsFunc(s.Read.Subs, isComputed)
	if binds {
		d.uses++
	}
	return func(r *run) bool {
		n := static
		for _, l := range limits {
			if l.value == nil {
				if !r.isFirstPass {
					n = l.apply(n, r.latest[s.ID])
				}
			} else if v, status := l.value(r.state); status == machine.OK {
				n = l.apply(n, v)
			} else if status == machine.Undefined {
				return false
			}
		}
		var v int64
		if c := r.columnOf(s); c != nil {
			v = c.at(c.Next).Clamp64()
			c.Next++
		} else if n.lo <= n.hi {
			v = r.proposeNarrow(s, r.proposerOf(s), n)
		}
		r.latest[s.ID] = v
		r.out.number(s.Var.Spelling, num.Int(v))
		return n.lo <= v && v <= n.hi && (!binds || r.state.BindNumber(s.Read, num.Int(v)))
	}, rest
}

func (l limit) apply(n narrow, v int64) narrow {
	if v = max(-2*farthestNarrow, min(v, 2*farthestNarrow)); l.isUpper {
		n.hi = min(n.hi, v-l.gap)
	} else {
		n.lo = max(n.lo, v+l.gap)
	}
	return n
}

// limitOn returns what a compares with the value of read, if that is an integer which is the same before the read.
func limitOn(read *program.Read, a program.Action) (*program.Expr, limit) {
	check, ok := a.(*program.Check)
	if !ok || !isOrder(check) {
		return nil, limit{}
	}
	changes := func(e *program.Expr) bool { return e.Aggregate != nil || e.Var == read.Var && !isNeighbour(e, read) }
	for side, own := range check.Test.Args {
		if other := check.Test.Args[1-side]; own.IsLatest() && own.Var == read.Var && other.Kind == program.Whole && !other.Has(changes) {
			l := limit{isUpper: side == 0}
			if check.Test.Op == program.OpLt {
				l.gap = 1
			}
			return other, l
		}
	}
	return nil, limit{}
}

// isNeighbour reports whether e is an element at a fixed distance from the one that is read, as a_{i-1} is.
func isNeighbour(e *program.Expr, read *program.Read) bool {
	if e.Op != program.OpRef || e.Current || len(e.Args) != len(read.Subs) {
		return false
	}
	for k, sub := range read.Subs {
		if away := program.Difference(e.Args[k], sub); len(away.Parts) == 0 && away.Constant.Sign() != 0 {
			return true
		}
	}
	return false
}

// isOfPassBefore reports whether e is what s printed in the pass before, and is missing in the first.
func isOfPassBefore(e *program.Expr, s *bounds.Site) bool {
	l, subs := s.Region.Loop, s.Read.Subs
	if l == nil || l.Source.Down || e.Op != program.OpRef || e.Var != s.Var || e.Strict != 0 || len(s.Var.Reads) > 1 || len(subs) == 0 {
		return false
	}
	index, last := program.IndexRef(l.Source.Index), len(subs)-1
	isOuter := func(own, other *program.Expr) bool { return own.Equal(other) && !isComputed(own) && !own.Equal(index) }
	return subs[last].Equal(index) && program.Same(e.Args[last], program.Apply(program.OpSub, index, program.Int(1))) &&
		slices.EqualFunc(subs[:last], e.Args[:last], isOuter)
}

// isComputed reports whether a subscript is more than an index, and so could be undefined or come twice.
func isComputed(sub *program.Expr) bool { return sub.Op != program.OpIndex }
