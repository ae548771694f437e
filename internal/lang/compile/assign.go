package compile

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A let's cases that are indexed in every subscript are its main ones. They are
// assigned for each element of their drivers, the printed variables that they
// mention with those indices. A fixed case, such as s_0 or s_{i,0}, is assigned
// by itself where it lies outside the drivers, and else is one of the main cases.

func isMain(k *program.LetCase) bool {
	return len(k.Subs) > 0 && len(freeIndices(k.Subs...)) == len(k.Subs)
}

func (c *compiler) drivers(v *program.Var) []*expr {
	var plain, others []*expr
	for _, k := range v.Let.Cases {
		if !isMain(k) {
			continue
		}
		for _, u := range c.uses([]*expr{withoutStarts(k.Cond), withoutStarts(k.Value)}, nil) {
			ref := stringOf(u.e)
			var counted []*expr
			for _, s := range slotsOf([]use{u, {e: ref}}) {
				counted = append(counted, s.sub())
			}
			switch {
			case ref.Var == nil || ref.Var.Let != nil || without(freeIndices(k.Subs...), freeIndices(counted...)) != nil:
			case !slices.ContainsFunc(k.Subs, func(sub *expr) bool { return !slices.ContainsFunc(counted, sub.Equal) }):
				plain = append(plain, u.e)
			default:
				others = append(others, u.e)
			}
		}
	}
	if plain != nil {
		return plain
	}
	return others
}

// overlap says whether a fixed case can be, and whether it must be, beside an element of the drivers.
func (c *compiler) overlap(v *program.Var, k *program.LetCase, drivers []*expr) (may, sure bool) {
	if drivers == nil {
		return false, false
	}
	values := map[*index]*expr{}
	for d, sub := range k.Subs {
		if freeIndices(sub) == nil {
			values[c.symbolOf[v].let.indices[d]] = sub
		}
	}
	e := substitute(drivers[0], values)
	ref := stringOf(e)
	if e.Op == program.OpChar && atLeast(program.Int(0), e.Args[1], 0) {
		return false, false
	}
	for _, s := range c.sites[ref.Var] {
		if disjoint(ref.Args, nil, s.subs, s.passes) {
			continue
		}
		may, sure = true, true
		for d, sub := range ref.Args {
			if low := extreme(s.subs[d], s.passes, false); freeIndices(sub) == nil && (low == nil || !atLeast(sub, low, 0)) {
				sure = false
			}
		}
	}
	return may, sure
}

// assignFixed schedules the fixed cases that are not yet, without those that read
// the let itself unless all is set.
func (c *compiler) assignFixed(v *program.Var, all bool) {
	drivers := c.drivers(v)
	for _, k := range v.Let.Cases {
		if _, sure := c.overlap(v, k, drivers); isMain(k) || sure || c.assigned[k] {
			continue
		}
		cases := slices.DeleteFunc(slices.Clone(v.Let.Cases), func(other *program.LetCase) bool { return !sameAll(other.Subs, k.Subs) })
		readsMain := func(ref *expr) bool {
			return ref.Var == v && drivers != nil && !slices.ContainsFunc(c.sites[v], func(s *site) bool { return sameAll(s.subs, ref.Args) })
		}
		if !all && slices.ContainsFunc(refsIn(caseExprs(cases)...), readsMain) {
			continue
		}
		for _, done := range cases {
			c.assigned[done] = true
		}
		if freeIndices(k.Subs...) == nil {
			c.assign(v, k.Subs, cases, nil, false)
		} else if drivers == nil {
			c.missingDriver(v, k)
		} else {
			c.assign(v, k.Subs, cases, drivers, true)
		}
	}
}

func (c *compiler) missingDriver(v *program.Var, k *program.LetCase) {
	c.errorf(k.Pos, "a let is computed line by line, so it needs the lines: let s_i = s_{i-1} + a_i", "no definition of %s mentions a printed variable with its index", v.Element())
}

