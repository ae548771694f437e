package predicate

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
)

// pairs is part of a predicate that keeps all its rows: the ends of intervals, or points.
type pairs struct {
	// small holds the rows up to the first that has no place in it, and exact those from there on.
	small [][2]int64
	exact [][2]num.Num
	order []rankedRow // room for ascending
}

// farthestSmall keeps the difference of two values within int64.
const farthestSmall = 1<<62 - 1

func (p *pairs) Start(Range)          { p.Truncate(0) }
func (p *pairs) Size() int            { return len(p.small) + len(p.exact) }
func (p *pairs) Settle()              {}
func (p *pairs) AddKey([]byte) Breach { return OutOfRange }

func (p *pairs) Truncate(size int) {
	p.exact = p.exact[:max(size-len(p.small), 0)]
	p.small = p.small[:min(size, len(p.small))]
}

func (p *pairs) push(a, b num.Num) {
	u, uFits := a.Int64()
	v, vFits := b.Int64()
	if len(p.exact) == 0 && uFits && vFits && min(u, v) >= -farthestSmall && max(u, v) <= farthestSmall {
		p.small = append(p.small, [2]int64{u, v})
	} else {
		p.exact = append(p.exact, [2]num.Num{a, b})
	}
}

func (p *pairs) at(row int) [2]num.Num {
	if row < len(p.small) {
		return [2]num.Num{num.Int(p.small[row][0]), num.Int(p.small[row][1])}
	}
	return p.exact[row-len(p.small)]
}

// compare orders two rows by their first values, and then by their second.
func (p *pairs) compare(i, j int) int {
	if max(i, j) < len(p.small) {
		return comparePairs(p.small[i], p.small[j])
	}
	a, b := p.at(i), p.at(j)
	return cmp.Or(a[0].Cmp(b[0]), a[1].Cmp(b[1]))
}

func comparePairs(a, b [2]int64) int {
	if a[0] != b[0] {
		return cmp.Compare(a[0], b[0])
	}
	return cmp.Compare(a[1], b[1])
}

// rankedRow has the first value of its row beside it if that is small, which spares a sort most misses of the cache.
type rankedRow struct {
	first int64
	row   int
}

// ascending lists the rows in the order of compare. The list is valid until the next call.
func (p *pairs) ascending() []rankedRow {
	p.order = slices.Grow(p.order[:0], p.Size())[:p.Size()]
	for row := range p.order {
		if p.order[row] = (rankedRow{row: row}); len(p.exact) == 0 {
			p.order[row].first = p.small[row][0]
		}
	}
	slices.SortFunc(p.order, func(a, b rankedRow) int {
		if a.first != b.first {
			return cmp.Compare(a.first, b.first)
		}
		return p.compare(a.row, b.row)
	})
	return p.order
}

// turn is 1 if the way from point i through j to k bends left, -1 if right, and 0 if they are on a line.
func (p *pairs) turn(i, j, k int) int {
	if max(i, j, k) < len(p.small) {
		return Turn(p.small[i], p.small[j], p.small[k])
	}
	a, b, c := p.at(i), p.at(j), p.at(k)
	return b[0].Sub(a[0]).Mul(c[1].Sub(a[1])).Cmp(b[1].Sub(a[1]).Mul(c[0].Sub(a[0])))
}

// Turn is 1 if the way from a through b to c bends left, -1 if right, and 0 if they are on a line. It is exact as
// long as the differences of their coordinates fit int64.
func Turn(a, b, c [2]int64) int {
	leftHigh, leftLow := product(b[0]-a[0], c[1]-a[1])
	rightHigh, rightLow := product(b[1]-a[1], c[0]-a[0])
	if leftHigh != rightHigh {
		return cmp.Compare(leftHigh, rightHigh)
	}
	return cmp.Compare(leftLow, rightLow)
}

// product returns a*b in 128 bits.
func product(a, b int64) (high int64, low uint64) {
	unsigned, low := bits.Mul64(uint64(a), uint64(b))
	return int64(unsigned) - a>>63&b - b>>63&a, low
}

// disjoint sorts its intervals at the end, and compares neighbours.
type disjoint struct{ pairs }

func (d *disjoint) Add(a, b int64) Breach              { return d.AddExact(num.Int(a), num.Int(b)) }
func (d *disjoint) AddBatch(first, second []int64) int { return oneByOne(d, first, second) }
func (d *disjoint) Holds() bool                        { return d.Lack() == "" }

func (d *disjoint) AddExact(a, b num.Num) Breach {
	if b.Less(a) {
		return Backwards
	}
	d.push(a, b)
	return None
}

func (d *disjoint) Lack() string {
	name := func(row int) string {
		return fmt.Sprintf("the %s interval, %v..%v,", plural.Ordinal(row+1), d.at(row)[0], d.at(row)[1])
	}
	rows := d.ascending()
	for k := 1; k < len(rows); k++ {
		if i, j := rows[k-1].row, rows[k].row; !d.at(i)[1].Less(d.at(j)[0]) {
			return fmt.Sprintf("%s and %s share the point %v", name(min(i, j)), name(max(i, j)), d.at(j)[0])
		}
	}
	return ""
}
