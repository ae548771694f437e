package compile

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/follow"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A property of blocks that depends on the rules they call, found as a least fixed point.
type property struct {
	ofRule map[*program.Rule]bool
	ofNode func(p *property, n program.Node) bool
}

// holds reports whether every node of b has the property.
func (p *property) holds(b block) bool {
	return !slices.ContainsFunc(b, func(n program.Node) bool { return !p.has(n) })
}

func (p *property) has(n program.Node) bool {
	switch n := n.(type) {
	case *program.Choice:
		return slices.ContainsFunc(n.Alts, func(alt *program.Alt) bool { return p.holds(alt.Body) })
	case *program.Call:
		return p.ofRule[n.Rule]
	}
	return p.ofNode(p, n)
}

func solve(rules []*program.Rule, ofNode func(*property, program.Node) bool) *property {
	p := &property{map[*program.Rule]bool{}, ofNode}
	for changed := true; changed; {
		changed = false
		for _, r := range slices.Backward(rules) {
			if !p.ofRule[r] && p.holds(r.Body) {
				p.ofRule[r], changed = true, true
			}
		}
	}
	return p
}

// listRules returns the rules that b can reach, each after its first caller.
func listRules(b block) []*program.Rule {
	var rules []*program.Rule
	seen := map[*program.Rule]bool{}
	visit := func(n program.Node) {
		if call, ok := n.(*program.Call); ok && !seen[call.Rule] {
			seen[call.Rule], rules = true, append(rules, call.Rule)
		}
	}
	b.Walk(visit)
	for k := 0; k < len(rules); k++ {
		rules[k].Body.Walk(visit)
	}
	return rules
}

// isEmpty says which nodes can read nothing. A count that is not a constant is
// taken to be positive, so that nothing sound is refused.
func (c *compiler) isEmpty(p *property, n program.Node) bool {
	switch n := n.(type) {
	case *program.Gap:
		return true
	case *program.Read:
		if n.Literal != nil {
			return n.Literal.Text == ""
		}
		if n.Var.Pattern != nil && n.Var.Pattern.Classes == nil {
			return follow.OfRead(n).Empty
		}
		return n.Var.Pattern != nil && !slices.ContainsFunc(n.Var.Pattern.Classes, func(class *program.Class) bool { return !atLeast(program.Int(0), class.Min, 0) })
	case *program.If:
		if c.startsLoop(n) || c.guards[n] {
			return p.holds(n.Then)
		}
		return p.holds(n.Then) || p.holds(n.Else)
	case *program.Loop:
		if n.Open {
			return atLeast(program.Int(0), n.From, 0) || p.holds(n.Body)
		}
		return atLeast(n.From, n.To, 1) || p.holds(n.Body)
	}
	return false
}

// canEnd says which nodes have a finite derivation.
func (c *compiler) canEnd(p *property, n program.Node) bool {
	switch n := n.(type) {
	case *program.If:
		return p.holds(n.Then) || !c.startsLoop(n) && p.holds(n.Else)
	case *program.Loop:
		return n.To != nil && !atLeast(n.To, n.From, 0) || n.Open && !atLeast(n.From, program.Int(1), 0) || p.holds(n.Body)
	}
	return true
}

// checkCycles refuses recursion that an engine could follow for ever without reading.
func (c *compiler) checkCycles() {
	rules := listRules(c.program.Body)
	if rules == nil && c.tails == nil {
		return
	}
	const hint = "make each round read something, or count down, as in <T_i> -> <T_i-1> <s> a_i"
	empty, ends := solve(rules, c.isEmpty), solve(rules, c.canEnd)
	for _, n := range c.tails {
		if empty.holds(n.Else) {
			c.errorf(n.Pos, hint, "this rule can call itself without reading input or lowering a counter")
		}
	}
	first := map[*program.Rule][]*program.Rule{}
	for _, r := range rules {
		first[r] = c.firstCalls(r.Body, empty)
	}
	for _, r := range rules {
		if closure(r, first)[r] {
			c.errorf(r.Pos, hint+"; left recursion must stand first in its alternative", "<%s> can call itself before it has read input or lowered a counter", r.Name)
		} else if !ends.ofRule[r] {
			c.errorf(r.Pos, "add an alternative that does not recurse", "<%s> never ends: every derivation calls a rule again", r.Name)
		}
	}
}

// firstCalls lists the rules that b can call with nothing read and no counter lowered.
func (c *compiler) firstCalls(b block, empty *property) []*program.Rule {
	var rules []*program.Rule
	for _, n := range b {
		switch n := n.(type) {
		case *program.Call:
			if !c.lowering[n] {
				rules = append(rules, n.Rule)
			}
		case *program.If:
			if rules = append(rules, c.firstCalls(n.Then, empty)...); !c.startsLoop(n) || empty.holds(n.Then) {
				rules = append(rules, c.firstCalls(n.Else, empty)...)
			}
		default:
			for _, inner := range innerBlocks(n) {
				rules = append(rules, c.firstCalls(*inner, empty)...)
			}
		}
		if !empty.has(n) {
			break
		}
	}
	return rules
}

// innerBlocks returns the body of a loop, or the branches of an If or a Choice.
func innerBlocks(n program.Node) []*block {
	switch n := n.(type) {
	case *program.Loop:
		return []*block{&n.Body}
	case *program.If:
		return []*block{&n.Then, &n.Else}
	case *program.Choice:
		blocks := make([]*block, len(n.Alts))
		for k, alt := range n.Alts {
			blocks[k] = &alt.Body
		}
		return blocks
	}
	return nil
}
