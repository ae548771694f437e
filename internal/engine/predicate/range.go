package predicate

import (
	"math"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// Range is the integers between two ends. The zero value is empty.
type Range struct {
	low  int64
	size uint64 // at most math.MaxInt64, which stands for any more
	// wide holds the ends, if they or the size are beyond int64.
	wide *[2]num.Num
}

// Between returns the range low..high.
func Between(low, high int64) Range {
	switch {
	case high < low:
		return Range{low: low}
	case uint64(high-low) < math.MaxInt64-1:
		return Range{low: low, size: uint64(high-low) + 1}
	}
	return wideRange(num.Int(low), num.Int(high))
}

// BetweenExact is Between for any integers.
func BetweenExact(from, to num.Num) Range {
	low, lowFits := from.Int64()
	high, highFits := to.Int64()
	if lowFits && highFits {
		return Between(low, high)
	}
	return wideRange(from, to)
}

func wideRange(from, to num.Num) Range {
	r := Range{wide: &[2]num.Num{from, to}}
	r.size = uint64(r.members().Clamp64())
	return r
}

func (r *Range) members() num.Num {
	if r.wide == nil {
		return num.Int(int64(r.size))
	}
	return num.Max(r.wide[1].Sub(r.wide[0]).Add(num.Int(1)), num.Int(0))
}

func (r *Range) contains(v num.Num) bool {
	if r.wide != nil {
		return v.IsInt() && !v.Less(r.wide[0]) && !r.wide[1].Less(v)
	}
	small, fits := v.Int64()
	return fits && uint64(small-r.low) < r.size
}

// hasAtMost reports whether members can be named by offsets below most.
func (r *Range) hasAtMost(most uint64) bool { return r.wide == nil && r.size <= most }

// inRange is part of a predicate whose values lie in a range.
type inRange struct {
	Range
	// direct is the size of the range while a member's offset serves as its name, and else 0.
	direct uint64
}

// start takes offsets for names if there are at most so many.
func (r *inRange) start(members Range, most uint64) {
	if r.Range, r.direct = members, 0; members.hasAtMost(most) {
		r.direct = members.size
	}
}

// offsets reports false if a value is outside the range, or is not named by its offset.
func (r *inRange) offsets(a, b int64) (u, v uint64, ok bool) {
	u, v = uint64(a-r.low), uint64(b-r.low)
	return u, v, u < r.direct && v < r.direct
}

// directRows returns how many rows have offsets, before one that has none.
func (r *inRange) directRows(first, second []int64) int {
	if r.direct == 0 {
		return 0
	}
	return rowsWithin(first, second, r.low, r.low+int64(r.direct-1))
}

// AddKey refuses all, since only integers are in a range.
func (r *inRange) AddKey([]byte) Breach { return OutOfRange }
