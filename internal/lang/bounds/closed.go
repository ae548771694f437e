package bounds

import (
	"maps"
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/formula"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Closed forms do once, for all the passes of a loop, what a Box does for each value.
//
// When the loop begins, the box holds what is true of every pass: the ambient
// ranges. What a pass learns then narrows a quantity by a formula, such as l for
// the low end of r. To find it, each relation that mentions the quantity is
// solved for it, with every other quantity at the end of its own limits, found
// in the same way. No derivation goes through a quantity twice. Like the box, it
// removes only impossible values; it may remove fewer.

// Side is one end of a range.
type Side uint8

// The sides.
const (
	Low Side = iota
	High
)

func (s Side) other() Side { return 1 - s }

// Limits are the ends of a range, by Side. A nil end is unbounded.
type Limits [2]*formula.Formula

// Exactly returns the limits of a value that is known.
func Exactly(v *formula.Formula) Limits { return Limits{v, v} }

// IsPoint reports whether the value is known.
func (l Limits) IsPoint() bool { return l[Low] != nil && l[Low] == l[High] }

// Registers give closed forms the inputs that they are made of.
type Registers interface {
	// AmbientRegister returns a register for one end of q's range in the box, or for both if q is sure to be known.
	AmbientRegister(q Quantity, side Side, known bool) int
	// Element returns e times scale, and whether it exists yet; or nil, if there is no telling.
	Element(e *Element, scale int64) (value, exists *formula.Formula)
}

// Closer follows a walk through one loop, and gives the limits at each point of it.
type Closer struct {
	system    *System
	loop      *Loop
	pool      *formula.Pool
	registers Registers
	mentions  map[Quantity][]placed

	region  *Region
	at      int
	learned map[Quantity]Limits
	aims    map[Quantity]Limits

	ambient  map[Quantity]Limits
	elements map[*Element][2]*formula.Formula // as asked for since the last Move
	path     []Quantity                       // those whose limits are being derived
	aiming   bool
	ignored  *Term
	steps    int
}

// placed is a relation with the region in which it applies.
type placed struct {
	*Term
	region *Region
}

// A derivation is cut short at this depth, and a whole question after so many steps.
const (
	longestDerivation = 8
	stepsPerQuestion  = 4000
)

// Close starts a walk at the beginning of a pass of l.
func (s *System) Close(l *Loop, pool *formula.Pool, registers Registers) *Closer {
	c := &Closer{
		system: s, loop: l, pool: pool, registers: registers, mentions: map[Quantity][]placed{},
		learned: map[Quantity]Limits{}, aims: map[Quantity]Limits{}, ambient: map[Quantity]Limits{},
	}
	c.gather(l.Body)
	c.Move(l.Body, l.At)
	return c
}

func (c *Closer) gather(r *Region) {
	add := func(t *Term) {
		for _, q := range t.Quantities() {
			c.mentions[q] = append(c.mentions[q], placed{t, r})
		}
	}
	for _, rel := range r.relations {
		add(&rel.Term)
	}
	for _, l := range r.Loops {
		for _, part := range l.Parts {
			t := &Term{}
			t.flatten(apply(opEqual, leaf(part.Whole), apply(opMul, leaf(l.Count), hull(opHull, part.Each))))
			add(t)
		}
		c.gather(l.Body)
	}
	for _, f := range r.Forks {
		for _, branch := range f.Branches {
			c.gather(branch)
		}
	}
}

// Move says that the walk has reached position at, in region r.
func (c *Closer) Move(r *Region, at int) {
	c.region, c.at, c.elements = r, at, map[*Element][2]*formula.Formula{}
}

// Learn says that q is within limits from here on.
func (c *Closer) Learn(q Quantity, limits Limits) { c.learned[q] = limits }

// Learned returns what Learn was told of q.
func (c *Closer) Learned(q Quantity) (Limits, bool) {
	limits, ok := c.learned[q]
	return limits, ok
}

// Aim says that q had best be within limits, though it need not be.
func (c *Closer) Aim(q Quantity, limits Limits) { c.aims[q] = limits }

// Fork returns a function that takes back all that is learned and aimed at from now on.
func (c *Closer) Fork() (undo func()) {
	learned, aims := maps.Clone(c.learned), maps.Clone(c.aims)
	return func() { c.learned, c.aims = maps.Clone(learned), maps.Clone(aims) }
}

// Limits returns what q can be. An end that nothing bounds is, when the code runs, that end of int64.
func (c *Closer) Limits(q Quantity) Limits {
	return Limits{c.ask(q, Low), c.ask(q, High)}
}

func (c *Closer) ask(q Quantity, side Side) *formula.Formula {
	c.steps = 0
	return c.derive(q, side, c.base(q)[side])
}

// Aimed returns the part of q's limits that the aims point to, or the nearest value if they point outside.
func (c *Closer) Aimed(q Quantity, limits Limits) Limits {
	plain := c.Limits(q)
	c.aiming = true
	aimed := c.Limits(q)
	if c.aiming = false; aimed == plain {
		return limits
	}
	p := c.pool
	high := p.Max(p.Min(aimed[High], limits[High]), limits[Low])
	return Limits{p.Min(p.Max(aimed[Low], limits[Low]), high), high}
}

// Room returns what the sum of an account may come to, going by all but the account itself.
func (c *Closer) Room(a Account) Limits {
	c.ignored = a.definition
	defer func() { c.ignored = nil }()
	return c.Limits(a.Into)
}

// Suits returns whether a branch with these accounts keeps to the aims. It must add no more than any allows.
// And where some ask for all that a pass can add, it must be able to meet one of those.
func (c *Closer) Suits(accounts []Account) *formula.Formula {
	p := c.pool
	fits, asked, meets := p.Int(1), p.Int(0), p.Int(0)
	for _, a := range accounts {
		room := c.Room(a)
		c.aiming = true
		aim := c.Room(a)
		c.aiming, c.steps = false, 0
		sum := evaluation{c, a.Sum}.limits(a.Sum.root())
		if aim == room || sum[Low] == nil || sum[High] == nil {
			continue
		}
		asks := p.Min(p.Less(room[Low], aim[Low]), p.AtMost(room[High], aim[Low]))
		fits = p.Min(fits, p.AtMost(sum[Low], aim[High]))
		asked = p.Max(asked, asks)
		meets = p.Max(meets, p.Min(asks, p.AtMost(aim[Low], sum[High])))
	}
	return p.Min(fits, p.Max(p.Not(asked), meets))
}

// Value returns t, if it is an integer that is known by now.
func (c *Closer) Value(t *Term) *formula.Formula {
	c.steps = 0
	e := evaluation{c, t}
	if limits := e.limits(t.root()); limits.IsPoint() && t.nodes[t.root()].grain == 1 && e.void(t.root()).Is(0) {
		return limits[Low]
	}
	return nil
}

// Holds returns whether the condition t is sure to be true by now. A nil term always is.
func (c *Closer) Holds(t *Term) *formula.Formula {
	if t == nil {
		return c.pool.Int(1)
	}
	c.steps = 0
	return c.pool.Not(evaluation{c, t}.can(t.root(), false))
}

// Known returns t, and whether it is an integer that is known by now, which may differ from pass to pass.
func (c *Closer) Known(t *Term) (value, known *formula.Formula) {
	c.steps = 0
	e, p := evaluation{c, t}, c.pool
	limits := e.limits(t.root())
	if limits[Low] == nil || limits[High] == nil || t.nodes[t.root()].grain != 1 {
		return p.Int(0), p.Int(0)
	}
	return limits[Low], p.Min(p.Equal(limits[Low], limits[High]), p.Not(e.void(t.root())))
}

// HasLearned reports whether all that t reads of this loop is known by now.
func (c *Closer) HasLearned(t *Term) bool {
	return !slices.ContainsFunc(t.Quantities(), func(q Quantity) bool {
		return c.system.quantities[q].region.Within(c.loop.Body) && !c.base(q).IsPoint()
	})
}

// Possible returns whether the relations of the region that mention q can still
// all hold. With ahead, it passes over those that no longer look ahead, and so are an action's to check.
func (c *Closer) Possible(q Quantity, ahead bool) *formula.Formula {
	possible := c.pool.Int(1)
	for _, rel := range c.mentions[q] {
		open := slices.ContainsFunc(rel.Quantities(), func(q Quantity) bool { return !c.base(q).IsPoint() })
		open = open || slices.ContainsFunc(rel.nodes, func(n node) bool { return n.coming })
		if c.steps = 0; rel.region == c.region && (open || !ahead) {
			possible = c.pool.Min(possible, evaluation{c, rel.Term}.can(rel.root(), true))
		}
	}
	return possible
}

// Deferred returns whether the constraints that s has just settled hold, those that are checked aside.
func (c *Closer) Deferred(s *Site, checked []Source) *formula.Formula {
	holds := c.pool.Int(1)
	readsSite := func(n node) bool {
		return n.op == opQuantity && n.q == s.Q || n.element != nil && n.element.Expr.Has(func(e *program.Expr) bool { return e.Var == s.Var })
	}
	unknown := func(n node) bool { return n.op == opQuantity && !c.base(n.q).IsPoint() }
	for _, rel := range c.region.relations {
		if c.steps = 0; rel.source != nil && !slices.Contains(checked, *rel.source) && rel.HasElements() &&
			slices.ContainsFunc(rel.nodes, readsSite) && !slices.ContainsFunc(rel.nodes, unknown) {
			holds = c.pool.Min(holds, evaluation{c, &rel.Term}.can(rel.root(), true))
		}
	}
	return holds
}

// Open lists the quantities that a plan of the inner loop l may ask about: those learned, and those of the pass that lie ahead.
func (c *Closer) Open(l *Loop) []Quantity {
	pass := l.Body.Parent.Pass()
	open := slices.Collect(maps.Keys(c.learned))
	for _, s := range c.system.Sites {
		if s.At >= l.At && s.Region.Within(pass) && s.Kind != Computed {
			open = append(open, s.Q)
		}
	}
	for _, part := range l.Parts {
		open = append(open, part.Whole, part.Each)
		if part.Tally.Home.Within(c.loop.Body) {
			open = append(open, part.Tally.Total)
		}
	}
	slices.Sort(open)
	return slices.DeleteFunc(slices.Compact(open), func(q Quantity) bool { return c.system.quantities[q].fraction })
}

// Bears reports whether q can have a say in the plan of l. A != has none, since plans leave that to redrawing.
func (s *System) Bears(q Quantity, l *Loop) bool {
	mentions := func(t *Term) bool { return t != nil && slices.Contains(t.Quantities(), q) }
	return q == l.Count || s.quantities[q].region.Within(l.Body) || l.Body.mentions(mentions) ||
		slices.ContainsFunc(l.Parts, func(p Part) bool {
			return q == p.Whole || q == p.Tally.Total || mentions(p.Tally.From) || mentions(p.Tally.To) || mentions(p.Tally.Guard)
		})
}

func (t *Term) isUnequal() bool {
	root := &t.nodes[t.root()]
	return root.op == opNot && t.nodes[root.a].op == opEqual
}

// mentions reports whether test holds of a relation of r other than a !=, or of a region inside it.
func (r *Region) mentions(test func(*Term) bool) bool {
	inside := func(inner *Region) bool { return inner.mentions(test) }
	return slices.ContainsFunc(r.relations, func(rel *relation) bool { return !rel.isUnequal() && test(&rel.Term) }) ||
		slices.ContainsFunc(r.Loops, func(l *Loop) bool { return inside(l.Body) }) ||
		slices.ContainsFunc(r.Forks, func(f *Fork) bool { return slices.ContainsFunc(f.Branches, inside) })
}

// Decided lists the quantities outside l that its plan may narrow.
func (l *Loop) Decided() (decided []Quantity) {
	for _, s := range l.Needs {
		decided = append(decided, s.Q)
	}
	for _, part := range l.Parts {
		if part.Tally.Direction != 0 {
			decided = append(decided, part.Tally.Direction)
		}
	}
	return decided
}

// Option is one way for a Split to hold.
type Option struct {
	Possible *formula.Formula
	Limits   Limits
}

// Options returns whether split still calls for a decision, and what each would leave of q's limits.
func (c *Closer) Options(split *Split, q Quantity, limits Limits) (open *formula.Formula, options []Option) {
	defer c.Fork()()
	c.Learn(q, limits)
	p, open := c.pool, c.Holds(split.guard)
	c.path = append(c.path, q)
	for _, rel := range split.options {
		e, option := evaluation{c, &rel.Term}, Option{Limits: limits}
		for side := range High + 1 {
			c.steps = 0
			option.Limits[side] = c.tighter(side, limits[side], solver{e, q, side, limits[side]}.assume(rel.root(), true))
		}
		c.steps = 0
		option.Possible = p.Min(e.can(rel.root(), true), p.AtMost(option.Limits[Low], option.Limits[High]))
		open, options = p.Min(open, e.can(rel.root(), false), p.Not(e.void(rel.root()))), append(options, option)
	}
	c.path = c.path[:len(c.path)-1]
	return open, options
}

// base returns the limits of q before any relation is solved for it.
func (c *Closer) base(q Quantity) Limits {
	if limits, ok := c.aims[q]; ok && c.aiming && !c.learned[q].IsPoint() {
		return limits
	}
	if limits, ok := c.learned[q]; ok {
		return limits
	}
	limits, ok := c.ambient[q]
	if !ok {
		lo, hi := c.StaticRange(q)
		if known := c.isSettled(q); known {
			limits = Exactly(c.pool.Input(c.registers.AmbientRegister(q, Low, true), 0, lo, hi))
		} else {
			for side := range High + 1 {
				limits[side] = c.pool.Input(c.registers.AmbientRegister(q, side, false), 0, lo, hi)
			}
		}
		if lo == hi && lo != math.MinInt64 && hi != math.MaxInt64 {
			limits = Exactly(c.pool.Int(lo))
		}
		c.ambient[q] = limits
	}
	return limits
}

// StaticRange returns the part of int64 that holds q in every valid input.
func (c *Closer) StaticRange(q Quantity) (lo, hi int64) {
	x := c.system.static[q]
	return x.Lo.Floor().Clamp64(), x.Hi.Ceil().Clamp64()
}

// isSettled reports whether q has its value before the loop begins.
func (c *Closer) isSettled(q Quantity) bool {
	info, outside := c.system.quantities[q], c.loop.Body.Parent
	if !outside.Within(info.region) {
		return false
	}
	if c.loop.Fixes(q) {
		return true
	}
	if s := info.site; s != nil && s.Read != nil {
		return s.At < c.loop.At
	}
	return q == c.loop.Count || info.region.Loop != nil && q == info.region.Loop.Index
}

// end returns one limit of a quantity that a derivation meets, or nil.
func (c *Closer) end(q Quantity, side Side) *formula.Formula {
	if c.system.quantities[q].fraction {
		return nil
	}
	base := c.base(q)[side]
	if _, learned := c.learned[q]; !learned && !c.isSettled(q) && (side == Low && base.Lo == math.MinInt64 || side == High && base.Hi == math.MaxInt64) {
		base = nil
	}
	return c.derive(q, side, base)
}

func (c *Closer) derive(q Quantity, side Side, base *formula.Formula) *formula.Formula {
	if c.steps++; c.steps > stepsPerQuestion || len(c.path) > longestDerivation || slices.Contains(c.path, q) ||
		c.base(q).IsPoint() || !c.system.quantities[q].region.Within(c.loop.Body) {
		return base
	}
	c.path = append(c.path, q)
	limit := base
	for _, rel := range c.mentions[q] {
		if rel.Term == c.ignored {
			continue
		}
		applies := c.applies(rel.region, c.system.quantities[q].region)
		if applies.Is(0) {
			continue
		}
		s := solver{evaluation{c, rel.Term}, q, side, base}
		found := s.when(c.pool.Min(applies, c.pool.Not(s.void(rel.root()))), s.assume(rel.root(), true))
		// What owes nothing to this pass is in the ambient range already.
		if found != nil && (found.Level > 0 || found.Op == formula.Constant) {
			limit = c.tighter(side, limit, found)
		}
	}
	c.path = c.path[:len(c.path)-1]
	return limit
}

// applies returns whether r is sure to be entered, now or later, if the region own is.
func (c *Closer) applies(r, own *Region) *formula.Formula {
	if own.Within(r) || c.region.Within(r) {
		return c.pool.Int(1)
	}
	if r.Loop == nil || r.Loop.At < c.at {
		return c.pool.Int(0)
	}
	outer := c.applies(r.Parent, own)
	if outer.Is(0) {
		return outer
	}
	least := c.base(r.Loop.Count)[Low]
	if least.Lo < 1 {
		least = c.end(r.Loop.Count, Low)
	}
	return c.pool.Min(outer, c.pool.Less(c.pool.Int(0), least))
}

// tighter returns the one of two limits that allows less.
func (c *Closer) tighter(side Side, a, b *formula.Formula) *formula.Formula {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	case side == Low:
		return c.pool.Max(a, b)
	}
	return c.pool.Min(a, b)
}

// looser returns the one that allows more.
func (c *Closer) looser(side Side, a, b *formula.Formula) *formula.Formula {
	if a == nil || b == nil {
		return nil
	}
	return c.tighter(side.other(), a, b)
}

// Fixes reports whether q is drawn before l begins, although it comes later or not at all.
func (l *Loop) Fixes(q Quantity) bool {
	return slices.ContainsFunc(l.Needs, func(s *Site) bool { return s.Q == q && !s.Divisor })
}
