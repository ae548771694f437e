package bounds

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// TallyKind says what a Tally adds up.
type TallyKind uint8

// The kinds of Tally.
const (
	Summed    TallyKind = iota // the terms of a sum or a count
	Rows                       // the rows that a predicate, min or max is given
	Witnesses                  // the rows that reach a min or a max
	Printed                    // bytes
)

// Tally is a sum over everything that is fed inside Home. Each loop on the way
// has a Part of it, and each branch an Account, so a bound on the Total flows
// down to each term and to each count.
type Tally struct {
	Kind      TallyKind
	Aggregate *program.Aggregate
	Source    *Source
	Home      *Region
	Total     Quantity
	Feeds     []*Feed
	IsSize    bool
	// Congruences are known of the Total.
	Congruences []Congruence

	// For predicates and tables. Those over the same rows share one tally.
	Predicates []*program.Aggregate
	// Tables are those of the Predicates that have a number for each key.
	Tables []*Entries
	// Sorted is set for a sorted list of which the constraints speak.
	Sorted   *Sorted
	Guard    *Term
	From, To *Term
	// Direction is set for a dag whose edges are not two plain columns. Making
	// it 1 or -1 keeps each edge's first end below its second, or above.
	Direction Quantity

	guard, from, to *node
	sources         []*Source
	// sure means that the loops that feed it are entered whenever Home is.
	sure bool
}

// Has reports whether one of the tally's predicates has one of these traits.
func (t *Tally) Has(traits builtin.Trait) bool {
	return slices.ContainsFunc(t.Predicates, func(a *program.Aggregate) bool { return a.Builtin.Has(traits) })
}

// Denies reports whether one of them is the negation of a predicate with one of these traits.
func (t *Tally) Denies(traits builtin.Trait) bool {
	return slices.ContainsFunc(t.Predicates, func(a *program.Aggregate) bool { return a.Builtin.Denies(traits) })
}

// Part is what one loop adds to a tally: Whole in all, and Each in a pass.
type Part struct {
	Tally       *Tally
	Whole, Each Quantity
	Sum         *Term // defines Each
	// Site is set if Each is that site's quantity.
	Site *Site
	// Match is set if Each is 1 or 0 as a condition on that site, and on
	// nothing else that changes from pass to pass, is true or false.
	Match *Site
	// Fixed means that Each is the same in all passes.
	Fixed bool
}

// Account says that Into is Sum, once its region has been drawn.
type Account struct {
	Tally *Tally
	Into  Quantity
	Sum   *Term

	definition *Term // the relation that says so
}

// IsWhole reports whether the sum is all of the tally.
func (a *Account) IsWhole() bool { return a.Into == a.Tally.Total }

// Value is the quantity of a numeric aggregate: its value times Scale.
type Value struct {
	Aggregate *program.Aggregate
	Q         Quantity
	Scale     num.Num
	// Rows is how many rows it has; -1 if it has a value even without any.
	Rows Quantity

	sum    *Tally
	region *Region
	outer  map[*program.Index]*program.Expr
}

func (b *builder) aggregates() {
	for _, a := range b.program.Aggregates {
		if a.IsTable() {
			b.table(a)
			continue
		}
		var atom *program.Atom
		if a.IsPredicate() {
			i := slices.IndexFunc(b.program.Atoms, func(atom *program.Atom) bool { return atom.Test.Aggregate == a })
			if i < 0 {
				continue
			}
			atom = b.program.Atoms[i]
			b.later(func() { b.implied(atom) })
		}
		feeds, home := b.feeds(a)
		switch {
		case atom != nil && feeds != nil:
			b.predicate(atom, feeds, home)
		case atom == nil:
			b.numeric(a, feeds, home)
		}
	}
}

// tally adds a tally of addend over the feeds.
func (b *builder) tally(kind TallyKind, a *program.Aggregate, feeds []*Feed, home *Region, addend func(*Feed) *node) *Tally {
	t := &Tally{Kind: kind, Aggregate: a, Source: &Source{a.Pos, a.Text}, Home: home, Total: b.quantity(home, everything)}
	for _, f := range feeds {
		own := *f
		if own.addend = addend(f); f.cond != nil {
			own.addend = apply(opChoose, f.cond, own.addend, integer(0))
		}
		if exists := fold(opMax, integer(0), f.args); b.term(exists).HasElements() || b.term(own.addend).HasElements() {
			columns := f.Args
			if a != nil && a.IsTable() && f.args[0].isConstant() {
				columns = columns[1:]
			}
			if slices.ContainsFunc(columns, func(arg Arg) bool { return arg.Site == nil && !arg.Index }) || f.cond != nil {
				own.addend = apply(opOptional, own.addend, exists)
			}
		}
		t.Feeds = append(t.Feeds, &own)
	}
	b.Tallies = append(b.Tallies, t)
	b.account(t, home, t.Total)
	return t
}

// account makes into the sum of what is fed in r and inside it.
func (b *builder) account(t *Tally, r *Region, into Quantity) (addends []*node) {
	fed := func(inner *Region) bool {
		return slices.ContainsFunc(t.Feeds, func(f *Feed) bool { return f.Region.Within(inner) })
	}
	for _, f := range t.Feeds {
		if f.Region == r {
			addends = append(addends, f.addend)
		}
	}
	for _, l := range r.Loops {
		if !fed(l.Body) {
			continue
		}
		part := Part{Tally: t, Whole: b.quantity(r, everything), Each: b.quantity(l.Body, everything)}
		b.describe(&part, l, b.account(t, l.Body, part.Each))
		l.Parts, addends = append(l.Parts, part), append(addends, leaf(part.Whole))
	}
	for _, f := range r.Forks {
		if slices.ContainsFunc(f.Branches, fed) {
			taken := b.quantity(r, everything)
			for _, branch := range f.Branches {
				b.account(t, branch, taken)
			}
			addends = append(addends, leaf(taken))
		}
	}
	sum := fold(opAdd, integer(0), addends)
	definition := b.relate(r, apply(opEqual, leaf(into), sum), nil)
	definition.accounting = true
	r.Accounts = append(r.Accounts, Account{t, into, b.term(sum), &definition.Term})
	return addends
}

