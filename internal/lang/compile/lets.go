package compile

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A let is the definitions of one name.
type let struct {
	defs  []*syntax.Let
	state *state // nil for a let that is not updated in place

	examined, isConstant bool
	value                *expr // of a constant

	indices []*index           // one for each subscript, shared by the cases
	cases   []*program.LetCase // nil after an error
}

func (c *compiler) lets() []*symbol {
	return slices.DeleteFunc(slices.Clone(c.declared), func(s *symbol) bool { return s.let == nil || c.isConstant(s) })
}

// translateLets takes each let for an integer, and starts again when one turns
// out to be a fraction or a string. Only the last round's errors count.
func (c *compiler) translateLets() {
	for _, s := range c.declared {
		if c.isConstant(s) {
			c.constant(s)
		}
	}
	list, errors := c.list, c.errors
	for changed := true; changed; {
		changed, c.list, c.errors = false, list, errors
		for _, s := range c.lets() {
			if st := s.let.state; st != nil {
				st.member = nil
			}
		}
		for _, s := range c.lets() {
			if kind := s.kind.Or(c.translateLet(s)); kind != s.kind {
				if s.kind, changed = kind, true; kind == program.Textual && s.let.state == nil {
					s.proto.Type = program.String
				}
			}
		}
	}
}

func (c *compiler) translateLet(s *symbol) program.Kind {
	l, before, kind := s.let, c.errors, program.Whole
	if l.indices, l.cases = make([]*index, s.proto.Dims), nil; l.state != nil {
		l.indices = make([]*index, s.proto.Dims+l.state.Dims)
	}
	for _, d := range l.defs {
		in := env{free: &freeSet{}}
		k := &program.LetCase{Pos: d.Pos}
		for place, sub := range d.Target.Subs {
			if !c.isFreeIndex(sub) {
				k.Subs = append(k.Subs, c.number(sub, in))
				if freeIndices(k.Subs[place]) != nil {
					c.errorf(sub.Position(), "define x_i from x_{i-1}", "a subscript that let defines is a plain index or a fixed value")
				}
				continue
			}
			ref := sub.(*syntax.Ref)
			if slices.ContainsFunc(in.free.found, func(i *freeIndex) bool { return i.ref.Name == ref.Name }) {
				c.errorf(ref.Pos, "give each its own letter, and add a condition: if i = j", "the index %s stands twice here", ref.Name)
			}
			if l.indices[place] == nil {
				l.indices[place] = c.newIndex(ref.Name, nil)
			}
			in.free.found = append(in.free.found, &freeIndex{l.indices[place], ref, true})
			k.Subs = append(k.Subs, program.IndexRef(l.indices[place]))
		}
		own := len(in.free.found)
		if s.proto.IsSet() {
			k.Value = c.setChange(s, d, in)
		} else {
			k.Value = c.value(d.Value, in)
		}
		k.Cond = c.condition(d.Cond, in)
		c.checkFree(in.free, "this definition")
		for _, i := range in.free.found[own:] {
			if i.subscripts {
				c.errorf(i.ref.Pos, "subscript the let with it too, or aggregate over it, as in sum(a_i)", "%s would have a value for each %s", syntax.FormatExpr(d.Target), i.ref.Name)
			}
		}
		if kind = kind.Or(k.Value.Kind); k.Value != invalid && s.kind == program.Textual && k.Value.Kind != s.kind {
			c.errorf(d.Value.Position(), "a name has one type in a file", "%s is a number here, but a string in another definition", s.proto.Name)
		}
		l.cases = append(l.cases, k)
	}
	if c.errors > before {
		l.cases = nil
	} else if l.cases != nil && l.state != nil && l.state.Dims > 0 {
		l.cases = c.arrayCases(s, l.cases)
	}
	return kind
}

func caseExprs(cases []*program.LetCase) []*expr {
	var exprs []*expr
	for _, k := range cases {
		exprs = append(append(exprs, k.Cond, k.Value), k.Subs...)
	}
	return exprs
}

