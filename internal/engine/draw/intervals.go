package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

// linear is a column of a feed as constant + factors[k]*sites[k], in the units of the quantities.
type linear struct {
	constant num.Num
	factors  [2]num.Num
}

// linearIn reads that off a few values of t, for at most two sites. It is a guess, which the machine checks.
func (r *run) linearIn(t *bounds.Term, sites []*bounds.Site) (l linear, ok bool) {
	at := func(values ...int64) num.Num {
		defer r.box.Undo(r.box.Mark())
		for k, s := range sites {
			r.box.Set(s.Q, bounds.Point(num.Int(values[k])))
		}
		x, _ := r.box.Eval(t)
		if ok = ok && x.IsPoint(); !ok {
			return num.Num{}
		}
		return x.Lo.Mul(sites[0].Scale)
	}
	ok = true
	l.constant = at(0, 0)
	l.factors = [2]num.Num{at(1, 0).Sub(l.constant), at(0, 1).Sub(l.constant)}
	return l, at(-1, -1).Add(l.factors[0]).Add(l.factors[1]).Equal(l.constant) && ok
}

// A segment is an interval as a place x and a size w: from x + before*w, for length + growth*w.
type segment struct {
	place, size            *bounds.Site // size is nil if all are alike
	before, length, growth num.Num
	sizes                  bounds.Interval
	// isEnd means that the second site prints x + w.
	isEnd bool
}

// segmentOf recognises the two ends, a start and a length, a centre and a radius, or a fixed length.
func (r *run) segmentOf(p *passes, t *bounds.Tally) (g segment, ok bool) {
	sites := slices.Compact(fedSites(t))
	if len(sites) > 2 && sites[0] == sites[2] {
		sites = sites[:2]
	}
	if len(t.Feeds) > 1 || len(sites) > 2 || slices.ContainsFunc(sites, func(s *bounds.Site) bool { return !r.isFree(s) }) {
		return g, false
	}
	for range sites {
		from, fromOK := r.linearIn(t.Feeds[0].Values[0], sites)
		to, toOK := r.linearIn(t.Feeds[0].Values[1], sites)
		g = segment{place: sites[0], before: from.factors[1], length: to.constant.Sub(from.constant), growth: to.factors[1].Sub(from.factors[1])}
		if len(sites) == 2 {
			g.size, g.sizes = sites[1], r.box.Range(sites[1].Q)
		}
		g.isEnd = to.factors == [2]num.Num{{}, one} && g.before.Sign() == 0
		if fromOK && toOK && from.factors[0] == one && (g.isEnd || to.factors[0] == one && g.growth.Sign() >= 0) {
			return g, g.narrowSizes(r, p)
		}
		slices.Reverse(sites)
	}
	return g, false
}

// narrowSizes reports whether any are left.
func (g *segment) narrowSizes(r *run, p *passes) bool {
	if g.isEnd {
		g.sizes = g.sizes.Sub(r.box.Range(g.place.Q))
		for _, o := range p.Orders {
			switch gap, _ := r.box.Eval(o.Gap); {
			case o.Low == g.place && o.High == g.size:
				g.sizes = g.sizes.Meet(bounds.AtLeast(gap.Lo))
			case o.Low == g.size && o.High == g.place:
				g.sizes = g.sizes.Meet(bounds.AtMost(gap.Lo.Neg()))
			}
		}
	}
	if g.growth.Sign() > 0 {
		g.sizes = g.sizes.Meet(bounds.AtLeast(g.length.Neg().Quo(g.growth).Ceil()))
	}
	return !g.sizes.IsEmpty()
}

// planIntervals lays the intervals side by side at their shortest, and cuts the room that is left at random: every
// other piece is the most that an interval can grow by.
func (r *run) planIntervals(p *passes, t *bounds.Tally) {
	g, ok := r.segmentOf(p, t)
	rows := r.likelyRows(p, t)
	if !ok || rows < 1 {
		return
	}
	places := r.box.Range(g.place.Q)
	if g.isEnd {
		places = places.Meet(r.box.Range(g.size.Q).Sub(bounds.Point(g.sizes.Lo)))
	}
	pitch := g.length.Add(g.growth.Mul(g.sizes.Lo)).Floor().Add(one)
	if !(new(span(places))).fitsWords() || places.IsEmpty() || pitch.Sign() <= 0 {
		return
	}
	rows = int(min(int64(rows), places.Hi.Sub(places.Lo).Quo(pitch).Floor().Add(one).Clamp64()))
	room := span(bounds.Interval{Lo: places.Lo, Hi: places.Hi.Sub(pitch.Mul(num.Int(int64(rows - 1))))}).coarse()
	cuts := make([]int64, 2*rows)
	r.fillShaped(cuts, &room, g.place)
	sortRanks(cuts)
	xs, ws := make([]int64, rows), make([]int64, rows)
	for k, row := range r.Permutation(rows) {
		if hasEnded(r.ctx, k) {
			return
		}
		var grown num.Num
		if most := g.sizes.Hi.Sub(g.sizes.Lo); g.growth.Sign() > 0 {
			if grown = room.step.Mul(num.Int(cuts[2*k+1] - cuts[2*k])).Quo(g.growth).Floor(); most.Less(grown) {
				grown = r.mode(g.size).proposer(false).rank(&r.random, new(span(bounds.Interval{Hi: most})))
			}
		}
		x := room.at(num.Int(cuts[2*k])).Add(pitch.Mul(num.Int(int64(k)))).Sub(g.before.Mul(grown)).Floor()
		w := g.sizes.Lo.Add(grown)
		if g.isEnd {
			w = w.Add(x)
		}
		xs[row], ws[row] = x.Clamp64(), w.Clamp64()
	}
	columns := []*column{r.supply(nil, xs, g.place)}
	if g.size != nil {
		columns = append(columns, r.supply(nil, ws, g.size))
	}
	for _, c := range columns {
		c.cond = t.Feeds[0].Cond
	}
	join(columns...)
	if shape := r.shapeOf(g.place); shape == Sorted || shape == Reversed {
		r.sortRows(p, columns[0], shape == Reversed)
	}
}
