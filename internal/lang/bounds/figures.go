package bounds

import (
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// negation states the fewest rows that can break a predicate, beside what the others of the tally ask.
func (l limiter) negation(b *builtin.Builtin) {
	t := l.tally
	if b.Denies(builtin.NoRepeats) {
		l.atLeast(integer(2), "values")
		return
	}
	n := l.vertices()
	others := apply(opMax, apply(opSub, n, integer(1)), integer(0))
	if b.Denies(builtin.Spanning) {
		l.needs(integer(2), n, "vertices")
		if t.Has(builtin.NoCycles) {
			l.atMost(apply(opSub, others, integer(1)), "edges")
		} else if t.Has(builtin.SimpleEdges) {
			l.atMost(pairs(others), "edges")
		} else if t.Has(builtin.SimpleArcs) {
			l.atMost(apply(opMul, pairs(others), integer(2)), "edges")
		}
		return
	}
	shortest := integer(int64(t.ShortestCycle()))
	l.atLeast(shortest, "edges")
	l.needs(shortest, n, "vertices")
	if t.Has(builtin.Spanning) {
		l.atLeast(n, "edges")
	}
}

// someEqual states a negated distinct over a few single numbers as the pairs that could be equal.
func (b *builder) someEqual(atom *program.Atom) {
	const most = 6
	terms, either := atom.Test.Aggregate.Terms, &program.Expr{Op: program.OpOr, Kind: program.Boolean}
	for k, term := range terms {
		x := term.Args[0]
		if len(terms) > most || len(term.Args) > 1 || term.Cond != nil || !x.Kind.IsNumber() || b.bases[atom.Scope] == nil ||
			b.in(b.bases[atom.Scope]).local(x) == nil {
			return
		}
		for _, earlier := range terms[:k] {
			either.Args = append(either.Args, program.Apply(program.OpEq, x, earlier.Args[0]))
		}
	}
	if len(either.Args) > 0 {
		b.atom(&program.Atom{Pos: atom.Pos, Text: atom.Text, Scope: atom.Scope, Cond: atom.Cond, Test: either})
	}
}

// ShortestCycle returns the length of the shortest that the predicates allow, of a kind that a negated one asks for.
func (t *Tally) ShortestCycle() int {
	length := 1
	if t.Has(builtin.SimpleEdges) {
		length = 3
	} else if t.Has(builtin.SimpleArcs | builtin.NoDirectedCycles) {
		length = 2
	}
	if length%2 == 1 && t.Has(builtin.NoOddCycles) || length%2 == 0 && t.Denies(builtin.NoOddCycles) {
		length++
	}
	return length
}

// corners states how many a polygon can have, given the values that its coordinates take.
func (l limiter) corners(b *builtin.Builtin) {
	l.atLeast(integer(3), "points")
	width, height := l.column(0), l.column(1)
	l.atMost(apply(opMul, width, height), "points")
	if b != builtin.Convex {
		return
	}
	l.atMost(apply(opMul, apply(opMin, width, height), integer(2)), "points")
	// A convex polygon with n corners on a grid has an area of at least n^3/(8 pi^2), as Rabinowitz showed.
	area := integer(79)
	for _, arg := range l.tally.Feeds[0].Args {
		if arg.Site == nil || len(l.tally.Feeds) > 1 {
			return
		}
		area = apply(opMul, area, apply(opSub, hull(opHull, arg.Site.Q), hull(opHull, arg.Site.Q)))
	}
	fits := apply(opAtMost, apply(opPow, leaf(l.tally.Total), integer(3)), area)
	l.relate(l.tally.Home, implies(l.tally.guard, fits), l.source).limit = func(_, _ Interval) string {
		return "needs more room than the coordinates have, for so many points"
	}
}

// intervals states that those of disjoint fit side by side, each at its shortest.
func (l limiter) intervals() {
	t := l.tally
	f := t.Feeds[0]
	from, to := f.Args[0], f.Args[1]
	if len(t.Feeds) > 1 || from.Site == nil || to.Site == nil || !from.Site.Scale.Equal(to.Site.Scale) {
		return
	}
	l.atMost(apply(opMin, l.column(0), l.column(1)), "intervals")
	if f.Region.Loop == nil || f.Region.Parent != t.Home {
		return
	}
	pad := integer(to.Offset - from.Offset + 1)
	room := apply(opMax, apply(opAdd, apply(opSub, hull(opHull, to.Site.Q), hull(opHull, from.Site.Q)), pad), integer(0))
	for _, o := range l.orders {
		if o.low == from.Site && o.high == to.Site && o.passes == 0 && !l.term(o.gap).HasElements() && !o.gap.void {
			taken := apply(opMul, leaf(t.Total), apply(opMax, apply(opAdd, o.gap, pad), integer(1)))
			l.relate(t.Home, implies(t.guard, apply(opAtMost, taken, room)), l.source).limit = func(_, _ Interval) string {
				return "needs more room than the ends have, for so many intervals"
			}
		}
	}
}
