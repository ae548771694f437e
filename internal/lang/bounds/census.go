package bounds

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// The census stops at a length with more strings than any input has, or at a long one.
const (
	plenty       = 1 << 31
	censusLength = 40
)

// census bounds how many strings of each length a pattern has. It counts a
// string once for each way to split it, and takes a count that varies to be any.
func census(p *program.Pattern) []int64 {
	counts := make([]int64, censusLength)
	counts[0] = 1
	for _, class := range p.Classes {
		least, most := int64(0), int64(censusLength)
		if class.Min.Op == program.OpNumber {
			least = class.Min.Num.Clamp64()
		}
		if class.Max != nil && class.Max.Op == program.OpNumber {
			most = class.Max.Num.Clamp64()
		}
		next := make([]int64, censusLength)
		for length, ways := range counts {
			for more := 0; length+more < censusLength && int64(more) <= most; more++ {
				if int64(more) >= least {
					next[length+more] = min(next[length+more]+ways, plenty)
				}
				ways = min(ways*int64(len(class.Chars)), plenty)
			}
		}
		counts = next
	}
	if i := slices.Index(counts, plenty); i >= 0 {
		return counts[:i]
	}
	return counts
}

// strings returns how many different strings s can yield.
func (b *builder) strings(s *Site) *node {
	if s.Read.Literal != nil || s.Var.Pattern.Classes == nil {
		return unknown()
	}
	n := apply(opStrings, hull(opHull, s.Q))
	n.constant, n.census = Point(num.Int(int64(len(letters(s.Var.Pattern))))), census(s.Var.Pattern)
	return n
}

// countStrings bounds the strings with these lengths.
func countStrings(n *node, lengths Interval) num.Num {
	letters := n.constant.Lo
	if lengths.Hi.Less(num.Int(int64(len(n.census)))) {
		var total num.Num
		for _, count := range n.census[max(lengths.Lo.Clamp64(), 0) : lengths.Hi.Clamp64()+1] {
			total = total.Add(num.Int(count))
		}
		return total
	}
	if letters == one {
		return lengths.Hi.Sub(lengths.Lo).Add(one)
	}
	return num.Inf
}

// shortStrings states that different strings cannot all be short: if only c are
// shorter than k, then all but c have at least k characters.
func (b *builder) shortStrings(l *Loop, s *Site, source *Source) {
	if s.Read.Literal != nil || s.Var.Pattern.Classes == nil {
		return
	}
	s.Census = census(s.Var.Pattern)
	for _, part := range l.Parts {
		rest, ok := part.Beside(s)
		var shorter, missing int64
		for length := 0; ok && length < len(s.Census); length++ {
			shorter += s.Census[length]
			missing += shorter
			each := constant(rest.Add(num.Int(int64(length + 1))))
			b.relate(l.Body.Parent, apply(opAtMost, apply(opSub, apply(opMul, leaf(l.Count), each), integer(missing)), leaf(part.Whole)), source)
		}
	}
}

// Beside returns c if each pass adds the quantity of s plus a constant c.
func (p *Part) Beside(s *Site) (num.Num, bool) {
	var rest num.Num
	uses := 0
	for _, n := range p.Sum.nodes {
		switch {
		case n.op == opQuantity && n.q == s.Q:
			uses++
		case n.isConstant():
			rest = rest.Add(n.constant.Lo)
		case n.op != opAdd:
			return rest, false
		}
	}
	return rest, uses == 1
}
