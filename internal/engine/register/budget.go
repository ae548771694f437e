package register

import "github.com/ccfg-lang/ccfg-go/internal/base/num"

// Budget is a loop's part of a sum, as the sampler has planned it. All its numbers lie within Vast of 0.
type Budget struct {
	// Whole is what all the passes must come to, if Binding, and Each what one can.
	Whole, Each Range
	Binding     bool
	Spent       int64

	Aim Aim
	// Shares are those of the passes still to come, above Each.Low. Planned is what the passes so far were to spend.
	Shares  []int64
	Planned int64
	// Loose means that a pass aims at between half its share and all of it, and not at exactly that.
	Loose bool
}

// Vast stands for no limit. Sums of three such numbers still fit.
const Vast = 1 << 61

// Range is the integers from Low to High.
type Range struct{ Low, High int64 }

// Aim is how a pass treats its share.
type Aim uint8

// The aims.
const (
	NoAim Aim = iota
	Exactly
	AtMostShare
	AtLeastShare
)

// allot sets the limits of a pass, which leave room for the rest, and then its aims.
func (b *Budget) allot(into []int64, rest int64) {
	limits := b.limits(rest)
	aims := b.aims(limits)
	into[0], into[1], into[2], into[3] = limits.Low, limits.High, aims.Low, aims.High
}

func (b *Budget) limits(rest int64) Range {
	if !b.Binding {
		return b.Each
	}
	return Range{
		max(b.Each.Low, b.Whole.Low-b.Spent-times(rest, b.Each.High)),
		min(b.Each.High, b.Whole.High-b.Spent-times(rest, b.Each.Low)),
	}
}

func times(count, each int64) int64 {
	if product, fits := num.Mul64(count, each); fits {
		return max(-Vast, min(product, Vast))
	}
	return Vast * (each>>63 | 1)
}

// aims lets what earlier passes left over, or took too much, carry forward.
func (b *Budget) aims(limits Range) Range {
	if len(b.Shares) == 0 {
		return limits
	}
	share := min(max(b.Planned+b.Each.Low+b.Shares[0]-b.Spent, limits.Low), limits.High)
	switch {
	case b.Aim == AtLeastShare:
		return Range{share, limits.High}
	case b.Aim == AtMostShare:
		return Range{limits.Low, share}
	case b.Loose:
		return Range{(share + limits.Low + 1) >> 1, share}
	}
	return Range{share, share}
}

// spend ends a pass, and reports whether the numbers are still in range.
func (b *Budget) spend(v int64) bool {
	if len(b.Shares) > 0 {
		b.Planned, b.Shares = b.Planned+b.Each.Low+b.Shares[0], b.Shares[1:]
	}
	b.Spent += v
	return -Vast <= v && v <= Vast && -Vast <= b.Spent && b.Spent <= Vast
}

// keeps returns how many passes in a row that spend these values keep to their aims. rest follow the first.
func (b Budget) keeps(values []int64, rest int64) int {
	if !b.Binding && len(b.Shares) == 0 && max(-b.Each.Low, b.Each.High, b.Spent, -b.Spent) < Vast/2/batchRows {
		return len(values)
	}
	for i, v := range values {
		if aims := b.aims(b.limits(rest - int64(i))); v < aims.Low || v > aims.High || !b.spend(v) {
			return i
		}
	}
	return len(values)
}