// placeLets gives each let a Var in each scope where the printed variables behind it meet.
func (c *compiler) placeLets() {
	lets := c.lets()
	mentioned := map[*symbol][]*symbol{}
	for _, s := range lets {
		mentioned[s] = c.namesIn(caseExprs(s.let.cases)...)
	}
	for _, s := range lets {
		behind, sound := closure(s, mentioned), s.let.cases != nil
		var printed []*symbol
		for _, name := range c.declared {
			if behind[name] && name.let == nil {
				printed = append(printed, name)
			}
			if behind[name] && name.let != nil && name.let.cases == nil {
				sound = false
			}
		}
		if sound {
			for _, scope := range c.homes(s.proto.Pos, printed) {
				v := c.varIn(s, scope)
				v.Let = &program.Let{Var: v, Kind: s.kind}
			}
		}
	}
	for _, s := range lets {
		for _, v := range s.vars {
			for _, k := range s.let.cases {
				v.Let.Cases = append(v.Let.Cases, &program.LetCase{Pos: k.Pos, Subs: c.resolveAll(k.Subs, v.Scope), Cond: c.resolve(k.Cond, v.Scope), Value: c.resolve(k.Value, v.Scope)})
			}
			c.checkMixing(v.Pos, caseExprs(v.Let.Cases))
		}
	}
}

// A letUse is a let's element that a definition reads.
type letUse struct {
	v *program.Var
	// earlier means that it may be an element before the one being defined.
	earlier bool
}

func letUses(v *program.Var) []letUse {
	var uses []letUse
	for _, k := range v.Let.Cases {
		for _, e := range caseExprs([]*program.LetCase{k}) {
			direct := refsIn(e)
			walkAll(e, func(part *expr) {
				if part.Op == program.OpRef && part.Var.Let != nil {
					uses = append(uses, letUse{part.Var, slices.Contains(direct, part) && mayPrecede(part.Args, k.Subs)})
				}
			})
		}
	}
	return uses
}

func mayPrecede(subs, own []*expr) bool {
	for d := range min(len(subs), len(own)) {
		if !program.Same(subs[d], own[d]) {
			return !atLeast(subs[d], own[d], 0)
		}
	}
	return false
}

// scheduleLets assigns each let after those that it reads. Lets that read each
// other's earlier elements must ride on one loop.
func (c *compiler) scheduleLets() {
	var waiting []*program.Var
	uses := map[*program.Var][]letUse{}
	for _, v := range c.program.Vars {
		if v.Let != nil {
			waiting, uses[v] = append(waiting, v), letUses(v)
		}
	}
	var promises []func() bool
	for len(waiting) > 0 {
		ready := func(loosely bool) int {
			return slices.IndexFunc(waiting, func(v *program.Var) bool {
				return !slices.ContainsFunc(uses[v], func(u letUse) bool {
					promised := u.earlier && (loosely || u.v == v)
					return slices.Contains(waiting, u.v) && !promised
				})
			})
		}
		next := ready(false)
		if next < 0 {
			next = ready(true)
		}
		if next < 0 {
			c.errorf(waiting[0].Pos, "a let is computed line by line, so it can read only what comes before, as in s_i = s_{i-1} + a_i",
				"%s is defined in terms of itself, or of its own later elements", waiting[0].Name)
			return
		}
		v := waiting[next]
		waiting = slices.Delete(waiting, next, next+1)
		ahead := slices.DeleteFunc(slices.Clone(uses[v]), func(u letUse) bool { return !slices.Contains(waiting, u.v) })
		for _, u := range ahead {
			c.assignFixed(u.v, false)
		}
		c.scheduleLet(v, v.State != nil || slices.ContainsFunc(uses[v], func(u letUse) bool { return u.v == v }) || len(ahead) > 0 || len(promises) > 0)
		c.program.Lets = append(c.program.Lets, v.Let)
		for _, u := range ahead {
			promises = append(promises, func() bool {
				if !c.ridesWith(v, u.v) {
					c.errorf(v.Pos, "define both from the variables of one loop", "%s and %s read each other, but are not computed on the same lines", v.Name, u.v.Name)
					return false
				}
				return true
			})
		}
	}
	for _, kept := range promises {
		if !kept() {
			return
		}
	}
}

// ridesWith reports whether two lets are assigned in the passes of the same loops.
func (c *compiler) ridesWith(v, w *program.Var) bool {
	loops := func(v *program.Var) []*region {
		var passes []*region
		for _, s := range c.sites[v] {
			if len(s.passes) == v.Dims {
				passes = append(passes, without(s.passes, passes)...)
			}
		}
		return passes
	}
	return loops(v) != nil && slices.Equal(loops(v), loops(w))
}
