package compile

import (
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// placeReads gives each Read the Var of its name in its scope: the innermost
// loop or rule around it whose index does not subscript it.
func (c *compiler) placeReads() {
	c.bodies, c.sites, c.symbolOf = map[*program.Scope]*region{}, map[*program.Var][]*site{}, map[*program.Var]*symbol{}
	c.folds, c.shared = map[*program.Aggregate]*fold{}, map[sharedKey]*program.Aggregate{}
	c.assigned = map[*program.LetCase]bool{}
	c.newRegion(&c.program.Body, spot{}, c.fileScope())
	named := map[*program.Var][]*site{}
	for _, s := range c.reads {
		named[s.v] = append(named[s.v], s)
	}
	for _, s := range c.reads {
		read, others := s.node().(*program.Read), named[s.v]
		if len(others) > maxBindings {
			if s == others[0] {
				c.errorf(s.pos, "use a run or a loop", "with the rules inlined, %s is printed in more than the limit of %d places", s.v.Name, maxBindings)
			}
			others = nil
		}
		scope := s.rise(others)
		if s.v.Name == "" {
			s.v.Scope = scope
			c.program.Vars = append(c.program.Vars, s.v)
		} else {
			s.v = c.varIn(c.symbols[s.v.Name], scope)
		}
		if read.Var, read.Subs = s.v, s.subs; s.v.Reads == nil {
			s.v.Pos = s.pos
		}
		s.v.Reads, c.sites[s.v] = append(s.v.Reads, read), append(c.sites[s.v], s)
	}
}

func (c *compiler) varIn(s *symbol, scope *program.Scope) *program.Var {
	if at := slices.IndexFunc(s.vars, func(v *program.Var) bool { return v.Scope == scope }); at >= 0 {
		return s.vars[at]
	}
	v := *s.proto
	v.Scope = scope
	s.vars, c.program.Vars, c.symbolOf[&v] = append(s.vars, &v), append(c.program.Vars, &v), s
	return &v
}

// rise fills in the passes that the site outlives, and returns its scope.
// Others are the sites of the same name.
func (s *site) rise(others []*site) *program.Scope {
	var pins []pin
	var passed []*expr // the arguments of the calls that it outlives
	for r := s.in; ; r = r.owner.in {
		if pins = append(pins, r.pins...); !r.isPass() {
			continue
		}
		if r.owner.in == nil {
			return r.scope
		}
		pinned := false
		for _, p := range pins {
			pinned = slices.Contains(r.indices(), p.index) && s.generalise(p, r, others) || pinned
		}
		counts := func(e *expr) bool { return mentions(e, r.indices()...) }
		regular := slices.ContainsFunc(s.subs, counts)
		if !regular && !pinned && !slices.ContainsFunc(passed, counts) {
			return r.scope
		}
		s.passes = slices.Insert(s.passes, 0, r)
		s.irregular = s.irregular || !regular || r.scope.Rule != nil
		if call, ok := r.owner.node().(*program.Call); ok {
			passed = append(passed, call.Args...)
		}
	}
}

// generalise reports whether a site in a head with a constant counts as
// subscripted by the counter. It restates a_1 in <T_1> as the a_i of <T_i>.
func (s *site) generalise(p pin, pass *region, others []*site) bool {
	found := false
	for d, sub := range s.subs {
		if mentions(sub, p.index) {
			return true
		}
		for _, other := range others {
			if !other.in.within(pass) || !mentions(other.subs[d], p.index) {
				continue
			}
			if found = true; program.Same(substitute(other.subs[d], map[*index]*expr{p.index: p.value}), sub) {
				s.subs = slices.Clone(s.subs)
				s.subs[d] = other.subs[d]
				return true
			}
		}
	}
	return found || slices.ContainsFunc(s.subs, p.value.Equal)
}

// checkBindings refuses a variable that is shadowed, or of which an element can be bound twice.
func (c *compiler) checkBindings() {
	earlier := map[*symbol][]*site{}
	for _, s := range c.reads {
		name := c.symbolOf[s.v]
		if name == nil || len(earlier[name]) == maxBindings {
			continue
		}
		if !s.irregular && !c.determines(s.subs, s.passes) {
			c.errorf(s.pos, "give each loop a subscript of its own, as in a_{i,j}", "%s may be bound twice: its subscripts need not differ from pass to pass", s.v.Name)
		}
		for _, pass := range s.passes {
			if rule := pass.scope.Rule; rule != nil && callsTwice(rule) {
				c.errorf(s.pos, "drop the subscript, so that each call has its own "+s.v.Name, "%s is bound twice: <%s> calls itself twice with the same counters", s.v.Name, rule.Name)
			}
		}
		for _, first := range earlier[name] {
			if hint, fault := conflict(first, s); fault != "" {
				if first.pos == s.pos {
					hint = "its rule is called twice; pass it a subscript, or call it from a loop"
				}
				c.errorf(s.pos, hint, "%s %s %s", s.v.Name, fault, onLine(first.pos, s.pos))
				break
			}
		}
		earlier[name] = append(earlier[name], s)
	}
}

// callsTwice reports whether one sequence of r holds the same recursive call twice.
func callsTwice(r *program.Rule) bool {
	var inBlock func(b block) bool
	inBlock = func(b block) bool {
		var calls [][]*expr
		for _, n := range b {
			if call, ok := n.(*program.Call); ok && call.Rule == r {
				if slices.ContainsFunc(calls, func(args []*expr) bool { return sameAll(args, call.Args) }) {
					return true
				}
				calls = append(calls, call.Args)
			}
			if slices.ContainsFunc(innerBlocks(n), func(inner *block) bool { return inBlock(*inner) }) {
				return true
			}
		}
		return false
	}
	return inBlock(r.Body)
}

// determines reports whether the subscripts differ in any two passes of the loops.
func (c *compiler) determines(subs []*expr, passes []*region) bool {
	for open := passes; len(open) > 0; {
		fixed := slices.IndexFunc(open, func(pass *region) bool {
			return slices.ContainsFunc(subs, func(sub *expr) bool {
				_, linear := slope(sub, pass.indices()[0])
				return linear && !mentions(sub, indicesOf(without(open, []*region{pass}))...) && !sub.Has(func(e *expr) bool {
					return e.Var != nil && e.Var.Scope.Within(pass.scope)
				})
			})
		})
		if fixed < 0 {
			return false
		}
		open = slices.Delete(slices.Clone(open), fixed, fixed+1)
	}
	return true
}

// conflict says what is wrong with two sites of one name, or returns "".
func conflict(a, b *site) (hint, fault string) {
	const rename = "give one of them another name"
	apart := exclusive(a.spot, b.spot)
	if a.v != b.v {
		if !apart && (a.v.Scope.Within(b.v.Scope) || b.v.Scope.Within(a.v.Scope)) {
			return rename, "is shadowed: it is bound both inside a loop and outside it, here and"
		}
		return "", ""
	}
	// Passes that both are in are tied if equal subscripts imply the same pass.
	shared, tied := 0, 0
	for shared < min(len(a.passes), len(b.passes)) && a.passes[shared] == b.passes[shared] {
		shared++
	}
	for ; tied < shared; tied++ {
		pass := a.passes[tied]
		same := pass.scope.Rule != nil
		for d, sub := range a.subs {
			same = same || program.Same(sub, b.subs[d]) && mentions(sub, pass.indices()...) && !mentions(sub, indicesOf(a.passes[tied+1:])...)
		}
		if !same {
			break
		}
	}
	switch aLoops, bLoops := len(a.passes) > shared, len(b.passes) > shared; {
	case apart && tied == shared:
		return "", ""
	case aLoops && bLoops && !apart:
		return rename + ", or print both from one outer loop, as rows a_{i,j}", "is bound twice: in this loop, and in the one"
	case disjoint(a.subs, a.passes[tied:], b.subs, b.passes[tied:]):
		return "", ""
	case sameAll(a.subs, b.subs):
		return rename, "is bound twice in one pass: here and"
	case !aLoops && !bLoops && tied == shared, a.irregular && !bLoops, b.irregular && !aLoops:
		// Only the constraints tell a_0 from a_{n+1}.
		return "", ""
	}
	return fmt.Sprintf("%s, or use subscripts that cannot meet", rename), "may be bound twice: here and"
}

// disjoint reports whether two lists of subscripts never name one element.
func disjoint(a []*expr, aPasses []*region, b []*expr, bPasses []*region) bool {
	for d := range min(len(a), len(b)) {
		if differ(a[d], aPasses, b[d], bPasses) {
			return true
		}
	}
	return false
}

// reserve makes arrays, rows and elements exist where no Read is sure to.
func (c *compiler) reserve(s *site, bound []spot) {
	add := func(at spot, subs []*expr) {
		same := func(a program.Action) bool {
			r, ok := a.(*program.Reserve)
			return ok && r.Var == s.v && sameAll(r.Subs, subs)
		}
		if !slices.ContainsFunc(at.in.actions[at.k+1], same) && c.known(at, subs...) {
			at.add(&program.Reserve{Var: s.v, Subs: slices.Clone(subs)})
		}
	}
	reserved := -1
	for t, pass := range s.passes {
		inner := indicesOf(s.passes[t:])
		n := slices.IndexFunc(s.subs, func(sub *expr) bool { return mentions(sub, inner...) })
		if pass.scope.Rule != nil && t > 0 || t > 0 && s.irregular {
			break
		}
		if s.irregular {
			n = 0
		}
		if n > reserved {
			add(pass.gate(), s.subs[:n])
			reserved = n
		}
	}
	if s.irregular || len(s.subs) == 0 {
		return
	}
	body := c.bodies[s.in.scope]
	if x, _ := meet(s.spot, body.start()); x != s.spot && !always(body, bound) {
		add(spot{body, x.k - 1}, s.subs)
	}
}

func (c *compiler) reserveAll() {
	for _, s := range c.reads {
		var bound []spot
		if !s.in.isPass() {
			for _, other := range c.sites[s.v] {
				if other.in.scope == s.in.scope && sameAll(other.subs, s.subs) {
					bound = append(bound, other.spot)
				}
			}
		}
		c.reserve(s, bound)
	}
}
