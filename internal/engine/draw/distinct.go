package draw

import (
	"context"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

// planDistinct deals the rows of a distinct or a permutation from a shuffled deck.
func (r *run) planDistinct(p *passes, t *bounds.Tally) {
	sites, width := fedSites(t), len(t.Feeds[0].Args)
	if len(sites) != width*len(t.Feeds) || width > 1 && len(t.Feeds) > 1 {
		return
	}
	if slices.ContainsFunc(sites, func(s *bounds.Site) bool {
		return !canTable(s) || !r.box.Range(s.Q).IsFinite() || s.Scale != sites[0].Scale && width == 1
	}) {
		return
	}
	s := sites[0]
	// A value that its own condition exempts, as in distinct(a_i if a_i != -1), may repeat; a deck holds it once.
	if cond := t.Feeds[0].Cond; t.Aggregate.Builtin == builtin.Distinct && cond != nil &&
		slices.ContainsFunc(sites, func(s *bounds.Site) bool { return slices.Contains(cond.Quantities(), s.Q) }) {
		return
	}
	alone := len(sites) == 1 && s.Region == p.Body
	if alone && p.Chain != nil && slices.Contains(p.Chain.Sites, s) {
		return
	}
	rows := r.likelyRows(p, t)
	if width > 1 {
		r.planTuples(p, t, sites, rows)
		return
	}
	d := r.domainOf(s)
	for _, other := range sites[1:] {
		if own := r.domainOf(other); !own.last.Equal(d.last) || !own.at(num.Num{}).Equal(d.at(num.Num{})) {
			if t.Aggregate.Builtin != builtin.Permutation {
				return
			}
			d = span(r.box.Range(other.Q).Hull(bounds.Interval{Lo: d.at(num.Num{}), Hi: d.at(d.last)}))
		}
	}
	if d = d.coarse(); d.isEmpty() || alone && s.Kind == bounds.Number && t.Feeds[0].Cond == nil && !r.hasRoomForDifferent(p.count) {
		return
	}
	var c *column
	switch sparse := num.Int(int64(rows)).Mul(num.Int(256)).Less(d.last); {
	case alone && p.sumOn(s) != nil && t.Feeds[0].Cond == nil:
		c = r.supplyDrawn(&d, func() []int64 {
			ranks := r.ascending(p, s, d, p.count, []int64{1})
			chance.Shuffle(&r.Rand, ranks, len(ranks))
			r.arrange(s, ranks[:min(rows, len(ranks))])
			return ranks
		}, sites...)
	case p.aimsAt(s), sparse && r.proposerOf(s).isUniform() && !r.shapeOf(s).ofArray() && p.Chain == nil:
		// Few draws will collide, and those are drawn again.
	case d.last == num.Int(int64(rows-1)) && d.members == nil && d.step == one && !d.prime && d.fitsWords() && !r.shapeOf(s).ofArray():
		order, lo := r.Permutation(rows), d.lo.Clamp64()
		unpack := func(dst []int64, from int) {
			for i, v := range order[from : from+len(dst)] {
				dst[i] = lo + int64(v)
			}
		}
		c = r.supplyPacked(rows, unpack, sites...)
		c.redraw = func() bool {
			c.Values, c.Unpack = nil, unpack
			r.Permute(order)
			return true
		}
		from, _ := r.box.Known(t.From)
		to, _ := r.box.Known(t.To)
		whole := t.From == nil || t.Feeds[0].Args[0].Offset == 0 && from == d.lo && to == d.at(d.last) && s.Scale == one
		if whole && alone && rows == p.count && p.pinned == nil {
			r.vouch(p, t, c)
		}
	default:
		c = r.supplyDrawn(&d, func() []int64 {
			ranks := r.shapedDeck(s, &d, rows)
			r.arrange(s, ranks[:min(rows, len(ranks))])
			return ranks
		}, sites...)
	}
	if c == nil {
		return
	}
	if c.movable = true; len(t.Feeds) == 1 {
		c.cond = t.Feeds[0].Cond
	}
}

// likelyRows returns how many rows to plan for t. Sizes still to be drawn by a
// narrow mode stay far below their bounds; search finds any rows past the table.
func (r *run) likelyRows(p *passes, t *bounds.Tally) int {
	total, likely := r.box.Range(t.Total), r.out.limit/2
	switch r.size {
	case Min, Small:
		likely = min(likely, smallMost*min(max(total.Lo.Clamp64(), 0), maxPasses)+1<<12)
	case Log, Edge:
		likely = min(likely, max(total.Lo.Clamp64(), 1<<20))
	}
	return int(min(total.Hi.Clamp64(), max(int64(p.count), likely), maxPasses))
}

// shapedDeck is deck, in the way that was asked for s.
func (r *run) shapedDeck(s *bounds.Site, d *domain, count int) []int64 {
	if r.shapeOf(s) == CollidingCPP && !d.last.Less(num.Int(2*int64(count))) {
		if ranks := hugepage.Make[int64](count); r.collide(CollidingCPP, ranks, d, false) {
			return ranks
		}
	}
	if window, fixed := r.proposerOf(s).window(d); fixed && r.ways.of(s).spans != nil {
		return r.deckAround(d, count, window)
	}
	return r.deck(d, count, r.mode(s))
}

// deck returns at least count different ranks of d, or all that it has, in random order.
func (r *run) deck(d *domain, count int, mode Mode) []int64 {
	last, need := d.last.Clamp64(), int64(count)
	if need > last || count == 0 {
		return r.distinct(r.ctx, last+1, int(min(need, last+1)))
	}
	if mode == Edge {
		low := r.Between(need/2, need-need/2)
		ranks := r.distinct(r.ctx, need, count)
		for i, rank := range ranks {
			if rank >= low {
				ranks[i] += last + 1 - need
			}
		}
		return ranks
	}
	return r.deckAround(d, count, r.window(d, mode, false))
}

// deckAround is deck for a window, which it widens if need be.
func (r *run) deckAround(d *domain, count int, window bounds.Interval) []int64 {
	last, need := d.last.Clamp64(), int64(count)
	if need > last {
		return r.distinct(r.ctx, last+1, int(last+1))
	}
	lo, hi := window.Lo.Clamp64(), window.Hi.Clamp64()
	if short := need - (hi - lo + 1); short > 0 {
		lo = max(0, min(lo-short/2, last+1-need))
		hi = lo + need - 1
	}
	ranks := r.distinct(r.ctx, hi-lo+1, count)
	for i := 0; lo > 0 && i < len(ranks); i++ {
		ranks[i] += lo
	}
	return ranks
}

// distinct returns at least count different numbers below n, in random order. If
// n is not much more than count it returns them all, so that there are spares.
func (r *random) distinct(ctx context.Context, n int64, count int) []int64 {
	if n <= min(2*int64(count)+8, maxPasses) {
		all := hugepage.Make[int64](int(n))
		for i, v := range r.Permutation(int(n)) {
			all[i] = int64(v)
		}
		return all
	}
	chosen, seen := hugepage.Make[int64](count), newKeySet(count)
	for i := range chosen {
		if hasEnded(ctx, i) {
			for k := range chosen {
				chosen[k] = int64(k)
			}
			break
		}
		// Probing keeps a Source that repeats itself from looping for ever.
		for chosen[i] = r.Between(0, n-1); !seen.add(uint64(chosen[i])); {
			if chosen[i] = (chosen[i] + 1) % n; r.Source == nil {
				chosen[i] = r.Between(0, n-1)
			}
		}
	}
	return chosen
}

// planTuples numbers the combinations of the columns' values, and deals those.
func (r *run) planTuples(p *passes, t *bounds.Tally, sites []*bounds.Site, rows int) {
	domains, mode := make([]domain, len(sites)), r.mode(sites[0])
	var all num.Num
	// Under a narrow mode, each column widens until there are enough combinations.
	for side := num.Int(smallMost); ; side = side.Mul(two) {
		clipped := false
		all = one
		for k, s := range sites {
			d := r.domainOf(s)
			if mode != Random && side.Less(d.last) && d.members == nil {
				start := num.Min(r.window(&d, mode, false).Lo, d.last.Sub(side))
				d.lo, d.last, clipped = d.at(start), side, true
			}
			domains[k], all = d, all.Mul(d.last.Add(one))
		}
		if !clipped || num.Int(4*int64(rows)).Less(all) {
			break
		}
	}
	if all.Sign() <= 0 || num.Int(256*int64(rows)+4096).Less(all) {
		return
	}
	columns := make([]*column, len(sites))
	codes := r.distinct(r.ctx, all.Clamp64(), int(min(all.Clamp64(), int64(rows)<<min(len(p.Orders), 16))))
	for k := range sites {
		ranks, radix := hugepage.Make[int64](len(codes)), domains[k].last.Clamp64()+1
		for i := range codes {
			ranks[i], codes[i] = codes[i]%radix, codes[i]/radix
		}
		columns[k] = r.supply(&domains[k], ranks, sites[k])
		columns[k].cond = t.Feeds[0].Cond
	}
	join(columns...)
	for _, o := range p.Orders {
		low, high := slices.Index(sites, o.Low), slices.Index(sites, o.High)
		if gap, known := r.box.Known(o.Gap); known && low >= 0 && high >= 0 {
			keepRows(columns, func(row int) bool { return !columns[high].at(row).Less(columns[low].at(row).Add(gap)) })
		}
	}
}

func keepRows(columns []*column, keep func(row int) bool) {
	kept := 0
	for row := range columns[0].Values {
		if keep(row) {
			for _, c := range columns {
				c.Values[kept] = c.Values[row]
			}
			kept++
		}
	}
	for _, c := range columns {
		c.Values, c.Rows = c.Values[:kept], kept
	}
}
