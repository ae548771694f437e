package bounds

import (
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// predicate counts the rows of one, or of a table.
func (b *builder) predicate(atom *program.Atom, feeds []*Feed, home *Region) *Tally {
	a, source := atom.Test.Aggregate, &Source{atom.Pos, atom.Text}
	// A predicate is skipped with the branch that holds its loop, so it lives in that branch.
	places := make([]*Region, len(feeds))
	for i, f := range feeds {
		places[i] = f.Region
		for r := f.Region; r != home; r = r.Parent {
			if r.Loop != nil {
				places[i] = r.Parent
			}
		}
	}
	places = slices.Compact(places)
	if len(places) == 1 {
		home = places[0]
	}
	t := b.in(home)
	guard := t.node(atom.Cond.Substitute(feeds[0].outer))
	from, to := t.node(a.From.Substitute(feeds[0].outer)), t.node(a.To.Substitute(feeds[0].outer))
	for _, known := range b.Tallies {
		if known.Predicates != nil && a.IsGraph() && known.Aggregate.IsGraph() && known.Home == home &&
			b.alike(guard, known.guard) && b.alike(from, known.from) && b.alike(to, known.to) && slices.EqualFunc(feeds, known.Feeds, b.sameEdges) {
			known.Predicates, known.sources = append(known.Predicates, a), append(known.sources, source)
			if a.Builtin.Has(builtin.Directed) {
				for i, f := range feeds {
					known.Feeds[i].Args, known.Feeds[i].args = f.Args, f.args
				}
			}
			return known
		}
	}
	tally := b.tally(Rows, a, feeds, home, func(*Feed) *node { return integer(1) })
	tally.Predicates, tally.sources, tally.sure = []*program.Aggregate{a}, []*Source{source}, len(places) == 1
	tally.guard, tally.from, tally.to = guard, from, to
	tally.Guard, tally.From, tally.To = b.term(guard), b.term(from), b.term(to)
	return tally
}

func (b *builder) alike(x, y *node) bool {
	return x == nil && y == nil || x != nil && y != nil && b.term(x).key() == b.term(y).key()
}

// sameEdges compares feeds, which may name the ends in either order: turning every edge round changes no predicate.
func (b *builder) sameEdges(f, g *Feed) bool {
	straight := b.alike(f.args[0], g.args[0]) && b.alike(f.args[1], g.args[1])
	crossed := b.alike(f.args[0], g.args[1]) && b.alike(f.args[1], g.args[0])
	return f.Region == g.Region && b.alike(f.cond, g.cond) && (straight || crossed)
}

// Ordered returns 1 if an atom keeps the first column of a feed below the
// second, -1 if above, and 0 if neither. If one is an index, it is only a guess.
func (f *Feed) Ordered() int {
	if len(f.Args) != 2 || f.Region.Loop == nil {
		return 0
	}
	for i, sign := range [...]int{1, -1} {
		low, high := f.Args[i], f.Args[1-i]
		if low.Site != nil && high.Index && low.Site.Below || high.Site != nil && low.Index && high.Site.Above ||
			slices.ContainsFunc(f.Region.Loop.Orders, func(o Order) bool {
				return o.Low == low.Site && o.High == high.Site && !o.least.Less(num.Int(low.Offset).Sub(num.Int(high.Offset)))
			}) {
			return sign
		}
	}
	return 0
}

// limits states how many rows each predicate can have.
func (b *builder) limits() {
	for _, o := range b.strict {
		l := o.low.Region.Loop
		b.relate(l.Body.Parent, apply(opAtMost, leaf(l.Count), b.strings(o.low)), o.source).limit = tooMany("different values")
		b.shortStrings(l, o.low, o.source)
	}
	for _, t := range b.Tallies {
		for i, a := range t.Predicates {
			l := limiter{b, t, t.sources[i]}
			if a.Builtin.Has(builtin.CoversRange) {
				l.atMost(l.vertices(), "values")
				l.atLeast(l.vertices(), "values")
			}
			if a.Builtin.Has(builtin.NoRepeats) {
				l.distinct()
			}
			if a.IsGraph() {
				l.graph(a.Builtin)
			}
			switch {
			case a.Builtin.Has(builtin.Negated):
				l.negation(a.Builtin)
			case a.Builtin.Has(builtin.OverCorners):
				l.corners(a.Builtin)
			case a.Builtin == builtin.Disjoint:
				l.intervals()
			case a.IsTable():
				l.entries(a)
			}
		}
	}
}

type limiter struct {
	*builder
	tally  *Tally
	source *Source
}

func (l limiter) vertices() *node {
	return apply(opMax, apply(opAdd, apply(opSub, l.tally.to, l.tally.from), integer(1)), integer(0))
}

func tooMany(what string) func(rows, most Interval) string {
	return func(rows, most Interval) string {
		return fmt.Sprintf("allows at most %v %s, but there are at least %v", most.Hi.Floor(), what, rows.Lo)
	}
}

func (l limiter) atMost(most *node, what string) {
	l.relate(l.tally.Home, implies(l.tally.guard, apply(opAtMost, leaf(l.tally.Total), most)), l.source).limit = tooMany(what)
}

func (l limiter) atLeast(least *node, what string) { l.needs(least, leaf(l.tally.Total), what) }

func (l limiter) needs(least, count *node, what string) {
	if l.tally.sure {
		l.relate(l.tally.Home, implies(l.tally.guard, apply(opAtMost, least, count)), l.source).limit = func(least, count Interval) string {
			return fmt.Sprintf("needs at least %v %s, but there are at most %v", least.Lo, what, count.Hi)
		}
	}
}

// pairs returns n*(n-1)/2.
func pairs(n *node) *node {
	return apply(opDiv, apply(opMul, n, apply(opMax, apply(opSub, n, integer(1)), integer(0))), integer(2))
}

func (l limiter) graph(b *builtin.Builtin) {
	t, n := l.tally, l.vertices()
	spanning := apply(opMax, apply(opSub, n, integer(1)), integer(0))
	if b.Has(builtin.Spanning) {
		l.atLeast(spanning, "edges")
	}
	if f := t.Feeds[0]; b.Has(builtin.NoDirectedCycles) && (len(t.Feeds) > 1 || f.Args[0].Site == nil || f.Args[1].Site == nil) {
		t.Direction = l.quantity(t.Home, Interval{one.Neg(), one})
		for _, f := range t.Feeds {
			for k, sign := range [...]int64{1, -1} {
				chosen := both(both(apply(opEqual, leaf(t.Direction), integer(sign)), t.guard), f.cond)
				l.relate(f.Region, implies(chosen, apply(opLess, f.args[k], f.args[1-k])), l.source)
			}
		}
	}
	switch {
	case b.Has(builtin.NoCycles):
		l.atMost(spanning, "edges")
	case b.Has(builtin.NoOddCycles | builtin.NoDirectedCycles):
		endless := &node{op: opConstant, constant: natural}
		l.atMost(apply(opChoose, apply(opAtMost, integer(2), n), endless, integer(0)), "edges")
	case b.Has(builtin.SimpleEdges | builtin.SimpleArcs):
		most := pairs(n)
		if t.Has(builtin.NoOddCycles) {
			most = apply(opFloor, apply(opDiv, apply(opPow, n, integer(2)), integer(4)))
		}
		f := t.Feeds[0]
		oneWay := t.Has(builtin.NoDirectedCycles) || len(t.Feeds) == 1 && !f.Args[0].Index && !f.Args[1].Index && f.Ordered() != 0
		if b.Has(builtin.SimpleArcs) && !oneWay {
			most = apply(opMul, most, integer(2))
		}
		l.atMost(most, "edges")
		l.atMost(apply(opMul, l.column(0), l.column(1)), "edges")
	}
}

// column returns how many different values the k-th column can hold.
func (l limiter) column(k int) *node {
	var quantities []Quantity
	for _, f := range l.tally.Feeds {
		s := f.Args[k].Site
		switch {
		case s != nil && s.Kind == Length && f.args[k].void:
			if len(l.tally.Feeds) > 1 {
				return unknown()
			}
			return l.strings(s)
		case s != nil && (len(l.tally.Feeds) == 1 || f.Args[k].Offset == 0 && s.Scale == one):
			quantities = append(quantities, s.Q)
		case f.args[k].grain == 1:
			quantities = append(quantities, l.named(f.Region, f.args[k]))
		default:
			return unknown()
		}
	}
	return hull(opSize, quantities...)
}

func (l limiter) distinct() {
	t := l.tally
	f := t.Feeds[0]
	var columns []*node
	for k := range f.Args {
		columns = append(columns, l.column(k))
	}
	l.atMost(fold(opMul, nil, columns), "different values")
	loop := f.Region.Loop
	if len(t.Feeds) > 1 || loop == nil {
		return
	}
	if s := f.Args[0].Site; len(f.Args) == 1 && s != nil && !f.args[0].void && f.cond == nil && t.guard == nil && loop.Body.Parent.Within(t.Home) {
		l.spreadSums(loop, s, one, l.source)
	}
	if s := f.Args[0].Site; len(f.Args) == 1 && s != nil && s.Kind == Length && f.args[0].void && f.cond == nil && t.guard == nil && loop.Body.Parent.Within(t.Home) {
		l.shortStrings(loop, s, l.source)
	}
	for _, o := range loop.Orders {
		gap, fixed := l.fixed(o.Gap)
		if len(f.Args) == 2 && fixed && (o.Low == f.Args[0].Site && o.High == f.Args[1].Site || o.Low == f.Args[1].Site && o.High == f.Args[0].Site) {
			width := apply(opSub, apply(opSub, hull(opHull, o.High.Q), hull(opHull, o.Low.Q)), constant(gap.Sub(num.Int(2))))
			l.atMost(pairs(apply(opMax, width, integer(0))), "different pairs")
		}
	}
}

// implied states what a predicate asks of each row by itself: that its columns lie in the range, or in order.
func (b *builder) implied(atom *program.Atom) {
	a := atom.Test.Aggregate
	if a.Builtin.Denies(builtin.NoRepeats) {
		b.someEqual(atom)
	}
	for _, term := range a.Terms {
		cond := operands(atom.Cond, term.Cond)
		if cond.Kind = program.Boolean; len(cond.Args) == 0 {
			cond = nil
		}
		state := func(low, high, subject *program.Expr) {
			var free []*program.Index
			operands(cond, subject, a.From, a.To).Walk(func(e *program.Expr) {
				if e.Index != nil && !slices.Contains(free, e.Index) {
					free = append(free, e.Index)
				}
			})
			if test := program.Apply(program.OpLe, low, high); len(b.anchors(subject)) > 0 {
				b.atom(&program.Atom{Pos: atom.Pos, Text: atom.Text, Scope: term.Scope, Free: free, Cond: cond, Test: test})
			}
		}
		if a.Builtin == builtin.Disjoint {
			k := len(b.orders)
			for state(term.Args[0], term.Args[1], operands(term.Args...)); k < len(b.orders); k++ {
				b.orders[k].implied = true
			}
		}
		for k := 0; a.From != nil && k < len(term.Args); k++ {
			state(a.From, term.Args[k], term.Args[k])
			state(term.Args[k], a.To, term.Args[k])
		}
	}
}
