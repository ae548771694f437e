package draw

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

// longTail returns a limit that is mostly the usual one, and now and then far more. Its mean is three times that.
func (r *run) longTail(usual int) int {
	for usual < 1<<12 && r.Intn(4) == 3 {
		usual *= 3
	}
	return usual
}

// sparePasses returns how many passes an endless loop may have beyond its least.
// A `*` within a choice, a loop or a recursion takes little of the fuel, or the first would leave none for the others.
func (r *run) sparePasses(l *loop) int {
	if !l.Source.Repetition || l.Body.Parent == r.system.Root {
		return max(r.fuel, 0)
	}
	if len(r.rules) == 0 {
		return r.longTail(3) // without recursion it needs no fuel to end
	}
	return max(min(r.fuel, r.longTail(3)), 0)
}

// limitLength bounds a string that nothing else does.
func (r *run) limitLength(s *bounds.Site) bool {
	if r.options.Size == Max {
		return r.noLargest(bounds.Source{Pos: s.Var.Pos, Text: s.Var.Pattern.Text})
	}
	r.box.Try(s.Region, s.Q, bounds.AtMost(r.box.Range(s.Q).Lo.Add(num.Int(int64(r.spareLength())))))
	return true
}

// spareLength returns how many bytes such a string may have beyond its least.
func (r *run) spareLength() int { return r.longTail(12) }