// describe notes what makes a part simple enough to plan for all passes at once.
func (b *builder) describe(part *Part, l *Loop, addends []*node) {
	sum := b.term(fold(opAdd, integer(0), addends))
	inside := slices.DeleteFunc(sum.Quantities(), func(q Quantity) bool { return !b.quantities[q].region.Within(l.Body) })
	if part.Sum = sum; sum.HasElements() {
		return
	}
	if part.Fixed = len(inside) == 0; len(inside) != 1 {
		return
	}
	s := b.quantities[inside[0]].site
	if s == nil || s.Kind == Computed {
		return
	}
	if len(sum.nodes) == 1 {
		part.Site = s
	} else if part.Tally.Aggregate != nil && part.Tally.Aggregate.Builtin == builtin.Count && len(addends) == 1 {
		part.Match = s
	}
}

func (b *builder) numeric(a *program.Aggregate, feeds []*Feed, home *Region) {
	grain := int64(1)
	for _, f := range feeds {
		grain = commonGrain(grain, f.args[0].grain)
	}
	v := &Value{Aggregate: a, Scale: num.Int(grain), Rows: -1, region: home}
	isExtremum := a.Builtin == builtin.Min || a.Builtin == builtin.Max || a.Builtin == builtin.GCD
	switch {
	case feeds == nil || grain == 0 || !a.Builtin.Has(builtin.Additive) && !isExtremum:
		starts := b.starts[a]
		if len(starts) != 1 || starts[0] == nil || len(a.Outer) > 0 {
			return
		}
		v.region, v.Scale, v.Q = starts[0], one, b.quantity(starts[0], everything)
		b.quantities[v.Q].fraction = true
		if !a.Builtin.Has(builtin.Additive) {
			v.Rows = b.quantity(v.region, natural)
		}
	case a.Builtin.Has(builtin.Additive):
		v.sum = b.tally(Summed, a, feeds, home, func(f *Feed) *node { return f.inUnits(v.Scale) })
		v.outer, v.Q = feeds[0].outer, v.sum.Total
	default:
		v.outer = feeds[0].outer
		b.extremum(v, feeds)
	}
	b.values[a] = v
	if n := b.lastFeed[a]; n != nil && slices.Equal(b.starts[a], []*Region{v.region}) && !b.fedInRule(a) {
		b.Values[n] = append(b.Values[n], v)
	}
}

func (b *builder) fedInRule(a *program.Aggregate) bool {
	found := false
	for _, rule := range b.program.Rules {
		rule.Body.Walk(func(n program.Node) {
			feed, ok := n.(*program.Feed)
			found = found || ok && feed.Aggregate == a
		})
	}
	return found
}

// inUnits returns the feed's number times scale.
func (f *Feed) inUnits(scale num.Num) *node {
	if arg := f.Args[0]; arg.Site != nil && arg.Offset == 0 && arg.Site.Scale.Equal(scale) && f.Region.Within(arg.Site.Region) {
		return leaf(arg.Site.Q)
	}
	return scaled(f.args[0], scale)
}

// extremum makes the value of a min, max or gcd a hidden site, to be drawn before its rows.
func (b *builder) extremum(v *Value, feeds []*Feed) {
	a := v.Aggregate
	s, source := b.site(v.region, Hidden, everything), &Source{a.Pos, a.Text}
	s.At, s.Scale, s.Divisor, v.Q = v.region.End, v.Scale, a.Builtin == builtin.GCD, s.Q
	v.Rows = b.tally(Rows, a, feeds, v.region, func(*Feed) *node { return integer(1) }).Total
	var terms []Quantity
	for _, f := range feeds {
		terms = append(terms, b.named(f.Region, f.inUnits(v.Scale)))
	}
	some := apply(opAtMost, integer(1), leaf(v.Rows))
	if a.Builtin == builtin.GCD {
		b.quantities[s.Q].initial = natural
		b.relate(v.region, apply(opAtMost, leaf(s.Q), apply(opAbs, hull(opHull, terms...))), source)
		for _, f := range feeds {
			if row := f.Args[0].Site; row != nil && f.Args[0].Offset == 0 && row.Scale == one {
				row.Congruences = append(row.Congruences, Congruence{f.Cond, b.term(leaf(s.Q)), b.term(integer(0))})
			}
		}
		return
	}
	reaches := func(x, y *node) *node {
		if a.Builtin == builtin.Min {
			x, y = y, x
		}
		return apply(opAtMost, y, x)
	}
	b.relate(v.region, apply(opEqual, leaf(s.Q), hull(opHull, terms...)), source)
	for _, f := range feeds {
		b.relate(f.Region, implies(f.cond, reaches(leaf(s.Q), f.inUnits(v.Scale))), source)
	}
	witnesses := b.tally(Witnesses, a, feeds, v.region, func(f *Feed) *node { return reaches(f.inUnits(v.Scale), leaf(s.Q)) })
	b.relate(v.region, implies(some, apply(opAtMost, integer(1), leaf(witnesses.Total))), source)
}

// named returns a quantity of r that equals n.
func (b *builder) named(r *Region, n *node) Quantity {
	if n.op == opQuantity {
		return n.q
	}
	q := b.quantity(r, everything)
	b.quantities[q].fraction = n.grain != 1
	b.relate(r, apply(opEqual, leaf(q), n), nil)
	return q
}
