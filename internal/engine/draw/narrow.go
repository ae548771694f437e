package draw

import (
	"math/bits"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// narrow is a domain of consecutive integers, far from the ends of int64. That is nearly every domain, and exact
// arithmetic on it costs ten times what the draw does. Its methods make the very choices that a domain's do.
type narrow struct {
	lo, hi, unit int64
	symbols      bool
}

// farthestNarrow leaves room to double a value, or to take smallMost units.
const farthestNarrow = 1 << 61

func narrowOf(lo, hi int64, unit num.Num) (narrow, bool) {
	small, fits := unit.Int64()
	return narrow{lo: lo, hi: hi, unit: small}, fits && small < farthestNarrow/smallMost && -farthestNarrow < lo && lo <= hi && hi < farthestNarrow
}

func (d *domain) narrow() (narrow, bool) {
	lo, fits := d.lo.Int64()
	last, alsoFits := d.last.Int64()
	n, ok := narrowOf(lo, lo+last, d.unit)
	n.symbols = d.symbols
	return n, ok && fits && alsoFits && d.step == one && d.members == nil
}

// clamp returns the values nearest to lo and hi.
func (n narrow) clamp(lo, hi int64) (int64, int64) {
	return max(n.lo, min(lo, n.hi)), max(n.lo, min(hi, n.hi))
}

// value is the value of rank, for no Source.
func (p *byMode) value(r *random, n narrow) int64 {
	lo, hi := n.lo, n.hi
	switch p.mode {
	case Min:
		hi = lo
	case Max:
		lo = hi
	case Small:
		lo, hi = n.small(p.isSize)
	case Low:
		hi = lo + 1<<(bits.Len64(uint64(hi-lo))/2) - 1
	case High:
		lo = hi - 1<<(bits.Len64(uint64(hi-lo))/2) + 1
	case lowerHalf:
		hi = lo + (hi-lo)/2
	case upperHalf:
		lo = hi - (hi-lo)/2
	case leastPositive:
		lo, hi = n.clamp(n.unit, n.unit)
	case Log:
		if !n.symbols {
			lo, hi = n.clamp(r.narrowMagnitude(lo, hi))
		}
	case Edge:
		inward := min(int64(r.Intn(3)/2), hi-lo)
		if lo += inward; r.OneIn(2) {
			lo = hi - inward
		}
		hi = lo
	}
	return r.Between(lo, hi)
}

func (n narrow) small(isSize bool) (lo, hi int64) {
	most, beside := smallMost*n.unit, int64(smallMost-1)
	if isSize {
		beside = 2
	}
	switch lo, hi = n.clamp(-most, most); {
	case n.symbols && n.hi-n.lo > smallMost:
		return n.lo, n.lo + 2
	case n.symbols:
		return n.lo, n.hi
	case isSize && n.lo >= most:
		return n.lo, n.lo
	case lo > 0:
		hi = max(hi, n.lo+beside)
	case n.hi < 0:
		lo = min(lo, n.hi-beside)
	}
	return n.clamp(lo, hi)
}

func (r *random) narrowMagnitude(lo, hi int64) (int64, int64) {
	if lo < 0 && (hi <= 0 || r.OneIn(2)) {
		low, high := r.narrowMagnitude(max(-hi, 0), -lo)
		return -high, -low
	}
	length := func(v int64) int64 { return int64(bits.Len64(uint64(max(v, 0)))) }
	above := int64(1) << r.Between(length(lo), length(hi))
	return above / 2, above - 1
}
