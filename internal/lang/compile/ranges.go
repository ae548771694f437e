package compile

import (
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/follow"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Two rules of the language depend on what values a variable can take. They are
// judged on a second compilation, so that a near miss, which omits a bound, is
// read as the grammar is. A Var has the same ID in every compilation of a file.

// rangesUnder returns, by ID, the range of each number that a valid input can hold.
func (c *compiler) rangesUnder(options Options) map[int]bounds.Interval {
	other := newCompiler(c.file, options)
	if other.compile(); other.errors > 0 {
		return nil
	}
	ranges := map[int]bounds.Interval{}
	for _, r := range bounds.Ranges(other.program) {
		if !neverRuns(bounds.Of(other.program), r.Site.Region) {
			ranges[r.Site.Var.ID] = r.Interval
		}
	}
	return ranges
}

func neverRuns(s *bounds.System, r *bounds.Region) bool {
	return r != nil && (r.Loop != nil && s.Static(r.Loop.Count).Hi.Sign() <= 0 || neverRuns(s, r.Parent))
}

// fixWidths gives a width to each number that could run into what follows it.
func (c *compiler) fixWidths() {
	var touching []*program.Read
	sets := follow.AfterText(c.program)
	for _, read := range c.program.Reads {
		v, next := read.Var, sets.After(read)
		endsByItself := read.Literal != nil || v.Type == program.String || v.Width > 0 || v.MinPlaces > 0 && v.MinPlaces == v.MaxPlaces
		if !endsByItself && (next.Meets(follow.Digits()) || next.Has('.') && v.MinPlaces == 0 && v.MaxPlaces > 0) {
			touching = append(touching, read)
		}
	}
	if touching == nil {
		return
	}
	ranges := c.rangesUnder(Options{})
	for _, read := range touching {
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
	type key struct {
		subtask string
		where   bool
	}
	memo := map[key]map[int]bounds.Interval{}
	exceeds := func(v *program.Var, o Options) bool {
		k := key{o.Subtask, o.Where != nil}
		if memo[k] == nil {
			memo[k] = c.rangesUnder(o)
		}
		x, known := memo[k][v.ID]
		_, lowFits := x.Lo.Int64()
		_, highFits := x.Hi.Int64()
		return known && !x.IsEmpty() && (!lowFits || !highFits)
	}
	for _, a := range c.scripts {
		for k, v := range a.Test.Script.Vars {
			if v.Type == program.Integer && v.Let == nil && exceeds(v, Options{}) && exceeds(v, Options{Subtask: a.from.subtask, Where: c.options.Where}) {
				c.errorf(a.from.check.uses[k], "bound "+v.Element()+" on both sides within 2^63, or "+hintNoCheck, "%s may exceed 64 bits, which is all that a check computes with", v.Name)
			}
		}
	}
}
