package draw

import (
	"slices"
	"sort"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Where all pairs of rows must keep apart, as circles or rectangles do, the first few would take all the room.
// So the plan gives each its share: of n rows with d coordinates, a part in about n^(1/d) of each.

// A packing is such a constraint on the passes of a loop.
type packing struct {
	// The constraint is the easier the less each of extents is, and no direction is the better one for coordinates.
	extents, coordinates []*bounds.Site
}

// packingOf returns the first that l has, or nil.
func packingOf(l *bounds.Loop) *packing {
	for _, n := range l.Source.Body {
		sweep, isSweep := n.(*program.Sweep)
		if !isSweep || sweep.OnlyCheck() == nil {
			continue
		}
		var found packing
		for _, s := range l.Body.Sites {
			if s.Read == nil || s.Kind != bounds.Number {
				continue
			}
			switch trendOf(sweep.OnlyCheck().Test, s.Var) {
			case falls:
				found.extents = append(found.extents, s)
			case rises | falls:
				found.coordinates = append(found.coordinates, s)
			}
		}
		if found.extents != nil && found.coordinates != nil {
			return &found
		}
	}
	return nil
}

// A trend is what a number, or the truth of a condition, may do as a variable grows.
type trend uint8

const (
	rises trend = 1 << iota
	falls
)

func (t trend) turned() trend { return t&rises<<1 | t&falls>>1 }

// trendOf guesses that whatever is no difference is positive.
func trendOf(e *program.Expr, v *program.Var) (t trend) {
	if e.Op == program.OpRef && e.Var == v {
		return rises
	}
	for k, arg := range e.Args {
		own, isSigned := trendOf(arg, v), arg.Has(func(part *program.Expr) bool { return part.Op == program.OpSub || part.Op == program.OpNeg })
		switch op := e.Op; {
		case op == program.OpNeg, op == program.OpNot, k == 1 && (op == program.OpSub || op == program.OpDiv),
			k == 0 && (op == program.OpLt || op == program.OpLe):
			t |= own.turned()
		case op == program.OpAdd, op == program.OpSub, op == program.OpDiv, op == program.OpLt, op == program.OpLe,
			op == program.OpAnd, op == program.OpOr, e.Builtin == builtin.Min, e.Builtin == builtin.Max,
			!isSigned && (op == program.OpMul || op == program.OpPow):
			t |= own
		default:
			t |= own | own.turned()
		}
	}
	return t
}

// fewestPacked is how many rows find their room without a plan.
const fewestPacked = 8

// planPacking gives a column to each extent that could pass its share, which each failure halves.
func (r *run) planPacking(p *passes) {
	sites := slices.Concat(p.packing.coordinates, p.packing.extents)
	if p.count < fewestPacked || slices.ContainsFunc(sites, func(s *bounds.Site) bool {
		return !r.box.Range(s.Q).IsFinite() || r.box.Range(s.Q).IsEmpty()
	}) {
		return
	}
	side := sort.Search(p.count, func(side int) bool {
		places, _ := num.Int(int64(side)).Pow(num.Int(int64(len(p.packing.coordinates))))
		return num.Int(int64(p.count)).Cmp(places) <= 0
	})
	// A radius counts twice, and rows that fall at random need about twice the room of those in a grid.
	shares, least, room := num.Int(int64(4*side)<<min(p.try+r.strategy.attempt, 16)), num.Num{}, num.Inf
	for _, s := range p.packing.extents {
		least = num.Max(least, num.Max(r.box.Range(s.Q).Lo, one).Quo(s.Scale))
	}
	for _, s := range p.packing.coordinates {
		room = num.Min(room, r.spread(p, s, least.Mul(shares)))
	}
	for _, s := range p.packing.extents {
		_, isPushed := r.options.Modes[s.Var]
		if !r.isFree(s) || isPushed || r.ways.of(s).spans != nil && r.followsWays {
			continue
		}
		d := r.domainOf(s).coarse()
		if d.isEmpty() || d.lo.Sign() < 0 {
			continue
		}
		if last := d.rank(room.Quo(shares).Mul(s.Scale)); last.Less(d.last) {
			d.last = last
			ranks := make([]int64, p.count)
			r.fillShaped(ranks, &d, s)
			r.arrange(s, ranks)
			r.supply(&d, ranks, s)
		}
	}
}

// spread returns the width within which a coordinate is drawn. If its mode would crowd the rows
// into less than they need, it gets a column of that width, around a value of that mode.
func (r *run) spread(p *passes, s *bounds.Site, needed num.Num) (width num.Num) {
	x, d := r.box.Range(s.Q), r.domainOf(s).coarse()
	if d.isEmpty() || !r.isFree(s) {
		return x.Hi.Sub(x.Lo).Quo(s.Scale)
	}
	proposer := r.proposerOf(s)
	ranks, fixed := proposer.window(&d)
	if width = d.at(ranks.Hi).Sub(d.at(ranks.Lo)).Quo(s.Scale); fixed && (needed.Less(width) || proposer.isUniform()) {
		return width
	}
	span := needed.Mul(s.Scale)
	low := num.Max(x.Lo, num.Min(d.at(proposer.rank(&r.random, &d)).Sub(span.Quo(two)), x.Hi.Sub(span)))
	first, last := d.rank(low), d.rank(low.Add(span))
	values := make([]int64, 2*p.count) // with spares, for the rows that meet
	r.Fill(values, first.Clamp64(), uint64(last.Sub(first).Clamp64()))
	r.supply(&d, values, s).movable = true
	return d.at(last).Sub(d.at(first)).Quo(s.Scale)
}
