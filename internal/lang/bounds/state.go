package bounds

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/formula"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Look-ahead follows the size of a set as it does any let, and takes an element of a changing array for an Element.
// It knows nothing of the members, and only tells the sampler which sites are to be drawn from them.

// Membership says that a site is a value of a member of Set, or of no member, where Guard holds.
type Membership struct {
	Set    *program.Var
	Guard  *Term
	Inside bool
	// Test is the same for all the sites of one member, and Leads marks the first of them.
	Test  MemberTest
	Leads bool
	// Places are the values of the member that read the site. There are two in (min(u_i, v_i), max(u_i, v_i)).
	Places []int
	// Offset is what is added to the site there.
	Offset int64
	// Textual says which values of a member are strings.
	Textual []bool
	// Binding means that the constraint fails otherwise, and that it asks about the set as it stands at the site.
	Binding bool
}

// IsMember reports whether s is at times drawn from a set, so that nothing else can be planned for it.
func (s *Site) IsMember() bool {
	return slices.ContainsFunc(s.Memberships, func(m Membership) bool { return m.Inside })
}

// MemberTest names one `in` of a constraint.
type MemberTest struct {
	Source
	Option int
}

// noteMemberships finds the `in` of a set that the instance is, or that an `or` has among its options.
func (in instance) noteMemberships(guard *node) {
	options := []*program.Expr{in.test}
	if in.test.Op == program.OpOr {
		options = in.test.Args
	}
	for k, option := range options {
		e, inside := option.Membership()
		if e == nil {
			continue
		}
		if inside && len(options) == 1 {
			in.needMember(e, guard)
		}
		if in.pin != nil && in.pin.Read != nil && in.pin.Read.Literal == nil && in.pin.Kind != Character {
			in.noteMembership(e, Membership{Guard: in.term(guard), Inside: inside, Test: MemberTest{*in.source, k}}, len(options) == 1)
		}
	}
}

func (in instance) noteMembership(e *program.Expr, m Membership, required bool) {
	s := in.pin
	m.Set, m.Leads, m.Binding = e.Args[0].Var, true, required && in.isCurrent(e.Args[0], s)
	for place, value := range e.Args[1:] {
		m.Textual = append(m.Textual, value.Kind == program.Textual)
		operands := []*program.Expr{value}
		if isExtreme(value) && len(e.Args) > 2 {
			operands, m.Binding = value.Args, m.Binding && len(value.Args) == len(e.Args[1:])
		}
		for _, operand := range operands {
			switch other, offset := in.siteOf(operand); {
			case other == s:
				m.Places, m.Offset = append(m.Places, place), offset
			case other != nil && other.At < s.At && other.Read != nil && other.Read.Literal == nil && other.Region.Pass() == s.Region.Pass():
				m.Leads = false
			}
		}
	}
	if m.Places == nil {
		if in.cond != nil && s.Kind != Length {
			s.Gates = true
		}
		return
	}
	if !slices.ContainsFunc(s.Memberships, func(known Membership) bool { return known.Test == m.Test }) {
		s.Memberships = append(s.Memberships, m)
	}
}

func isExtreme(e *program.Expr) bool {
	o, hasRule := functions[e.Builtin]
	return hasRule && (o == opMin || o == opMax)
}

// siteOf returns the site that e is, but for a constant.
func (t *translator) siteOf(e *program.Expr) (s *Site, offset int64) {
	if e.Kind != program.Textual {
		d := program.LinearOf(e)
		whole, fits := d.Constant.Int64()
		if len(d.Parts) != 1 || d.Parts[0].Factor != one || !fits {
			return nil, 0
		}
		e, offset = d.Parts[0].X, whole
	}
	if e.Op != program.OpRef {
		return nil, 0
	}
	return t.local(e), offset
}

// isCurrent reports whether the line that ref names is the last to have changed its set when s is drawn.
func (t *translator) isCurrent(ref *program.Expr, s *Site) bool {
	sites := t.sitesOf[ref.Var]
	if t.unsited[ref.Var] || len(sites) == 0 {
		return false
	}
	if len(ref.Args) == 0 {
		return !slices.ContainsFunc(sites, func(own *Site) bool { return own.At > s.At })
	}
	next := []*program.Expr{program.Apply(program.OpAdd, ref.Args[0], program.Int(1))}
	hasStart := slices.ContainsFunc(sites, func(own *Site) bool { return own.subs[0].Op == program.OpNumber })
	return hasStart && slices.ContainsFunc(sites, func(own *Site) bool {
		onPath := own.Region.Within(s.Region) || s.Region.Within(own.Region)
		return onPath && own.Region.Pass() == s.Region.Pass() && own.At > s.At && sameSubs(own.subs, next)
	})
}

// needMember states that the set of the OpMember e is not empty, and that the member is within what can be put there.
func (in instance) needMember(e *program.Expr, guard *node) {
	if !in.exist(e.Args[1:]) {
		return
	}
	size := in.node(e.Args[0])
	in.relateIf(guard, apply(opAtMost, integer(1), size))
	if in.mayNotExist(size) && (in.pin == nil || !in.isCurrent(e.Args[0], in.pin)) {
		return
	}
	for place, value := range e.Args[1:] {
		if low, high := in.hullOfMembers(e.Args[0].Var, place); low != nil && value.Kind != program.Textual {
			in.relateIf(guard, apply(opAtMost, low, in.node(value)))
			in.relateIf(guard, apply(opAtMost, in.node(value), high))
		}
	}
}

