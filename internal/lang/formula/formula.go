// Package formula builds expressions over int64 for the register machine.
//
// Formulas that are written alike are one pointer, constants are folded, and
// each knows the range of its values and the deepest loop in which it changes.
// So whoever emits them computes each once, and outside every loop that it can.
// Arithmetic is exact: where it would overflow, the machine stops.
package formula

import (
	"cmp"
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// Op is an operation. A condition is 1 where it holds, and else 0.
type Op uint8

// The operations.
const (
	Constant Op = iota
	Input
	Add
	Sub
	Mul
	Div // rounds down
	Mod // has the sign of the divisor
	Pow
	Min
	Max
	Less
	AtMost
	Equal
	Unequal
	Select // the second operand if the first is not 0, or else the third
)

// Formula is immutable.
type Formula struct {
	key
	// Lo and Hi bound its values. At the ends of int64 they bound nothing, since the exact value may lie beyond.
	Lo, Hi int64
	// Level is that of its deepest input.
	Level int

	serial int
}

type key struct {
	Op   Op
	Args [3]*Formula
	// Value is that of a Constant, or the register of an Input.
	Value int64
}

// Is reports whether f is the constant v.
func (f *Formula) Is(v int64) bool { return f.Op == Constant && f.Value == v }

// IsBounded reports whether f is sure to lie between Lo and Hi.
func (f *Formula) IsBounded() bool {
	return f.Op == Constant || f.Lo > math.MinInt64 && f.Hi < math.MaxInt64
}

// Pool makes formulas. The zero value is ready to use.
type Pool struct {
	known map[key]*Formula
	made  int
}

// Size counts the formulas made so far.
func (p *Pool) Size() int { return p.made }

// Int returns the constant v.
func (p *Pool) Int(v int64) *Formula { return p.intern(key{Op: Constant, Value: v}, v, v) }

// Input returns what a register holds, from lo to hi, until the loop at level next goes round.
// Each call gives a formula of its own, so a register that is set again needs another.
func (p *Pool) Input(register int, level int, lo, hi int64) *Formula {
	p.made++
	return &Formula{key{Op: Input, Value: int64(register)}, lo, hi, level, p.made}
}

func (p *Pool) intern(k key, lo, hi int64) *Formula {
	if lo == hi && lo > math.MinInt64 && hi < math.MaxInt64 {
		k = key{Op: Constant, Value: lo}
	}
	if f := p.known[k]; f != nil {
		return f
	}
	if p.known == nil {
		p.known = map[key]*Formula{}
	}
	p.made++
	f := &Formula{k, lo, hi, 0, p.made}
	for _, arg := range k.Args {
		if arg != nil {
			f.Level = max(f.Level, arg.Level)
		}
	}
	p.known[k] = f
	return f
}

// arithmetic makes an operation that is monotone in each operand, so that the corners bound it.
func (p *Pool) arithmetic(op Op, a, b *Formula, apply func(a, b int64) (int64, bool)) *Formula {
	k := key{Op: op, Args: [3]*Formula{a, b}}
	lo, hi := int64(math.MaxInt64), int64(math.MinInt64)
	for _, x := range [...]int64{a.Lo, a.Hi} {
		for _, y := range [...]int64{b.Lo, b.Hi} {
			v, ok := apply(x, y)
			if !ok || !a.IsBounded() || !b.IsBounded() {
				return p.intern(k, math.MinInt64, math.MaxInt64)
			}
			lo, hi = min(lo, v), max(hi, v)
		}
	}
	return p.intern(k, lo, hi)
}

// Offset returns f as a formula plus a constant. The formula is nil if f is that constant.
func (f *Formula) Offset() (*Formula, int64) {
	switch {
	case f.Op == Constant:
		return nil, f.Value
	case f.Op == Add && f.Args[1].Op == Constant:
		return f.Args[0], f.Args[1].Value
	}
	return f, 0
}

// Add returns a + b.
func (p *Pool) Add(a, b *Formula) *Formula {
	if a.Op == Constant {
		a, b = b, a
	}
	if base, offset := a.Offset(); base != nil && b.Op == Constant {
		if sum, ok := num.Add64(offset, b.Value); ok {
			a, b = base, p.Int(sum)
		}
	}
	if b.Is(0) {
		return a
	}
	return p.arithmetic(Add, a, b, num.Add64)
}

// Plus returns a + v.
func (p *Pool) Plus(a *Formula, v int64) *Formula { return p.Add(a, p.Int(v)) }

// Sub returns a - b.
func (p *Pool) Sub(a, b *Formula) *Formula {
	switch {
	case a == b:
		return p.Int(0)
	case b.Op == Constant && b.Value != math.MinInt64:
		return p.Plus(a, -b.Value)
	case a.Is(0) && b.Op == Sub && b.Args[0].Is(0):
		return b.Args[1]
	}
	return p.arithmetic(Sub, a, b, num.Sub64)
}

// Neg returns -a.
func (p *Pool) Neg(a *Formula) *Formula { return p.Sub(p.Int(0), a) }

// Mul returns a * b.
func (p *Pool) Mul(a, b *Formula) *Formula {
	if a.Op == Constant {
		a, b = b, a
	}
	if b.Is(1) {
		return a
	}
	return p.arithmetic(Mul, a, b, num.Mul64)
}

// Times returns a * v.
func (p *Pool) Times(a *Formula, v int64) *Formula { return p.Mul(a, p.Int(v)) }

// Div returns a / b, rounded down.
func (p *Pool) Div(a, b *Formula) *Formula {
	switch {
	case b.Is(1):
		return a
	case a.Op == Mul && b.Op == Constant && b.Value != 0 && a.Args[1] == b:
		return a.Args[0]
	case b.Lo <= 0 && b.Hi >= 0:
		return p.intern(key{Op: Div, Args: [3]*Formula{a, b}}, math.MinInt64, math.MaxInt64)
	}
	return p.arithmetic(Div, a, b, Quotient)
}

// DivUp returns a / b, rounded up.
func (p *Pool) DivUp(a, b *Formula) *Formula { return p.Neg(p.Div(p.Neg(a), b)) }

// Mod returns what is left of a after Div.
func (p *Pool) Mod(a, b *Formula) *Formula {
	if v, ok := Remainder(a.Value, b.Value); ok && a.Op == Constant && b.Op == Constant {
		return p.Int(v)
	}
	k := key{Op: Mod, Args: [3]*Formula{a, b}}
	if b.Lo > 0 {
		return p.intern(k, 0, b.Hi)
	}
	return p.intern(k, math.MinInt64, math.MaxInt64)
}

// Pow returns a to the power b. The machine stops at a negative b.
func (p *Pool) Pow(a, b *Formula) *Formula {
	if a.Lo >= 1 && b.Lo >= 0 {
		return p.arithmetic(Pow, a, b, Power)
	}
	return p.intern(key{Op: Pow, Args: [3]*Formula{a, b}}, math.MinInt64, math.MaxInt64)
}

// Abs returns |a|.
func (p *Pool) Abs(a *Formula) *Formula { return p.Max(a, p.Neg(a)) }

// Min returns the least of its operands. Of conditions, it is "and".
func (p *Pool) Min(operands ...*Formula) *Formula { return p.extreme(Min, operands) }

// Max returns the greatest of its operands. Of conditions, it is "or".
func (p *Pool) Max(operands ...*Formula) *Formula { return p.extreme(Max, operands) }

// Terms returns the operands of a nest of op, which is f alone if f is something else.
func (f *Formula) Terms(op Op) []*Formula {
	if f.Op != op {
		return []*Formula{f}
	}
	return append(f.Args[0].Terms(op), f.Args[1].Terms(op)...)
}

// extreme drops the operands that cannot decide, and joins first those that change least often.
func (p *Pool) extreme(op Op, operands []*Formula) *Formula {
	beats := func(a, b *Formula) bool { return op == Min && neverAbove(a, b) || op == Max && neverAbove(b, a) }
	var terms []*Formula
	for _, operand := range operands {
		for _, term := range operand.Terms(op) {
			if !slices.ContainsFunc(terms, func(known *Formula) bool { return beats(known, term) }) {
				terms = append(slices.DeleteFunc(terms, func(known *Formula) bool { return beats(term, known) }), term)
			}
		}
	}
	if op == Min {
		if k := slices.IndexFunc(terms, func(term *Formula) bool { return isExcluded(term, terms) }); k >= 0 {
			return p.extreme(Min, slices.Replace(terms, k, k+1, p.Int(0)))
		}
	}
	slices.SortFunc(terms, func(a, b *Formula) int { return cmp.Or(a.Level-b.Level, a.serial-b.serial) })
	f := terms[0]
	for _, term := range terms[1:] {
		lo, hi := min(f.Lo, term.Lo), min(f.Hi, term.Hi)
		if op == Max {
			lo, hi = max(f.Lo, term.Lo), max(f.Hi, term.Hi)
		}
		f = p.intern(key{Op: op, Args: [3]*Formula{f, term}}, lo, hi)
	}
	return f
}

// isExcluded reports whether term is x = 0, and another lies from 0 to x. One of the two is then 0, and so is their least.
func isExcluded(term *Formula, terms []*Formula) bool {
	x, zero := term.Args[0], term.Args[1]
	if term.Op != Equal {
		return false
	} else if x.Is(0) {
		x, zero = zero, x
	}
	return zero.Is(0) && slices.ContainsFunc(terms, func(y *Formula) bool { return y != term && y.Lo >= 0 && neverAbove(y, x) })
}

// neverAbove reports whether a <= b is sure.
func neverAbove(a, b *Formula) bool {
	const depth = 4 // bounds the work, which is exponential in it
	return neverAboveWithin(a, b, depth)
}

// neverAboveWithin looks through so many of Min, Max and Select, whose value is always one of their operands.
func neverAboveWithin(a, b *Formula, depth int) bool {
	x, i := a.Offset()
	y, j := b.Offset()
	switch {
	case a.Hi <= b.Lo && a.Hi < math.MaxInt64 && b.Lo > math.MinInt64, x == y && i <= j:
		return true
	case depth == 0, a.Lo > b.Lo, a.Hi > b.Hi:
		return false
	}
	below := func(k int) bool { return neverAboveWithin(a.Args[k], b, depth-1) }
	above := func(k int) bool { return neverAboveWithin(a, b.Args[k], depth-1) }
	switch {
	case a.Op == Max:
		return below(0) && below(1)
	case b.Op == Min:
		return above(0) && above(1)
	case a.Op == Min && (below(0) || below(1)), b.Op == Max && (above(0) || above(1)):
		return true
	}
	return a.Op == Select && below(1) && below(2) || b.Op == Select && above(1) && above(2)
}

func alwaysBelow(a, b *Formula) bool {
	x, i := a.Offset()
	y, j := b.Offset()
	return a.Hi < b.Lo || x == y && i < j
}

func (p *Pool) condition(op Op, a, b *Formula, always, never bool) *Formula {
	switch {
	case always:
		return p.Int(1)
	case never:
		return p.Int(0)
	case (op == Equal || op == Unequal) && p.known[key{Op: op, Args: [3]*Formula{b, a}}] != nil:
		a, b = b, a
	}
	return p.intern(key{Op: op, Args: [3]*Formula{a, b}}, 0, 1)
}

// Less returns a < b.
func (p *Pool) Less(a, b *Formula) *Formula {
	return p.condition(Less, a, b, alwaysBelow(a, b), neverAbove(b, a))
}

// AtMost returns a <= b.
func (p *Pool) AtMost(a, b *Formula) *Formula {
	return p.condition(AtMost, a, b, neverAbove(a, b), alwaysBelow(b, a))
}

// Equal returns a = b.
func (p *Pool) Equal(a, b *Formula) *Formula {
	return p.condition(Equal, a, b, a == b, alwaysBelow(a, b) || alwaysBelow(b, a))
}

// Unequal returns a != b.
func (p *Pool) Unequal(a, b *Formula) *Formula {
	if b.Is(0) && a.Lo == 0 && a.Hi == 1 {
		return a
	}
	return p.condition(Unequal, a, b, alwaysBelow(a, b) || alwaysBelow(b, a), a == b)
}

// Not returns the opposite of a condition.
func (p *Pool) Not(c *Formula) *Formula {
	a, b := c.Args[0], c.Args[1]
	switch c.Op {
	case Less:
		return p.AtMost(b, a)
	case AtMost:
		return p.Less(b, a)
	case Equal:
		return p.Unequal(a, b)
	case Unequal:
		return p.Equal(a, b)
	}
	return p.Equal(c, p.Int(0))
}

// Select returns yes where the condition c holds, and else no.
func (p *Pool) Select(c, yes, no *Formula) *Formula {
	switch {
	case c.Is(0), yes == no:
		return no
	case c.Op == Constant:
		return yes
	case yes.Is(1) && no.Is(0):
		return c
	case c.Op == Equal && c.Args[1].Is(0) && c.Args[0].Lo == 0 && c.Args[0].Hi == 1:
		return p.Select(c.Args[0], no, yes)
	case yes.Op == Select && yes.Args[0] == c:
		return p.Select(c, yes.Args[1], no)
	case no.Op == Select && no.Args[0] == c:
		return p.Select(c, yes, no.Args[2])
	}
	return p.intern(key{Op: Select, Args: [3]*Formula{c, yes, no}}, min(yes.Lo, no.Lo), max(yes.Hi, no.Hi))
}
