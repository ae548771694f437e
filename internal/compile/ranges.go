package compile

import (
	"github.com/ccfg-lang/ccfg-go/internal/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/program"
)

// Two rules of the language depend on what values a variable can take. They are
// judged on a second compilation, so that a near miss, which omits a bound, is
// read as the grammar is. A Var has the same ID in every compilation of a file.

// rangesUnder returns the range of each printed number by ID. It is nil if no input is valid.
func (c *compiler) rangesUnder(options Options) map[int]bounds.Interval {
	other := newCompiler(c.file, options)
	if other.compile(); other.errors > 0 {
		return nil
	}
	ranges := map[int]bounds.Interval{}
	for _, r := range bounds.Ranges(other.program) {
		ranges[r.Site.Var.ID] = r.Interval
	}
	return ranges
}

// fixWidths gives a width to each number that could run into what follows it.
func (c *compiler) fixWidths() {
	if c.touching == nil {
		return
	}
	ranges := c.rangesUnder(Options{})
	for _, read := range c.touching {
		v := read.Var
		x, known := ranges[v.ID]
		switch {
		case !known || x.IsEmpty():
		case v.Type == program.Integer && x.IsFinite() && x.Lo.Sign() >= 0 && x.Hi.BitLen() < 3*maxDigits && len(x.Lo.String()) == len(x.Hi.String()):
			v.Width = len(x.Lo.String())
		case v.Type == program.Decimal:
			c.errorf(read.Pos, "put a gap or <s> after it, or fix its places: decimal("+v.Element()+", 2)", "%s could run into what follows it with no gap", v.Name)
		default:
			c.errorf(read.Pos, "put a gap or <s> after it, or fix its width: padded("+v.Element()+", 2), or bounds such as 0..9", "%s could run into what follows it with no gap", v.Name)
		}
	}
}

// checkScripts refuses a check on a printed number that may not fit 64 bits.
func (c *compiler) checkScripts() {
	bySubtask := map[string]map[int]bounds.Interval{}
	for _, a := range c.scripts {
		subtask := a.from.subtask
		for k, v := range a.Test.Script.Vars {
			if v.Type != program.Integer || v.Let != nil {
				continue
			}
			if bySubtask[subtask] == nil {
				bySubtask[subtask] = c.rangesUnder(Options{Subtask: subtask, Where: c.options.Where})
			}
			x, known := bySubtask[subtask][v.ID]
			_, lowFits := x.Lo.Int64()
			if _, highFits := x.Hi.Int64(); known && !x.IsEmpty() && (!lowFits || !highFits) {
				c.errorf(a.from.check.uses[k], "bound "+v.Element()+" on both sides within 2^63, or "+hintNoCheck, "%s may exceed 64 bits, which is all that a check computes with", v.Name)
			}
		}
	}
}
