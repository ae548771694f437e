package bounds

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Under l <= r, to draw l anywhere and then r above it would favour short
// intervals at the far end. So l is drawn as the least of two, and then every pair is as likely.

// rise says that a site is at least gap above another of its region.
type rise struct {
	high *Site
	gap  num.Num
}

// Pair is two values of one row, of which Low must not be above High.
type Pair struct{ Low, High *Site }

// mostRanked bounds how many draws one value takes.
const mostRanked = 8

// noteRise recognises x + gap <= y, for two numbers of one region and a constant gap.
func (in instance) noteRise() {
	d := program.Difference(in.test.Args[0], in.test.Args[1])
	if len(d.Parts) != 2 || d.Constant.Sign() < 0 || d.Parts[0].Factor != d.Parts[1].Factor.Neg() || d.Parts[0].Factor.Abs() != one {
		return
	}
	low, high := in.local(d.Parts[0].X), in.local(d.Parts[1].X)
	if d.Parts[0].Factor != one {
		low, high = high, low
	}
	if low == nil || high == nil || low.Kind != Number || high.Kind != Number || low.Region != high.Region || !low.Scale.Equal(high.Scale) {
		return
	}
	in.below[low] = append(in.below[low], rise{high, d.Constant.Mul(low.Scale).Ceil().Add(one)})
}

// rank sets Lower, Higher and Pairs.
func (b *builder) rank() {
	for _, s := range b.Sites {
		for _, high := range b.above(s, nil) {
			if b.Pairs = append(b.Pairs, Pair{s, high}); high.At > s.At {
				s.Higher++
			} else {
				high.Lower++
			}
		}
	}
	for _, s := range b.Sites {
		if s.Lower+s.Higher >= mostRanked {
			s.Lower, s.Higher = 0, 0
		}
	}
}

// above adds to found the values that must be above s, and have its range but for the gaps. A size is drawn by itself.
func (b *builder) above(s *Site, found []*Site) []*Site {
	for _, r := range b.below[s] {
		x, y := b.static[s.Q], b.static[r.high.Q]
		alike := x.IsFinite() && y.IsFinite() && !r.gap.Less(y.Lo.Sub(x.Lo)) && !r.gap.Less(y.Hi.Sub(x.Hi))
		if alike && !s.IsSize && !r.high.IsSize && r.high != s && len(found) < mostRanked && !slices.Contains(found, r.high) {
			found = b.above(r.high, append(found, r.high))
		}
	}
	return found
}
