package draw

import (
	"bytes"
	"strconv"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// numerals draws from a range beyond 64 bits without arithmetic: a sign and 18 digits at a time, and again if that is out of range.
type numerals struct {
	// ends has the digits of the largest magnitude above 0, and of that below; nil for a sign that is not in range.
	ends [2][]byte
	// least is the digits of the least magnitude.
	least []byte
	// The largest magnitude is top, and then so many groups of digits.
	top    uint64
	groups int
}

const (
	groupDigits = 18
	groupValues = 1e18
)

// numeralsOf returns nil unless a good share of the tries would be in d.
func numeralsOf(d *domain) *numerals {
	lo, hi := d.lo, d.at(d.last)
	largest := num.Max(lo.Neg(), hi)
	if d.step != one || d.members != nil || d.prime || d.last.Mul(two).Less(largest) {
		return nil
	}
	digits := largest.String()
	n := &numerals{groups: (len(digits) - 1) / groupDigits, least: []byte(num.Max(num.Max(lo, hi.Neg()), num.Num{}).String())}
	n.top, _ = strconv.ParseUint(digits[:len(digits)-n.groups*groupDigits], 10, 64)
	for k, end := range [2]num.Num{hi, lo.Neg()} {
		if end.Sign() >= 0 {
			n.ends[k] = []byte(end.String())
		}
	}
	return n
}

func (n *numerals) append(r *random, text []byte) []byte {
	for {
		sign := r.Intn(2)
		own := append(text, "-"[:sign]...)
		start := len(own)
		own = strconv.AppendUint(own, r.Below(n.top+1), 10)
		for range n.groups {
			// The 1 before the group keeps its zeros, and is then overwritten.
			last := own[len(own)-1]
			own = strconv.AppendUint(own[:len(own)-1], groupValues+r.Below(groupValues), 10)
			own[len(own)-groupDigits-1] = last
		}
		digits := own[start:]
		for len(digits) > 1 && digits[0] == '0' {
			digits = digits[1:]
		}
		minusZero := sign == 1 && digits[0] == '0'
		if !minusZero && isAtMost(n.least, digits) && isAtMost(digits, n.ends[sign]) {
			return append(own[:start], digits...)
		}
	}
}

func isAtMost(a, b []byte) bool {
	return len(a) < len(b) || len(a) == len(b) && bytes.Compare(a, b) <= 0
}
