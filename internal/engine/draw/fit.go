package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

// The degrees of a graph and the sizes of groups are one problem: counts, each from a list, with a given sum.

// A menu lists, ascending, what a count may be.
type menu []int32

// menuOf lists the counts in x, up to most, that pass a test.
func menuOf(x bounds.Interval, most int, passes func(count int64) bool) (m menu) {
	for count := max(x.Lo.Clamp64(), 0); count <= min(x.Hi.Clamp64(), int64(most)); count++ {
		if passes(count) {
			m = append(m, int32(count))
		}
	}
	return m
}

func (m menu) least() int { return int(m[0]) }
func (m menu) most() int  { return int(m[len(m)-1]) }

// below returns how many of m are less than count.
func (m menu) below(count int) int {
	if len(m) > 0 && m.most()-m.least() == len(m)-1 {
		return max(0, min(count-m.least(), len(m)))
	}
	rank, _ := slices.BinarySearch(m, int32(count))
	return rank
}

func (m menu) has(count int32) bool {
	rank := m.below(int(count))
	return rank < len(m) && m[rank] == count
}

// overshoots is how often fit may pass its total, where no step is short enough to meet it.
const overshoots = 16

// fit moves the counts of the members onto their menus, and then steps random ones until they add up to total. It
// reports whether they do.
func (r *random) fit(counts, members []int32, total int, menuOf func(member int32) menu) bool {
	for _, i := range members {
		m := menuOf(i)
		if len(m) == 0 {
			return false
		}
		counts[i] = m[min(m.below(int(counts[i])), len(m)-1)]
		total -= int(counts[i])
	}
	// step returns how far a member would move towards the total, or 0 if it is at the end of its menu.
	step := func(i int32) int {
		m := menuOf(i)
		if rank := m.below(int(counts[i])) + max(-1, min(total, 1)); rank >= 0 && rank < len(m) {
			return int(m[rank] - counts[i])
		}
		return 0
	}
	for try := 0; total != 0 && try <= overshoots; try++ {
		tooFar := int32(-1)
		for free := slices.Clone(members); total != 0 && len(free) > 0; {
			k := r.Index(len(free))
			by := step(free[k])
			if by != 0 && max(by, -by) <= max(total, -total) {
				counts[free[k]], total = counts[free[k]]+int32(by), total-by
				continue
			}
			if by != 0 {
				tooFar = free[k]
			}
			free[k], free = free[len(free)-1], free[:len(free)-1]
		}
		if total == 0 || tooFar < 0 {
			break
		}
		by := step(tooFar)
		counts[tooFar], total = counts[tooFar]+int32(by), total-by
	}
	return total == 0
}

// upTo returns 0..n-1.
func upTo(n int) []int32 {
	all := make([]int32, n)
	for i := range all {
		all[i] = int32(i)
	}
	return all
}

// rangeOfEntries returns what any entry of a table can be.
func (r *run) rangeOfEntries(e *bounds.Entries) bounds.Interval {
	return bounds.Interval{Lo: r.box.Range(e.Least).Lo, Hi: r.box.Range(e.Most).Hi}
}

// admits reports whether an entry of a table can be v.
func (r *run) admits(e *bounds.Entries, v num.Num) bool {
	return r.rangeOfEntries(e).Has(v) && !slices.ContainsFunc(e.Gaps, func(t *bounds.Term) bool { return r.failsAt(t, e.Any, v) })
}

// failsAt reports whether a condition is false where q is v.
func (r *run) failsAt(t *bounds.Term, q bounds.Quantity, v num.Num) bool {
	defer r.box.Undo(r.box.Mark())
	r.box.Set(q, bounds.Point(v))
	return r.box.Fails(t)
}

// anySize draws from lo to hi, so that both ends and all magnitudes come up.
func (r *random) anySize(lo, hi int) int {
	switch r.Intn(6) {
	case 0:
		return lo
	case 1:
		return hi
	case 2, 3:
		hi = min(hi, int(r.magnitude(num.Int(int64(lo)), num.Int(int64(hi))).Hi.Clamp64()))
	}
	return lo + r.Intn(hi-lo+1)
}
