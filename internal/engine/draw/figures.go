package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/figure"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

// axesOf returns the sites of the two coordinates of a polygon, or nil unless each has one of its own.
func axesOf(t *bounds.Tally) []*bounds.Site {
	x, y := t.Feeds[0].Sites(0), t.Feeds[0].Sites(1)
	if len(t.Feeds) > 1 || len(x) != 1 || len(y) != 1 || x[0] == y[0] {
		return nil
	}
	return []*bounds.Site{x[0], y[0]}
}

// planFigure builds a polygon on the ranks of its coordinates. It starts in the box that their modes ask for, and
// doubles that until the corners fit.
func (r *run) planFigure(p *passes, t *bounds.Tally) {
	axes, n := axesOf(t), r.plannedRows(p, t)
	if axes == nil || n < 3 || !r.isFree(axes[0]) || !r.isFree(axes[1]) || !r.hasRoom(int64(n)) {
		return
	}
	var domains [2]domain
	var low, size, last figure.Point
	mirrored := false
	for k, s := range axes {
		if domains[k] = r.domainOf(s).coarse(); domains[k].isEmpty() {
			return
		}
		window := bounds.Interval{Hi: domains[k].last}
		if mode := r.mode(s); mode != Edge {
			window = r.window(&domains[k], mode, false)
		}
		low[k], size[k], last[k] = window.Lo.Clamp64(), window.Hi.Sub(window.Lo).Clamp64(), domains[k].last.Clamp64()
		if p.pinned != nil {
			size[k] = min(size[k], last[k]/2) // which leaves room to move it
		}
		l, _ := r.linearIn(t.Feeds[0].Values[k], axes[k:k+1])
		mirrored = mirrored != (l.factors[0].Sign() < 0)
	}
	build := figure.Simple
	if t.Aggregate.Builtin == builtin.Convex {
		build = figure.Convex
	}
	// A Source that repeats itself would never find another point.
	rand := seeded(r.Below(1<<32), 0)
	corners := build(&rand.Rand, n, size)
	for ; corners == nil && size != last; corners = build(&rand.Rand, n, size) {
		for k := range size {
			size[k] = min(2*size[k]+1, last[k])
			low[k] = min(low[k], last[k]-size[k])
		}
	}
	if corners == nil {
		return
	}
	if mirrored {
		slices.Reverse(corners)
	}
	first := r.Intn(n)
	if r.strategy.startsAtLeastCorner(p.try) {
		first = slices.Index(corners, slices.MinFunc(corners, figure.Compare))
	}
	if p.pinned != nil && n == p.count {
		first, low = r.pinFigure(p, axes, &domains, corners, first, low)
	}
	var columns []*column
	for k, s := range axes {
		ranks := make([]int64, n)
		for i := range ranks {
			ranks[i] = low[k] + corners[(first+i)%n][k]
		}
		columns = append(columns, r.supply(&domains[k], ranks, s))
	}
	join(columns...)
	for _, c := range columns {
		c.cond, c.movable = t.Feeds[0].Cond, false
	}
}

// pinFigure turns and moves a polygon so that the first pass that a constraint singles out, as x_1 = 0 does, gets a
// corner that suits it. It returns the corner to start with and what to add to each, or those given if nothing fits.
func (r *run) pinFigure(p *passes, axes []*bounds.Site, domains *[2]domain, corners []figure.Point, first int, low figure.Point) (int, figure.Point) {
	var wanted, shifts [2]bounds.Interval
	for k, s := range axes {
		wanted[k] = bounds.Interval{Hi: domains[k].last}
		r.previewPass(p, p.pinned[0], func() { wanted[k] = domains[k].ranksIn(r.box.Range(s.Q)) })
		least, most := corners[0][k], corners[0][k]
		for _, c := range corners {
			least, most = min(least, c[k]), max(most, c[k])
		}
		shifts[k] = bounds.Interval{Lo: num.Int(-least), Hi: domains[k].last.Sub(num.Int(most))}
	}
	for turn := range corners {
		c := corners[(first+turn+p.pinned[0])%len(corners)]
		x := shifts[0].Meet(wanted[0].Sub(bounds.Point(num.Int(c[0]))))
		if y := shifts[1].Meet(wanted[1].Sub(bounds.Point(num.Int(c[1])))); !x.IsEmpty() && !y.IsEmpty() {
			return first + turn, figure.Point{r.Between(x.Lo.Clamp64(), x.Hi.Clamp64()), r.Between(y.Lo.Clamp64(), y.Hi.Clamp64())}
		}
	}
	return first, low
}

// fewCorners is the most that a convex polygon may have for the search to find it by itself.
const fewCorners = 4

// limitCorners keeps a convex polygon to the corners that can be built within its coordinates. The look-ahead knows
// only a bound that is a fifth too high.
func (r *run) limitCorners() {
	for _, limit := range r.cornerLimits() {
		r.box.Try(r.system.Root, limit.total, bounds.AtMost(num.Int(int64(max(limit.most, fewCorners)))))
	}
}

type cornerLimit struct {
	total bounds.Quantity
	most  int
}

func (pl *plan) findCornerLimits() (limits []cornerLimit) {
	for _, t := range pl.system.Tallies {
		if t.Predicates == nil || t.Aggregate.Builtin != builtin.Convex || t.Guard != nil || axesOf(t) == nil {
			continue
		}
		var size figure.Point
		for k, s := range axesOf(t) {
			size[k] = min(pl.system.Lattice(s.Q).Size(pl.system.Static(s.Q)).Clamp64()-1, maxRank)
		}
		// Beyond this many, finding the limit would take long.
		const most = 1 << 22
		if asked := pl.system.Static(t.Total).Hi.Clamp64(); asked <= most {
			limits = append(limits, cornerLimit{t.Total, figure.MostCorners(size, int(asked))})
		}
	}
	return limits
}
