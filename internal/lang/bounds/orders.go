package bounds

import (
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Order says that Low + Gap <= High, in the units of their quantities.
// Gap may be negative, as in u_i <= v_i + 5, which lets Low be the larger.
type Order struct {
	Low, High *Site
	Gap       *Term

	// least is Gap if that is a constant, and else minus infinity.
	least num.Num
}

// Chain is an order through every pass of a loop: Sites ascend within a pass,
// and the last is below the first of the next pass, or of the one before if Down.
type Chain struct {
	Sites []*Site
	Gaps  []*Term // after each site
	Down  bool
}

// order is an Order between passes of one loop.
type order struct {
	low, high *Site
	passes    int // from the pass of low to that of high
	gap       *node
	source    *Source
	// implied means that a predicate asks for it, and no atom.
	implied bool
}

// noteOrder recognises x + gap <= y, where x and y come from one loop and gap from outside it.
func (in instance) noteOrder() {
	s := in.pin
	l := s.Region.Loop
	if l == nil {
		return
	}
	d := program.Difference(in.test.Args[0], in.test.Args[1])
	o, rest, passes := order{source: in.source}, program.Linear{Constant: d.Constant}, 0
	var byIndex num.Num
	for _, part := range d.Parts {
		other, offset, ok := in.samePlace(part.X, l)
		switch {
		case ok && part.Factor == one && o.low == nil:
			o.low, passes = other, passes-offset
		case ok && part.Factor == one.Neg() && o.high == nil:
			o.high, passes = other, passes+offset
		case part.X.Index == l.index:
			byIndex = part.Factor
		case part.X.Has(func(e *program.Expr) bool { return in.varies(e, l) }):
			return
		default:
			rest.Parts = append(rest.Parts, part)
		}
	}
	if byIndex.Sign() != 0 {
		s.Below = s.Below || o.low == s && o.high == nil && byIndex.Sign() < 0
		s.Above = s.Above || o.high == s && o.low == nil && byIndex.Sign() > 0
		return
	}
	if l.Source != nil && l.Source.Down {
		passes = -passes
	}
	if o.low == nil || o.high == nil || !o.low.Scale.Equal(o.high.Scale) || passes < -1 || passes > 1 {
		return
	}
	if s.Kind == Length && in.test.Args[0].Kind == program.Textual {
		if o.low == o.high {
			if s.Sorted = passes; in.test.Op == program.OpLt {
				in.strict = append(in.strict, order{low: s, source: in.source})
			}
		}
		return
	}
	o.passes, o.gap = passes, scaled(in.in(l.Body.Parent).node(rest.Expr()), s.Scale)
	if in.test.Op == program.OpLt {
		o.gap = apply(opAdd, apply(opFloor, o.gap), integer(1))
	} else {
		o.gap = apply(opNeg, apply(opFloor, apply(opNeg, o.gap)))
	}
	in.orders = append(in.orders, o)
}

// noteTrend recognises a comparison of s with its own element of a neighbouring pass.
func (in instance) noteTrend(s *Site, guard *node) {
	l := s.Region.Pass().Loop
	if l == nil || s.Kind == Length {
		return
	}
	var own, other, passes int
	for _, part := range program.Difference(in.test.Args[0], in.test.Args[1]).Parts {
		a, ok := in.anchorOf(part.X)
		if !ok || a.v != s.Var || len(a.subs) != len(s.subs) {
			continue
		}
		if in.local(part.X) == s {
			own = part.Factor.Sign()
		} else if at, rest := unify(s.subs, a.subs, []*program.Index{l.index}); len(rest) == 0 && len(at) == 1 {
			if d := program.Difference(at[l.index], program.IndexRef(l.index)); len(d.Parts) == 0 {
				other, passes = part.Factor.Sign(), d.Constant.Sign()
			}
		}
	}
	if l.Source != nil && l.Source.Down {
		passes = -passes
	}
	// A limit on the step, as in a_{i+1} <= a_i + 5, is no trend.
	if own*other*passes == 0 || own == other || program.Difference(in.test.Args[0], in.test.Args[1]).Constant.Sign() < 0 {
		return
	}
	trend := Trend{in.term(guard), own == passes}
	if passes < 0 {
		s.Trends = slices.Insert(s.Trends, 0, trend)
	} else {
		s.Trends = append(s.Trends, trend)
	}
}

// samePlace finds the site of l that yields e, and how many passes from the running one.
func (in instance) samePlace(e *program.Expr, l *Loop) (*Site, int, bool) {
	a, _ := in.anchorOf(e)
	for _, s := range a.sites {
		if s.Region != l.Body || s.Kind == Computed {
			continue
		}
		if sameSubs(a.subs, s.subs) {
			return s, 0, true
		}
		if passes, rest := unify(s.subs, a.subs, []*program.Index{l.index}); len(rest) == 0 && len(passes) == 1 {
			if d := program.Difference(passes[l.index], program.IndexRef(l.index)); len(d.Parts) == 0 {
				return s, int(max(-2, min(2, d.Constant.Clamp64()))), true
			}
		}
	}
	return nil, 0, false
}

// varies reports whether e can differ between the passes of l.
func (in instance) varies(e *program.Expr, l *Loop) bool {
	return e.Index == l.index || e.Aggregate != nil || e.Var != nil && l.Source != nil && e.Var.Scope.Within(l.Source.Scope)
}

// chains joins the orders of each loop.
func (b *builder) chains() {
	// The first order between two sites counts, and a stated one may be the stricter.
	stated := slices.DeleteFunc(slices.Clone(b.orders), func(o order) bool { return o.implied })
	b.orders = append(stated, slices.DeleteFunc(b.orders, func(o order) bool { return !o.implied })...)
	for _, o := range b.orders {
		l := o.low.Region.Loop
		if o.passes == 0 && o.low != o.high && !slices.ContainsFunc(l.Orders, func(known Order) bool { return known.Low == o.low && known.High == o.high }) {
			gap := b.term(o.gap)
			least, fixed := b.fixed(gap)
			if !fixed {
				least = num.NegInf
			}
			l.Orders = append(l.Orders, Order{o.low, o.high, gap, least})
		}
	}
	for _, o := range b.orders {
		l := o.low.Region.Loop
		path := b.path(o.high, o.low, nil)
		// An upper limit on a step, as in a_{i+1} <= a_i + 5, is no order.
		if o.passes == 0 || path == nil && o.high != o.low || b.isNegative(o.gap) {
			continue
		}
		chain, step := &Chain{Sites: []*Site{o.high}, Down: o.passes < 0}, o.gap
		for _, link := range path {
			chain.Sites, chain.Gaps = append(chain.Sites, link.high), append(chain.Gaps, b.term(link.gap))
			step = apply(opAdd, step, link.gap)
		}
		chain.Gaps = append(chain.Gaps, b.term(o.gap))
		if l.Chain == nil || len(chain.Sites) > len(l.Chain.Sites) || len(chain.Sites) == len(l.Chain.Sites) && b.isZero(l.Chain.Gaps[len(path)]) {
			l.Chain = chain
		}
		b.roomForChain(l, o, step)
	}
}

func (b *builder) fixed(t *Term) (num.Num, bool) {
	if len(t.Quantities()) > 0 || t.HasElements() {
		return num.Num{}, false
	}
	return (&Box{values: make([]value, len(t.nodes))}).Known(t)
}

func (b *builder) isZero(t *Term) bool {
	v, ok := b.fixed(t)
	return ok && v.Sign() == 0
}

func (b *builder) isNegative(n *node) bool {
	t := b.term(n)
	box := &Box{system: b.System, values: make([]value, len(t.nodes)), level: -1}
	for range b.quantities {
		box.ranges = append(box.ranges, AtLeast(one))
	}
	x, _ := box.Eval(t)
	return x.Lo.Sign() < 0
}

// path returns the longest list of orders within a pass that leads from one site up to another.
func (b *builder) path(from, to *Site, visited []*Site) []order {
	var best []order
	if from == to || len(visited) > 8 {
		return nil
	}
	var tried []*Site
	for _, o := range b.orders {
		if o.passes != 0 || o.low != from || slices.Contains(visited, o.high) || slices.Contains(tried, o.high) || b.isNegative(o.gap) {
			continue
		}
		tried = append(tried, o.high)
		if rest := b.path(o.high, to, append(visited, from)); (rest != nil || o.high == to) && len(rest) >= len(best) {
			best = append([]order{o}, rest...)
		}
	}
	return best
}

// roomForChain states that the passes, each a step above the last, fit in the range.
func (b *builder) roomForChain(l *Loop, o order, step *node) {
	outside, count := l.Body.Parent, leaf(l.Count)
	rise := apply(opSub, apply(opMul, count, step), o.gap)
	room := apply(opSub, hull(opHull, o.low.Q), hull(opHull, o.high.Q))
	b.relate(outside, implies(apply(opAtMost, integer(1), count), apply(opAtMost, rise, room)), o.source).limit = func(_, _ Interval) string {
		return fmt.Sprintf("needs more room than the range of %s has", o.low.Var.Name)
	}
	if gap, ok := b.fixed(b.term(step)); ok && gap.Sign() > 0 {
		b.relate(outside, apply(opAtMost, count, hull(opSize, o.low.Q)), o.source).limit = tooMany("values")
		if o.low == o.high {
			b.spreadSums(l, o.low, gap, o.source)
		}
	}
}

// spreadSums bounds the sums of s over l, given that its values are at least gap apart.
func (b *builder) spreadSums(l *Loop, s *Site, gap num.Num, source *Source) {
	for _, part := range l.Parts {
		if part.Site != s {
			continue
		}
		count := leaf(l.Count)
		level := apply(opMul, count, hull(opHull, s.Q))
		rise := apply(opMul, apply(opMul, count, apply(opMax, apply(opSub, count, integer(1)), integer(0))), constant(gap.Quo(num.Int(2))))
		b.relate(l.Body.Parent, apply(opAtMost, apply(opAdd, level, rise), leaf(part.Whole)), source)
		b.relate(l.Body.Parent, apply(opAtMost, leaf(part.Whole), apply(opSub, level, rise)), source)
	}
}
