package bounds

import (
	"slices"
	"sync/atomic"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A Dividend is a multiple of a site, where Guard holds. Divisors are too rare to find by drawing.
type Dividend struct {
	Guard, Value *Term
	// site is the one that Value reads, if that is of the same region.
	site *Site
	// latest spares a list of divisors of one number from factoring it each time.
	latest atomic.Pointer[factored]
}

type factored struct {
	value    int64
	divisors []num.Num
}

// Divisors returns the positive ones of value.
func (d *Dividend) Divisors(value int64) []num.Num {
	known := d.latest.Load()
	if known == nil || known.value != value {
		known = &factored{value, num.Divisors(value)}
		d.latest.Store(known)
	}
	return known.divisors
}

// noteDividend recognises x % s = rest, and s * x = rest.
func (in instance) noteDividend(s *Site, guard *node, side, rest *program.Expr) {
	if in.edition == First || s.Kind != Number || s.Scale != one || side.Op != program.OpMod && side.Op != program.OpMul {
		return
	}
	at := slices.IndexFunc(side.Args, func(e *program.Expr) bool { return in.local(e) == s })
	isOther := func(e *program.Expr) bool {
		return e.Kind != program.Whole || side.Op == program.OpMul && e.Op == program.OpNumber
	}
	if at < 0 || side.Op == program.OpMod && at == 0 || slices.ContainsFunc(side.Args, isOther) {
		return
	}
	value := rest
	if side.Op == program.OpMod {
		value = program.Difference(side.Args[0], rest).Expr()
	}
	if value.Kind != program.Whole || value.Has(side.Args[at].Equal) {
		return
	}
	d := &Dividend{Guard: in.term(guard), Value: in.term(in.node(value))}
	for _, a := range in.anchors(value) {
		if other := in.local(a.expr); other != nil && other.Region == s.Region && other.Read != nil {
			d.site = other
		}
	}
	s.Dividends = append(s.Dividends, d)
}

// orderDivisors has a number drawn before its divisor, if that ranges about as far. Else most divisors would be too
// large to have another multiple than themselves.
func (b *builder) orderDivisors() {
	four := num.Int(4)
	for _, s := range b.Sites {
		for _, d := range s.Dividends {
			own := b.Static(s.Q)
			if d.site == nil || !own.IsFinite() || !b.Static(d.site.Q).IsFinite() ||
				own.Hi.Mul(four).Less(b.Static(d.site.Q).Hi) || own.Hi.Less(own.Lo.Mul(four)) {
				continue
			}
			d.site.First = slices.DeleteFunc(d.site.First, func(first *Site) bool { return first == s })
			if d.site.At > s.At && !slices.Contains(s.First, d.site) {
				s.First = append(s.First, d.site)
			}
		}
	}
}
