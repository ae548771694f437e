package draw

import (
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/figure"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Where all pairs of rows must keep apart, as circles or rectangles do, the first few would take all the room.
// So the plan cuts the room into a cell for each row, and keeps the row inside that.

// A packing is such a constraint on the passes of a loop.
type packing struct {
	// Each axis has one coordinate, or the lower and the upper side of a box.
	axes [][]*bounds.Site
	// extents reach out from the coordinates, as a radius or a width does.
	extents []*bounds.Site
	// mayOverlap means that the rows keep apart from those of another list, and so only have to leave it room.
	mayOverlap bool
	// isPartial means that the values of two rows may exempt them, as different colours do.
	isPartial bool
	// coincide is the constraint on two of the smallest rows in one place. It is nil if that takes more than numbers.
	coincide func(*machine.State) (bool, machine.Status)
}

// packingOf returns the first that l has, or nil.
func (pl *plan) packingOf(l *bounds.Loop) *packing {
	for _, atom := range pl.program.Atoms {
		if len(atom.Free) != 2 {
			continue
		}
		byTrend, mayOverlap := map[trend][]*bounds.Site{}, true
		for _, s := range l.Body.Sites {
			if s.Read != nil && s.Kind == bounds.Number && s.Var.Dims == 1 {
				t := trendOf(atom.Test, s.Var)
				byTrend[t], mayOverlap = append(byTrend[t], s), mayOverlap && !isInBothRows(atom, s.Var)
			}
		}
		found := &packing{extents: byTrend[falls], mayOverlap: mayOverlap}
		for _, s := range byTrend[rises|falls] {
			found.axes = append(found.axes, []*bounds.Site{s})
		}
		for _, o := range l.Orders {
			if k := slices.Index(found.extents, o.High); k >= 0 && slices.Contains(byTrend[rises], o.Low) && atom.Test.Op == program.OpOr {
				found.axes, found.extents = append(found.axes, []*bounds.Site{o.Low, o.High}), slices.Delete(found.extents, k, k+1)
			}
		}
		if sites := found.sites(); found.axes != nil && len(sites) > len(found.axes) &&
			!slices.ContainsFunc(sites, func(s *bounds.Site) bool { return s.Scale != sites[0].Scale }) {
			found.coincide, found.isPartial = pl.inOnePlace(atom, found), exemptsPairs(atom)
			return found
		}
	}
	return nil
}

func exemptsPairs(atom *program.Atom) bool {
	isElement := func(e *program.Expr) bool { return e.Op == program.OpRef && e.Var.Dims > 0 }
	return atom.Cond.Has(isElement) ||
		atom.Test.Has(func(e *program.Expr) bool {
			return (e.Op == program.OpEq || e.Op == program.OpNe) && isElement(e.Args[0]) && isElement(e.Args[1])
		})
}

// inOnePlace compiles the test of atom with each extent and upper side at its least positive value, and all other elements at 0.
func (pl *plan) inOnePlace(atom *program.Atom, pk *packing) func(*machine.State) (bool, machine.Status) {
	if atom.Test.Has(func(e *program.Expr) bool {
		return e.Aggregate != nil || e.Op == program.OpMember || e.Var != nil && (e.Op != program.OpRef || !e.Kind.IsNumber())
	}) {
		return nil
	}
	values := map[*program.Var]num.Num{}
	for _, s := range pk.extents {
		values[s.Var] = num.Max(pl.system.Static(s.Q).Lo, one).Quo(s.Scale)
	}
	for _, axis := range pk.axes {
		for _, upper := range axis[1:] {
			values[upper.Var] = one.Quo(upper.Scale)
		}
	}
	return pl.code.Bool(atom.Test.Rewrite(func(e *program.Expr) *program.Expr {
		switch {
		case e.Op == program.OpIndex:
			return program.Int(int64(1 + slices.Index(atom.Free, e.Index)))
		case e.Op == program.OpRef && e.Var.Dims > 0:
			return program.Number(values[e.Var])
		}
		return e
	}))
}

// keepsApart tells a packing from a constraint that only has its form, such as |x_i - x_j| + r_i + r_j <= 100.
func (p *packing) keepsApart(state *machine.State) bool {
	if p.coincide == nil {
		return true
	}
	holds, status := p.coincide(state)
	return !holds || status != machine.OK
}

// isInBothRows reports whether an atom with two free indices reads the element of v at each.
func isInBothRows(atom *program.Atom, v *program.Var) bool {
	return !slices.ContainsFunc(atom.Free, func(i *program.Index) bool {
		return !atom.Test.Has(func(e *program.Expr) bool { return e.Var == v && len(e.Args) == 1 && e.Args[0].Index == i })
	})
}

func (p *packing) sites() []*bounds.Site { return append(slices.Concat(p.axes...), p.extents...) }

const (
	// fewestPacked is how many rows find their room without a plan.
	fewestPacked = 6
	// mostRepaired is how many a repair soon parts.
	mostRepaired = 128
)

// planPacking fills a table, unless chance would keep the rows apart. It keeps all of them apart,
// so a partial packing of few rows waits until chance and repair have failed.
func (r *run) planPacking(p *passes) {
	pk, sites, turn := p.packing, p.packing.sites(), p.try+r.strategy.attempt
	waits := pk.isPartial && p.count <= mostRepaired && (turn == 0 || r.draft > 0 || r.mayRepair())
	if p.count < fewestPacked || waits || !pk.keepsApart(r.state) {
		return
	}
	ranges := map[*bounds.Site]narrow{}
	for _, s := range sites {
		_, isPushed := r.options.Modes[s.Var]
		if isPushed || !canTable(s) || r.isSupplied(s) || !r.box.Range(s.Q).IsFinite() {
			return
		}
		d, isNarrow := r.domainOf(s), false
		if ranges[s], isNarrow = d.narrow(); !isNarrow {
			return
		}
	}
	least, most := int64(1), int64(1) // of half a row's width
	for _, s := range pk.extents {
		least, most = max(least, ranges[s].lo), max(most, ranges[s].hi)
	}
	room, limits := r.roomOf(pk, ranges)
	if !pk.isCrowded(room, most, p.count) {
		return
	}
	cells := figure.Cells(&r.Rand, room, limits, 2*least+1, p.count)
	if cells == nil {
		return
	}
	// Rows along one axis may have to come in order.
	if len(pk.axes) > 1 || turn%3 == 0 {
		chance.Shuffle(&r.Rand, cells, len(cells))
	}
	values := map[*bounds.Site][]int64{}
	for _, cell := range cells {
		r.fillCell(pk, cell, ranges, func(s *bounds.Site, v int64) {
			values[s] = append(values[s], min(max(v, ranges[s].lo), ranges[s].hi))
		})
	}
	if pk.mayOverlap && pk.extents != nil {
		sites = pk.extents
	}
	var table []*column
	for _, s := range sites {
		table = append(table, r.supply(nil, values[s], s))
	}
	join(table...)
}

// roomOf returns the box that the modes of the coordinates ask for, and the one that their bounds allow.
func (r *run) roomOf(pk *packing, ranges map[*bounds.Site]narrow) (room, limits figure.Box) {
	for _, axis := range pk.axes {
		whole := figure.Span{Lo: ranges[axis[0]].lo, Hi: ranges[axis[len(axis)-1]].hi}
		asked, d := whole, r.domainOf(axis[0])
		if proposer := r.proposerOf(axis[0]); !proposer.isUniform() {
			if ranks, fixed := proposer.window(&d); fixed {
				asked = figure.Span{Lo: d.at(ranks.Lo).Clamp64(), Hi: d.at(ranks.Hi).Clamp64()}
			}
		}
		room, limits = append(room, asked), append(limits, whole)
	}
	return room, limits
}

// isCrowded reports whether some two of so many random rows, each at most so wide, are likely to meet.
func (p *packing) isCrowded(room figure.Box, halfWidth int64, rows int) bool {
	meetings := num.Int(int64(rows)).Mul(num.Int(int64(rows)))
	for k, span := range room {
		if len(p.axes[k]) == 1 {
			meetings = meetings.Mul(num.Min(one, num.Frac(2*halfWidth, span.Hi-span.Lo+1)))
		}
	}
	return one.Less(meetings)
}

// fillCell draws the values of a row. Its extents follow their modes, as far as the cell lets them.
func (r *run) fillCell(pk *packing, cell figure.Box, ranges map[*bounds.Site]narrow, put func(*bounds.Site, int64)) {
	fitting, margin := int64(math.MaxInt64), int64(0)
	for _, span := range cell {
		fitting = min(fitting, (span.Hi-span.Lo)/2)
	}
	for _, s := range pk.extents {
		within := ranges[s]
		within.hi = max(within.lo, min(within.hi, fitting))
		extent := r.proposerOf(s).value(&r.random, within)
		margin = max(margin, extent)
		put(s, extent)
	}
	for k, axis := range pk.axes {
		lo, hi := cell[k].Lo+margin, cell[k].Hi-margin
		if len(axis) == 1 || lo == hi {
			for _, s := range axis {
				put(s, r.Between(lo, hi))
			}
			continue
		}
		middle := lo + (hi-lo)/2
		put(axis[0], r.Between(lo, middle))
		put(axis[1], r.Between(middle+1, hi))
	}
}
