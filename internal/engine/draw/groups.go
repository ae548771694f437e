package draw

import (
	"cmp"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

// The rows of an aggregate with by are planned in two steps: keys that make groups of the right sizes, and then the
// values of each group. Where that cannot be done, the machine at least refuses a row as soon as it passes a limit.

// limitEntries tells the machine the limits of the tables whose entries only grow.
func (r *run) limitEntries(p *passes) {
	for _, t := range p.structures {
		for _, e := range t.Tables {
			falls := slices.ContainsFunc(t.Feeds, func(f *bounds.Feed) bool {
				x, _ := r.box.Eval(f.Values[0])
				return x.Lo.Sign() < 0
			})
			if a := e.Aggregate; !r.inBlock && (a.IsGraph() || a.Builtin.Has(builtin.Additive) && !falls) {
				r.code.Limit(r.state, a, r.box.Range(e.Most).Hi.Quo(e.Scale))
			}
		}
	}
}

func isGrouped(t *bounds.Tally) bool {
	return t.Has(builtin.Grouped) && t.Tables != nil && len(t.Feeds) == 1
}

// planGroups plans t, and with it the tallies that have the same keys.
func (r *run) planGroups(p *passes, t *bounds.Tally) {
	f, rows := t.Feeds[0], r.plannedRows(p, t)
	tallies := slices.DeleteFunc(slices.Clone(p.structures), func(other *bounds.Tally) bool {
		return !isGrouped(other) || !f.HasKeysOf(other.Feeds[0])
	})
	if tallies[0] != t || rows < 1 {
		return
	}
	var keys [][]int64
	stocks := r.stocksOf(p, f.Args[1:])
	if stocks != nil {
		keys = r.drawKeys(stocks, r.sizesOfGroups(tallies, rows), rows)
	} else if rows == p.count && f.Cond == nil {
		keys = r.givenKeys(p, f)
	}
	if keys == nil {
		return
	}
	var groups [][]int32
	var values []stock
	var columns [][]int64
	for _, t := range tallies {
		own := t.Feeds[0]
		sites := own.Sites(0)
		if len(sites) != 1 || !r.isFree(sites[0]) || slices.ContainsFunc(stocks, func(s stock) bool { return s.site == sites[0] }) {
			continue
		}
		k := slices.IndexFunc(values, func(s stock) bool { return s.site == sites[0] })
		if k < 0 {
			k, values = len(values), append(values, stock{site: sites[0], domain: r.domainOf(sites[0]).coarse()})
			if values[k].isEmpty() {
				return
			}
			columns = append(columns, r.drawStocks(values[k:], rows)...)
		}
		if groups == nil {
			groups = groupRows(keys)
		}
		r.mendGroups(p, t, &values[k], columns[k], groups)
	}
	if stocks != nil {
		r.supplyStocks(append(stocks, values...), append(keys, columns...), f.Cond)
		return
	}
	for k, s := range values {
		r.supply(&s.domain, columns[k], s.site)
	}
}

// sizesOfGroups lists how many rows can share a key.
func (r *run) sizesOfGroups(tallies []*bounds.Tally, rows int) menu {
	sizes := menu(upTo(rows + 1)[1:])
	for _, t := range tallies {
		e := t.Tables[0]
		each, _ := r.box.Eval(t.Feeds[0].Values[0])
		each = each.Mul(bounds.Point(e.Scale))
		sizes = slices.DeleteFunc(sizes, func(size int32) bool {
			if !t.Has(builtin.Additive) {
				return false
			}
			sum := each.Mul(bounds.Point(num.Int(int64(size))))
			return sum.Meet(r.rangeOfEntries(e)).IsEmpty() || sum.IsPoint() && !r.admits(e, sum.Lo)
		})
	}
	return sizes
}

// drawKeys returns ranks of the stocks, of which as many rows are equal as sizes allows, or nil.
func (r *run) drawKeys(stocks []stock, sizes menu, rows int) [][]int64 {
	if len(sizes) == 0 {
		return nil
	}
	// Keys from a wide range hardly ever meet by chance, so at times they are made to.
	keys, first := r.drawStocks(stocks, rows), &stocks[0]
	isAsked := r.shapeOf(first.site).ofArray() || !r.proposerOf(first.site).isUniform()
	if (isAsked || r.OneIn(3)) && !slices.ContainsFunc(groupRows(keys), func(rows []int32) bool { return !sizes.has(int32(len(rows))) }) {
		return keys
	}
	// The first few stocks make up enough combinations to tell the groups apart.
	combinations, apart := int64(1), 0
	for ; apart < len(stocks) && combinations < int64(rows); apart++ {
		combinations = min(num.Int(combinations).Mul(stocks[apart].last.Add(one)).Clamp64(), maxRank)
	}
	fewest, most := (rows-1)/sizes.most()+1, int(min(int64(rows/sizes.least()), combinations))
	if fewest > most {
		return nil
	}
	counts := make([]int32, fewest)
	if !r.shapeOf(first.site).repeats() {
		counts = make([]int32, r.anySize(fewest, most))
	}
	if !r.fit(counts, upTo(len(counts)), rows, func(int32) menu { return sizes }) {
		return nil
	}
	var codes []int64
	if apart <= 1 {
		codes = r.shapedDeck(first.site, &first.domain, len(counts))
	} else {
		codes = r.distinct(r.ctx, combinations, len(counts))
	}
	groupOf := endsOf(counts)
	chance.Shuffle(&r.Rand, groupOf, rows)
	for k, s := range stocks {
		ofGroup, radix := slices.Clone(keys[k][:len(counts)]), s.last.Clamp64()+1
		for g := 0; k < apart && g < len(counts); g++ {
			ofGroup[g], codes[g] = codes[g]%radix, codes[g]/radix
		}
		for i, g := range groupOf {
			keys[k][i] = ofGroup[g]
		}
	}
	if len(stocks) == 1 && first.words == nil {
		r.arrange(first.site, keys[0])
	}
	return keys
}

// givenKeys returns the keys of each pass if another plan or the index decides them, and else nil.
func (r *run) givenKeys(p *passes, f *bounds.Feed) (keys [][]int64) {
	defer r.box.Undo(r.box.Mark())
	for k := 1; k < len(f.Args); k++ {
		if s := f.Args[k].Site; s != nil {
			c := r.columnOf(s)
			if c == nil || c.texts != nil || c.cond != nil || c.Next+p.count > len(c.Values) {
				return nil
			}
			keys = append(keys, c.Values[c.Next:c.Next+p.count])
			continue
		}
		column := make([]int64, p.count)
		for i := range column {
			mark := r.box.Mark()
			r.box.Set(p.Index, bounds.Point(num.Int(p.index(i))))
			key, known := r.box.Known(f.Values[k])
			if r.box.Undo(mark); !known || !key.IsInt() {
				return nil
			}
			column[i] = key.Clamp64()
		}
		keys = append(keys, column)
	}
	return keys
}

// groupRows lists the rows that have equal keys.
func groupRows(keys [][]int64) (groups [][]int32) {
	compare := func(i, j int32) int {
		for _, column := range keys {
			if column[i] != column[j] {
				return cmp.Compare(column[i], column[j])
			}
		}
		return 0
	}
	rows := upTo(len(keys[0]))
	slices.SortFunc(rows, func(i, j int32) int { return cmp.Or(compare(i, j), int(i-j)) })
	for len(rows) > 0 {
		size := 1
		for size < len(rows) && compare(rows[0], rows[size]) == 0 {
			size++
		}
		groups, rows = append(groups, rows[:size]), rows[size:]
	}
	return groups
}

// mendGroups changes the ranks of s in each group whose entry in the table of t is not allowed.
func (r *run) mendGroups(p *passes, t *bounds.Tally, s *stock, ranks []int64, groups [][]int32) {
	e, f := t.Tables[0], t.Feeds[0]
	mend := func([]int64) {}
	switch fold := e.Aggregate.Builtin.Base; {
	case fold == builtin.Count:
		mend = r.countMender(e, f.Values[0], s)
	case f.Args[0].Site == nil || s.site.Scale != e.Scale:
	case fold == builtin.Sum:
		mend = func(own []int64) { r.mendSum(e, s, num.Int(f.Args[0].Offset), own) }
	default:
		mend = func(own []int64) { r.mendExtreme(e, s, num.Int(f.Args[0].Offset), own) }
	}
	var own []int64
	for _, rows := range groups {
		own = own[:0]
		for _, row := range rows {
			if own = append(own, ranks[row]); r.strategy.levelsGroups(p.try) {
				own[len(own)-1] = own[0]
			}
		}
		mend(own)
		for i, row := range rows {
			ranks[row] = own[i]
		}
	}
}

// allowedRank returns a rank of d that an entry can be, or -1. It is often the nearest to the one that chance gave.
func (r *run) allowedRank(e *bounds.Entries, d *domain, chance num.Num) num.Num {
	ranks := d.ranksIn(r.rangeOfEntries(e).Meet(bounds.Interval{Lo: d.at(num.Num{}), Hi: d.at(d.last)}))
	start, span := num.Max(ranks.Lo, num.Min(chance, ranks.Hi)).Sub(ranks.Lo), ranks.Hi.Sub(ranks.Lo)
	if span.Sign() >= 0 && r.OneIn(2) {
		start = r.UpTo(span)
	}
	for k := range min(span.Clamp64(), congruentSearch) + 1 {
		if rank := ranks.Lo.Add(start.Add(num.Int(k)).Mod(span.Add(one))); r.admits(e, d.at(rank)) {
			return rank
		}
	}
	return one.Neg()
}

func (r *run) mendSum(e *bounds.Entries, s *stock, offset num.Num, ranks []int64) {
	size := num.Int(int64(len(ranks)))
	if s.members != nil {
		return
	}
	sums := domain{lo: s.lo.Add(offset).Mul(size), step: s.step, last: s.last.Mul(size)}
	var total num.Num
	for _, rank := range ranks {
		total = total.Add(num.Int(rank))
	}
	if r.admits(e, sums.at(total)) {
		return
	}
	if target := r.allowedRank(e, &sums, total).Clamp64(); target >= 0 && target <= maxRank {
		copy(ranks, r.split(target, len(ranks), s.last.Clamp64(), [...]splitStyle{loosely, loosely, greedily}[r.Intn(3)]))
	}
}

func (r *run) mendExtreme(e *bounds.Entries, s *stock, offset num.Num, ranks []int64) {
	extreme, isMax := slices.Min(ranks), e.Aggregate.Builtin.Base == builtin.Max
	if isMax {
		extreme = slices.Max(ranks)
	}
	if offset.Sign() != 0 || r.admits(e, s.at(num.Int(extreme))) {
		return
	}
	target := r.allowedRank(e, &s.domain, num.Int(extreme)).Clamp64()
	for i := 0; target >= 0 && i < len(ranks); i++ {
		if ranks[i] == extreme || ranks[i] > target == isMax {
			ranks[i] = target
		}
	}
}

// countMender returns what mends a group, for a count of the values of s that meet a test.
func (r *run) countMender(e *bounds.Entries, test *bounds.Term, s *stock) func(ranks []int64) {
	isCounted := func(rank int64) bool { return !r.failsAt(test, s.site.Q, s.at(num.Int(rank))) }
	last, mark := s.last.Clamp64(), r.box.Mark()
	candidates := append(r.distinct(r.ctx, last+1, int(min(last+1, maxMatched))), 0, last)
	if r.box.Assume(test) {
		candidates = append(candidates, s.rank(r.box.Range(s.site.Q).Lo).Clamp64())
	}
	r.box.Undo(mark)
	pools := map[bool][]int64{}
	for _, rank := range candidates {
		pools[isCounted(rank)] = append(pools[isCounted(rank)], rank)
	}
	return func(ranks []int64) {
		var count int64
		for _, rank := range ranks {
			if isCounted(rank) {
				count++
			}
		}
		if r.admits(e, num.Int(count)) {
			return
		}
		target := r.allowedRank(e, new(choiceOf(len(ranks)+1)), num.Int(count)).Clamp64()
		pool, short := pools[target > count], max(target-count, count-target)
		for _, i := range r.Permutation(len(ranks)) {
			if target >= 0 && pool != nil && short > 0 && isCounted(ranks[i]) != (target > count) {
				ranks[i], short = pool[r.Intn(len(pool))], short-1
			}
		}
	}
}
