package compile

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// steering returns the expressions that n evaluates before it does anything else.
func steering(n program.Node) (diag.Pos, []**expr) {
	var list []**expr
	each := func(exprs []*expr) {
		for k := range exprs {
			list = append(list, &exprs[k])
		}
	}
	switch n := n.(type) {
	case *program.Read:
		if each(n.Subs); n.Var.Name == "" {
			list = counts(n.Var.Pattern)
		}
		return n.Pos, list
	case *program.Loop:
		return n.Pos, []**expr{&n.From, &n.To}
	case *program.If:
		return n.Pos, []**expr{&n.Cond}
	case *program.Call:
		each(n.Args)
		return n.Pos, list
	}
	return diag.Pos{}, nil
}

func counts(p *program.Pattern) []**expr {
	var list []**expr
	for _, class := range p.Classes {
		list = append(list, &class.Min, &class.Max)
	}
	return list
}

// eachSteering calls visit for each expression of the layout, with the spot before its node.
func (c *compiler) eachSteering(visit func(at diag.Pos, before spot, e **expr)) {
	for _, r := range c.regions {
		for k, n := range *r.nodes {
			at, list := steering(n)
			for _, e := range list {
				if *e != nil {
					visit(at, spot{r, k - 1}, e)
				}
			}
		}
	}
}

func (c *compiler) resolveLayout() {
	for _, s := range c.reads {
		s.subs = slices.Clone(s.subs)
		s.node().(*program.Read).Subs = s.subs
	}
	for _, r := range c.regions {
		for _, n := range *r.nodes {
			if call, ok := n.(*program.Call); ok {
				call.Args = slices.Clone(call.Args)
			}
		}
	}
	c.eachSteering(func(at diag.Pos, before spot, e **expr) {
		for _, name := range c.namesIn(*e) {
			if name.visible(before.in.scope) == nil {
				c.errorf(at, "to keep a variable after its loop, subscript it with the loop's index, as in x_i",
					"%s steers the layout here, but belongs to the passes of another loop", name.proto.Name)
				*e = invalid
				return
			}
		}
		// The text of an aggregate here may hide a counter's value, so it shares nothing.
		clear(c.shared)
		*e = c.resolve(*e, before.in.scope)
	})
	clear(c.shared)
}

const hintEarlier = "what steers the layout must be bound before it; for a count that the file does not print, use repeat A..B"

// scheduleLayout checks that all that steers the layout is bound by then, and feeds its aggregates.
func (c *compiler) scheduleLayout() {
	c.eachSteering(func(at diag.Pos, before spot, e **expr) {
		var p plan
		refs, inline := c.reading([]*expr{*e}, nil, func(f *fold) bool {
			if f.open || !c.planClosed(f) || slices.ContainsFunc(f.done, func(s spot) bool { return !s.reachedBy(before) && !exclusive(s, before) }) {
				if f.isTotal {
					c.errorf(at, hintEarlier, "%s steers the layout here, but is not known yet", f.Text)
				}
				return f.isTotal
			}
			p.needs = append(p.needs, f)
			return true
		})
		for _, ref := range refs {
			if c.isLate(ref, before) {
				c.errorf(at, hintEarlier, "%s steers the layout here, but is not bound yet", ref.Var.Name)
			}
		}
		if inline != nil {
			tables, others := c.computeTables(inline, nil)
			p.add(before, append(tables, c.compute([]*expr{*e}, nil, others, nil)...)...)
		}
		p.commit()
	})
	c.reserveAll()
}

// isLate reports whether ref is sure not to be bound at a spot. Where only the
// input can tell, an element that is not bound yet has no derivation.
func (c *compiler) isLate(ref *expr, at spot) bool {
	early, late := false, false
	for _, s := range c.sites[ref.Var] {
		switch t := c.timing(ref.Args, s, at.in); {
		case t == never:
			late = late || len(c.sites[ref.Var]) == 1
		case t == future:
			late = true
		case t != thisPass || s.reachedBy(at):
			early = true
		case !exclusive(s.spot, at):
			if len(s.subs) == 0 || len(freeIndices(ref)) > 0 {
				return true
			}
			late = true
		default:
			late = true
		}
	}
	return late && !early
}

// known reports whether the variables in the expressions have their final values at a spot.
func (c *compiler) known(at spot, exprs ...*expr) bool {
	for _, e := range exprs {
		if e.Has(func(part *expr) bool { return part.Aggregate != nil }) {
			return false
		}
	}
	for _, ref := range refsIn(exprs...) {
		found, ok := c.dependency(ref, at.in)
		if !ok || slices.ContainsFunc(found.spots, func(s spot) bool { return !s.reachedBy(at) && !exclusive(s, at) }) {
			return false
		}
	}
	return true
}
