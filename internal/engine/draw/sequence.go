package draw

import (
	"cmp"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

// Sorted, distinct and summed arrays are one construction. Values that are at
// least a gap apart are, less the gaps, any values in a shorter range: draw
// those, or split a total into them, then sort and put the gaps back.

// sumOn returns the binding budget that adds up s over a loop with nothing nested in it.
func (p *passes) sumOn(s *bounds.Site) *budget {
	for i := range p.budgets {
		if b := &p.budgets[i]; p.leaf && b.Site == s && b.aim == exactly {
			return b
		}
	}
	return nil
}

// loose returns count ranks of d in no order, with room left for gaps between
// them that add up to rise, and in all to lift. It returns nil if there is no room.
func (r *run) loose(p *passes, s *bounds.Site, d domain, count int, rise, lift num.Num) []int64 {
	if d.last = d.last.Sub(rise); d.isEmpty() {
		return nil
	}
	if b := p.sumOn(s); b != nil && d.members == nil && !d.prime && count == p.count {
		total := b.target.Sub(d.lo.Mul(num.Int(int64(count)))).Quo(d.step).Floor().Sub(lift)
		if small, ok := total.Int64(); ok && small <= maxRank {
			b.tabled = true
			return r.split(small, count, d.last.Clamp64(), r.splitStyle(&r.random, p, b))
		}
	}
	ranks := hugepage.Make[int64](count)
	r.fillShaped(ranks, r.proposing(d), s)
	return ranks
}

// rankGap returns how many ranks of d make up at least gap.
func rankGap(d *domain, gap num.Num) int64 {
	if d.members != nil {
		return int64(max(gap.Sign(), 0))
	}
	return max(gap.Quo(d.step).Ceil().Clamp64(), 0)
}

// ascending returns rows times len(gaps) ranks, each above the one before by the gap in turn.
func (r *run) ascending(p *passes, s *bounds.Site, d domain, rows int, gaps []int64) []int64 {
	var step num.Num
	for _, gap := range gaps {
		step = step.Add(num.Int(gap))
	}
	count := num.Int(int64(rows))
	rise := step.Mul(count).Sub(num.Int(gaps[len(gaps)-1]))
	var ranks []int64
	if window, alike := r.sortedWindow(p, s, d, rise); alike {
		ranks = hugepage.Make[int64](rows * len(gaps))
		r.FillSorted(ranks, window.Lo.Clamp64(), uint64(window.Hi.Sub(window.Lo).Clamp64()))
	} else {
		ranks = r.loose(p, s, d, rows*len(gaps), rise, rise.Mul(count).Quo(two))
		sortRanks(ranks)
	}
	var offset int64
	for i := 0; i < len(ranks); i += len(gaps) {
		for k, gap := range gaps {
			ranks[i+k] += offset
			offset += gap
		}
	}
	return ranks
}

// sortedWindow returns the ranks from which loose would draw each alike, if it would.
func (r *run) sortedWindow(p *passes, s *bounds.Site, d domain, rise num.Num) (window bounds.Interval, alike bool) {
	if d.last = d.last.Sub(rise); !r.version.trustsChance || d.isEmpty() || r.Source != nil || p.sumOn(s) != nil || r.shapeOf(s).repeats() {
		return window, false
	}
	return r.listed(s, r.mode(s).proposer(false)).window(r.proposing(d))
}

// planChain plans the sites that an order runs through.
func (r *run) planChain(p *passes) {
	chain := p.Chain
	first, last := chain.Sites[0], chain.Sites[len(chain.Sites)-1]
	if c := r.columnOf(first); c != nil {
		// A list of parents that each come before their child stays one when it is sorted.
		c.movable = c.movable || r.version.repairs && first.Below && !chain.Down && c.siblings == nil && c.through == nil
		r.sortRows(p, c, chain.Down)
		return
	}
	x := r.box.Range(first.Q).Hull(r.box.Range(last.Q))
	if !x.IsFinite() || slices.ContainsFunc(chain.Sites, func(s *bounds.Site) bool { return !canTable(s) || r.isSupplied(s) }) {
		return
	}
	d := r.domainOf(first)
	if first != last {
		d = span(x)
	}
	// Only the register machine's plans are drawn again, so no other need outlive this call.
	c := &r.chain
	if r.inBlock {
		c = new(chainPlan)
	}
	*c = chainPlan{passes: *p, values: d.coarse(), gaps: c.gaps[:0]}
	for _, term := range chain.Gaps {
		least, _ := r.box.Eval(term)
		gap := rankGap(&c.values, least.Lo)
		if first == last && p.distinctOn(first) {
			gap = max(gap, 1)
		}
		c.gaps = append(c.gaps, gap)
	}
	c.ends, c.tapers = r.taper(p, &c.values, c.gaps)
	for k, s := range chain.Sites {
		if r.inBlock {
			kept := c
			r.supplyDrawn(&c.values, func() []int64 { return r.chainColumn(kept, k) }, s)
		} else if ranks := r.chainColumn(c, k); ranks != nil {
			r.supply(&c.values, ranks, s)
		}
	}
	c.budgets = nil
}

// A chainPlan is what the columns of a chain are drawn from. Its passes are a copy, since a writer goes on to plan other loops in its own.
type chainPlan struct {
	passes
	values domain
	gaps   []int64
	ends   [2]bounds.Interval
	tapers bool
	ranks  []int64 // of all the sites, row by row
}

// chainColumn returns the ranks of the k-th site. Those of all are drawn for the first.
func (r *run) chainColumn(c *chainPlan, k int) []int64 {
	if c.tapers && r.OneIn(2) {
		c.ranks = r.tapered(c.count, c.ends)
	} else if k == 0 {
		c.ranks = r.ascending(&c.passes, c.Chain.Sites[0], c.values, c.count, c.gaps)
	}
	column := everyNth(c.ranks, k, len(c.gaps))
	if c.Chain.Down {
		slices.Reverse(column)
	}
	return column
}

// taper returns the ranks that a sorted list's first and last values can have, if a bound moves with the index, as in p_i < i.
// Values from the whole range would mostly be pressed against that bound.
func (r *run) taper(p *passes, d *domain, gaps []int64) (ends [2]bounds.Interval, ok bool) {
	s := p.Chain.Sites[0]
	if !r.version.repairs || !s.Below && !s.Above || len(gaps) > 1 || gaps[0] != 0 || p.count < 2 || d.isEmpty() || r.inBlock ||
		!r.proposerOf(s).isUniform() || r.shapeOf(s) != NoShape || p.sumOn(s) != nil {
		return ends, false
	}
	for k := range ends {
		mark, at := r.box.Mark(), r.box.At
		r.box.Set(p.Index, bounds.Point(num.Int(p.index(k*(p.count-1)))))
		r.box.Preview(p.Body)
		ends[k] = d.ranksIn(r.box.Range(s.Q))
		r.box.Undo(mark)
		r.box.Move(p.Body.Parent, at)
	}
	return ends, true
}

// tapered draws each rank from its own range, between those of the ends, and sorts them.
func (r *run) tapered(count int, ends [2]bounds.Interval) []int64 {
	ranks := hugepage.Make[int64](count)
	for k := range ranks {
		between := func(first, last num.Num) int64 {
			return first.Add(last.Sub(first).Mul(num.Int(int64(k))).Quo(num.Int(int64(count - 1))).Floor()).Clamp64()
		}
		lo := between(ends[0].Lo, ends[1].Lo)
		ranks[k] = r.Between(lo, max(lo, between(ends[0].Hi, ends[1].Hi)))
	}
	sortRanks(ranks)
	return ranks
}

// everyNth returns the k-th of each n values.
func everyNth(values []int64, k, n int) []int64 {
	if n == 1 || values == nil {
		return values
	}
	column := make([]int64, len(values)/n)
	for row := range column {
		column[row] = values[row*n+k]
	}
	return column
}

// distinctOn reports whether s alone is the subject of a distinct or a permutation.
func (l *loop) distinctOn(s *bounds.Site) bool {
	return slices.ContainsFunc(l.structures, func(t *bounds.Tally) bool {
		return t.Has(builtin.NoRepeats) && t.Feeds[0].Cond == nil && slices.Equal(fedSites(t), []*bounds.Site{s}) && len(t.Feeds[0].Args) == 1
	})
}

// sortRows orders the rows that a table is about to deal by the column c, and then by its others.
func (r *run) sortRows(p *passes, c *column, down bool) {
	if !c.movable || c.cond != nil || c.Next+p.count > len(c.Values) {
		return
	}
	columns := append([]*column{c}, slices.DeleteFunc(slices.Clone(c.siblings), func(other *column) bool { return other == c })...)
	rows := make([]int, p.count)
	for i := range rows {
		rows[i] = c.Next + i
	}
	if len(columns) == 1 {
		sortRanks(c.Values[c.Next : c.Next+p.count])
	} else {
		sortUnlessEnded(r.ctx, rows, func(i, j int) int {
			return cmp.Or(cmp.Compare(c.Values[i], c.Values[j]), cmp.Compare(columns[1].Values[i], columns[1].Values[j]), i-j)
		})
	}
	if down {
		slices.Reverse(rows)
	}
	sorted := make([]int64, p.count)
	for _, column := range columns {
		for i, row := range rows {
			sorted[i] = column.Values[row]
		}
		copy(column.Values[c.Next:], sorted)
		column.movable, column.flips, column.redraw = false, false, nil
	}
}

// planColumn plans a site that no order or predicate has claimed, if a sum, a count or a shape concerns it.
func (r *run) planColumn(p *passes, s *bounds.Site) {
	d := r.domainOf(s).coarse()
	if d.isEmpty() || len(p.budgets) > 0 && r.planCounts(p, s, new(d)) {
		return
	}
	shape := r.shapeOf(s)
	takes := shape.ofArray() && (p.takesShape(s) || r.ways.of(s).shape != NoShape)
	if p.sumOn(s) == nil && (!takes || p.aimsAt(s) || r.sites[s.ID].crowded && shape.repeats()) {
		return
	}
	if ranks := r.loose(p, s, d, p.count, num.Num{}, num.Num{}); ranks != nil {
		r.arrange(s, ranks)
		r.supply(&d, ranks, s)
	}
}

func (p *passes) aimsAt(s *bounds.Site) bool {
	return slices.ContainsFunc(p.budgets, func(b budget) bool { return b.aim == exactly && (b.Site == s || b.Match == s) })
}
