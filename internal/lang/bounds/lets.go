package bounds

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// final is the last element of a running let, as seen from outside its loop.
type final struct {
	subs []*program.Expr
	q    Quantity
}

func (b *builder) let(n *program.Assign, r *Region) {
	if n.Var.Type == program.String {
		return
	}
	s := b.site(r, Computed, everything)
	s.Var, s.subs = n.Var, n.Subs
	b.quantities[s.Q].fraction = slices.ContainsFunc(n.Cases, func(c *program.LetCase) bool { return c.Value.Kind != program.Whole })
	b.Lets[n], b.sitesOf[n.Var] = s, append(b.sitesOf[n.Var], s)
	b.later(func() {
		source := &Source{n.Pos, "let " + n.Var.Name}
		// A branch knows its own values, so the definition is stated there too.
		regions := []*Region{r}
		for _, inner := range b.regions {
			if inner != r && inner.Pass() == r.Pass() && inner.Within(r) && inner.Fork.At < s.At {
				regions = append(regions, inner)
			}
		}
		for _, region := range regions {
			t := b.in(region)
			b.relate(region, apply(opEqual, t.site(s), t.cases(n.Cases, nil)), source)
		}
		b.drift(n, s, regions, source)
	})
}

// cases returns the value of a let, less previous if that is given.
func (t *translator) cases(cases []*program.LetCase, previous *program.Expr) *node {
	value := &node{op: opConstant, constant: nothing, grain: 1}
	for _, c := range slices.Backward(cases) {
		if own := t.beyond(c.Value, previous); c.Cond == nil {
			value = own
		} else {
			value = apply(opChoose, t.node(c.Cond), own, value)
		}
	}
	return value
}

// beyond returns e, less previous if that is given.
func (t *translator) beyond(e, previous *program.Expr) *node {
	switch {
	case e.Op == program.OpChange:
		return t.sizeAfter(e, previous)
	case previous != nil:
		return t.node(program.Difference(e, previous).Expr())
	}
	return t.node(e)
}

// drift handles a let that moves by steps, such as the size of a stack: its
// last element must stay within reach of the passes that are left.
func (b *builder) drift(n *program.Assign, s *Site, regions []*Region, source *Source) {
	l := s.Region.Pass().Loop
	if l == nil || l.to == nil || l.Source.Down || len(n.Subs) != 1 || !n.Subs[0].Equal(program.IndexRef(l.index)) {
		return
	}
	previous := &program.Expr{Op: program.OpRef, Var: n.Var, Args: []*program.Expr{program.Difference(n.Subs[0], program.Int(1)).Expr()}}
	last := &program.Expr{Op: program.OpRef, Var: n.Var, Args: []*program.Expr{l.to}}
	if b.quantities[s.Q].fraction || !slices.ContainsFunc(b.program.Atoms, func(a *program.Atom) bool { return a.Test.Has(last.Equal) }) {
		return
	}
	t, step := b.in(s.Region), b.quantity(s.Region, everything)
	var steps []*node
	for _, c := range n.Cases {
		steps = append(steps, t.anyPass(t.cases([]*program.LetCase{{Value: c.Value}}, previous)))
	}
	b.relate(s.Region, apply(opAtMost, fold(opMin, nil, steps), leaf(step)), nil)
	b.relate(s.Region, apply(opAtMost, leaf(step), fold(opMax, nil, steps)), nil)
	reach := hull(opHull, step)
	reach.static, reach.grain = true, 0 // the mean of the steps need not be whole
	end, known := b.finals[n.Var]
	if !known {
		end = final{last.Args, b.quantity(l.Body.Parent, everything)}
	} else if b.quantities[end.q].region != l.Body.Parent {
		return
	}
	left := apply(opSub, t.node(l.to), leaf(l.Index))
	b.relate(s.Region, apply(opEqual, leaf(end.q), apply(opAdd, leaf(s.Q), apply(opMul, left, reach))), source)
	b.finals[n.Var] = end
	if b.edition != First {
		// The same in whole steps, which is all that closed forms can take.
		whole := hull(opHull, step)
		whole.static, whole.coming = true, true
		farthest := apply(opAdd, leaf(s.Q), apply(opMul, left, whole))
		for _, region := range regions {
			b.relate(region, apply(opAtMost, leaf(end.q), farthest), source)
			b.relate(region, apply(opAtMost, farthest, leaf(end.q)), source)
		}
	}
}

// anyPass takes the elements in n to exist, as they do wherever a step is taken.
func (t *translator) anyPass(n *node) *node {
	if len(n.quantities) > 0 {
		n.void, n.element = false, nil
	}
	for _, arg := range n.args {
		t.anyPass(arg)
	}
	return n
}