func (c *compiler) scheduleLet(v *program.Var, ordered bool) {
	c.assignFixed(v, false)
	defer c.assignFixed(v, true)
	first := slices.IndexFunc(v.Let.Cases, isMain)
	if first < 0 {
		return
	}
	main, drivers := v.Let.Cases[first], c.drivers(v)
	if drivers == nil {
		c.missingDriver(v, main)
		return
	}
	if !slices.ContainsFunc(v.Let.Cases, func(k *program.LetCase) bool {
		return !dropsOut(k.Value, func(ref *expr) bool { return ref.Var == v })
	}) {
		first := map[bool]string{false: "0", true: "{}"}[v.IsSet()]
		c.errorf(main.Pos, "give it a first value, as in let "+v.Name+"_0 = "+first, "every definition of %s needs an earlier element of it", v.Element())
	}
	var cases []*program.LetCase
	for _, k := range v.Let.Cases {
		var guards []*expr
		for d, sub := range k.Subs {
			if freeIndices(sub) == nil {
				guards = append(guards, program.Apply(program.OpEq, main.Subs[d], sub))
			}
		}
		if may, _ := c.overlap(v, k, drivers); may || guards == nil {
			cases = append(cases, &program.LetCase{Pos: k.Pos, Subs: k.Subs, Cond: guarded(k.Cond, guards...), Value: k.Value})
		}
	}
	if strings.HasSuffix(v.Name, program.StartName("")) {
		// Like a printed array, it is there even if it has no elements.
		c.bodies[v.Scope].start().add(&program.Reserve{Var: v})
	}
	if c.assign(v, main.Subs, cases, drivers, ordered); v.State != nil {
		c.checkStart(v)
	}
}

// assign schedules the elements at subs, and records where they are bound.
func (c *compiler) assign(v *program.Var, subs []*expr, cases []*program.LetCase, drivers []*expr, ordered bool) {
	j := &job{pos: cases[0].Pos, free: freeIndices(subs...), args: slices.Clone(subs), drivers: drivers, assigned: v, once: true, anyway: true, ordered: ordered}
	for _, k := range cases {
		j.args = append(j.args, k.Cond, k.Value)
	}
	if len(j.free) < len(subs) {
		j.args = append(j.args, drivers...)
	}
	j.build = func(_ *expr, args []*expr) program.Action {
		a := &program.Assign{Pos: j.pos, Var: v, Subs: args[:len(subs)]}
		for n, k := range cases {
			a.Cases = append(a.Cases, &program.LetCase{Pos: k.Pos, Cond: args[len(subs)+2*n], Value: args[len(subs)+2*n+1]})
		}
		return a
	}
	p := c.planIn(j, v.Scope)
	p.commit()
	for _, step := range p.steps {
		block(asNodes(step.actions)).Walk(func(n program.Node) {
			if a, ok := n.(*program.Assign); ok {
				c.sites[v] = append(c.sites[v], c.assignSite(a, step.at))
			}
		})
	}
}

func (c *compiler) assignSite(a *program.Assign, at spot) *site {
	s := &site{spot: at, pos: a.Pos, v: a.Var}
	for _, sub := range a.Subs {
		// What a sweep binds is, from outside, any element.
		if sub.Has(func(e *expr) bool { return e.Index != nil && e.Index.Scope == c.top }) {
			sub = program.IndexRef(c.newIndex("any", nil))
		}
		s.subs = append(s.subs, sub)
	}
	for scope := at.in.scope; scope.Depth > a.Var.Scope.Depth; scope = scope.Parent {
		s.passes = slices.Insert(s.passes, 0, c.bodies[scope])
		s.irregular = s.irregular || scope.Rule != nil
	}
	return s
}

func asNodes(actions []program.Action) []program.Node {
	nodes := make([]program.Node, len(actions))
	for k, a := range actions {
		nodes[k] = a
	}
	return nodes
}
