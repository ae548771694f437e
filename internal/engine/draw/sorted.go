package draw

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

// planSorted draws a list in ascending order, as the constraints on its sorted form ask, and shuffles it. A pass up
// and a pass down find the range of each place. A sorted sample then says how far into its range each value lies.
func (r *run) planSorted(p *passes, t *bounds.Tally) {
	s := t.Feeds[0].Args[0].Site
	if s.Region != p.Body || !r.isFree(s) || p.Source == nil {
		return
	}
	d := r.domainOf(s).coarse()
	if d.isEmpty() || !d.fitsWords() {
		return
	}
	defer r.box.Move(p.Body.Parent, r.box.At)
	r.box.Move(p.Body, p.At)
	ranges := make([]bounds.Interval, p.count+1) // that of place k is at k+1
	for k := range p.count {
		if _, ranges[k+1] = r.narrowPlace(p, t.Sorted, s, k, ranges[k], r.box.Range(s.Q)); ranges[k+1].IsEmpty() {
			return
		}
	}
	for k := p.count - 1; k > 0; k-- {
		if ranges[k], _ = r.narrowPlace(p, t.Sorted, s, k, ranges[k], ranges[k+1]); ranges[k].IsEmpty() {
			return
		}
	}
	ranks, previous := make([]int64, p.count), bounds.Interval{}
	r.fillShaped(ranks, &d, s)
	sortRanks(ranks)
	for k, rank := range ranks {
		whole := ranges[k+1]
		_, x := r.narrowPlace(p, t.Sorted, s, k, previous, whole)
		if x.IsEmpty() {
			return
		}
		v := whole.Lo.Add(num.Int(mulDiv(whole.Hi.Sub(whole.Lo).Clamp64(), rank, max(d.last.Clamp64(), 1))))
		if x.Hi.Less(v) {
			v = x.Lo.Add(r.UpTo(x.Hi.Sub(x.Lo)))
		}
		rank := d.rank(num.Max(v, x.Lo))
		ranks[k], previous = rank.Clamp64(), bounds.Point(d.at(rank))
	}
	chance.Shuffle(&r.Rand, ranks, len(ranks))
	r.arrange(s, ranks)
	r.supply(&d, ranks, s).movable = true
}

// narrowPlace returns what the k-th least value of s and the one before it can be, within these ranges.
func (r *run) narrowPlace(p *passes, sorted *bounds.Sorted, s *bounds.Site, k int, previous, own bounds.Interval) (_, _ bounds.Interval) {
	defer r.box.Undo(r.box.Mark())
	index := min(p.index(0), p.index(p.count-1)) + int64(k)
	r.state.SetIndex(p.Source.Index, index)
	r.box.Set(p.Index, bounds.Point(num.Int(index)))
	tests := sorted.Each
	if k > 0 {
		var gap num.Num
		if p.distinctOn(s) {
			gap = one
		}
		tests, previous, own = sorted.All, previous.Meet(bounds.AtMost(own.Hi.Sub(gap))), own.Meet(bounds.AtLeast(previous.Lo.Add(gap)))
	}
	r.box.Set(sorted.Previous, previous)
	r.box.Set(s.Q, own)
	ok := !previous.IsEmpty() && !own.IsEmpty()
	for _, test := range tests {
		ok = ok && r.box.Assume(test)
	}
	if !ok {
		return bounds.Interval{Lo: one}, bounds.Interval{Lo: one}
	}
	return r.box.Range(sorted.Previous), r.box.Range(s.Q)
}