// hullOfMembers returns two nodes between which one value of every member of a set lies, or nil.
func (t *translator) hullOfMembers(set *program.Var, place int) (low, high *node) {
	var inserted []*node
	for _, c := range set.Let.Cases {
		c.Value.Walk(func(step *program.Expr) {
			if step.Op == program.OpInsert && step.Args[place].Kind != program.Textual {
				inserted = append(inserted, t.onAnyLine(c, set, step.Args[place]))
			}
		})
	}
	if inserted == nil || slices.ContainsFunc(inserted, t.mayNotExist) {
		return nil, nil
	}
	return fold(opMin, nil, inserted), fold(opMax, nil, inserted)
}

// onAnyLine translates a value in the case c of a set's definition, for whichever line that is.
func (t *translator) onAnyLine(c *program.LetCase, set *program.Var, e *program.Expr) *node {
	d := program.LinearOf(e)
	if len(c.Subs) == 0 || c.Subs[0].Op != program.OpIndex || len(d.Parts) != 1 || d.Parts[0].Factor != one || !d.Parts[0].X.Equal(c.Subs[0]) {
		return t.anyPass(t.in(t.region).node(e))
	}
	var lines []Quantity
	for _, s := range t.sitesOf[set] {
		if q, known := t.indices[s.subs[0].Index]; known {
			lines = append(lines, q)
		} else if s.subs[0].Op != program.OpNumber {
			return unknown()
		}
	}
	if lines == nil {
		return unknown()
	}
	line := hull(opHull, lines...)
	line.static = true
	return apply(opAdd, line, constant(d.Constant))
}

func (t *translator) mayNotExist(n *node) bool {
	return slices.ContainsFunc(t.term(n).nodes, func(n node) bool { return n.void })
}

// exist reports whether the values are sure to be there.
func (t *translator) exist(values []*program.Expr) bool {
	return !slices.ContainsFunc(values, func(e *program.Expr) bool { return t.local(e) == nil && t.mayNotExist(t.node(e)) })
}

// sizeAfter returns the size of a set after an OpChange, less previous if that is given.
func (t *translator) sizeAfter(change, previous *program.Expr) *node {
	size := t.beyond(change.Args[0], previous)
	for k, step := range change.Args[1:] {
		most, own := one, step
		for ; own.Op == program.OpEach; own = own.Args[2] {
			most = num.Inf
		}
		if own.Op == program.OpStore {
			continue
		}
		count := &node{op: opConstant, constant: Interval{Hi: most}, grain: 1}
		// A step of the same kind may have done this one's work.
		if first := !slices.ContainsFunc(change.Args[1:1+k], func(e *program.Expr) bool { return e.Op == own.Op || e.Op == program.OpEach }); first && own == step {
			count = apply(opChoose, t.takesEffect(change.Args[0], step), integer(1), count)
		}
		if own.Op == program.OpInsert {
			size = apply(opAdd, size, count)
		} else {
			size = apply(opSub, size, count)
		}
	}
	return size
}

// takesEffect returns a condition under which a constraint says that the member of a step is new, or is there to be erased.
func (t *translator) takesEffect(before, step *program.Expr) *node {
	if before.Op != program.OpRef || !t.exist(step.Args) {
		return integer(0)
	}
	sure := integer(0)
	for _, atom := range t.program.Atoms {
		e, inside := atom.Test.Membership()
		if e == nil || e.Args[0].Var != before.Var || inside != (step.Op == program.OpErase) || !t.region.Scope.Within(atom.Scope) {
			continue
		}
		solution, rest := unify(e.Args[0].Args, before.Args, atom.Free)
		if len(rest) > 0 || len(solution) < len(atom.Free) || !slices.EqualFunc(substituteAll(e.Args[1:], solution), step.Args, (*program.Expr).Equal) {
			continue
		}
		if cond := t.node(atom.Cond.Substitute(solution)); cond == nil {
			return integer(1)
		} else if !t.mayNotExist(cond) {
			sure = apply(opOr, sure, cond)
		}
	}
	return sure
}

// stateElement translates an OpElement. One that the current line changes is written out, which bounds what it adds.
func (t *translator) stateElement(e *program.Expr) *node {
	if e.Kind == program.Textual {
		return unknown()
	}
	for assign, s := range t.Lets {
		if s != t.local(e.Args[0]) {
			continue
		}
		change := assign.Cases[len(assign.Cases)-1].Value
		for _, step := range change.Args[1:] {
			if step.Op == program.OpStore && step.Args[0].Equal(e.Args[1]) {
				before := &program.Expr{Op: program.OpElement, Kind: e.Kind, Args: []*program.Expr{change.Args[0], e.Args[1]}}
				value := t.cases(append(step.StoreCases(), &program.LetCase{Value: before}), nil)
				// The product makes the value void until the element is known to exist.
				return apply(opAdd, value, apply(opMul, integer(0), t.stateElement(before)))
			}
		}
	}
	n := &node{op: opElement, constant: always, void: true, element: t.element(anchor{expr: e})}
	if e.Kind == program.Whole {
		n.grain = 1
	}
	return n
}

// Viable returns whether all the relations of the region can still hold.
func (c *Closer) Viable() *formula.Formula {
	viable := c.pool.Int(1)
	for _, rel := range c.region.relations {
		if c.steps = 0; rel.source != nil && rel.HasElements() {
			viable = c.pool.Min(viable, evaluation{c, &rel.Term}.can(rel.root(), true))
		}
	}
	return viable
}

// option translates one side of an `or`. To choose a membership narrows nothing, and leaves the site to its set.
func (t *translator) option(e *program.Expr) *node {
	if member, _ := e.Membership(); member != nil {
		return &node{op: opConstant, constant: perhaps, grain: 1}
	}
	return t.node(e)
}
