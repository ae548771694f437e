package compile

import (
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// finish puts the actions into the layout, and lists and numbers all that the program holds.
func (c *compiler) finish() {
	p := c.program
	for _, r := range c.regions {
		merged := block(asNodes(r.actions[0]))
		for k, n := range *r.nodes {
			merged = append(append(merged, n), asNodes(r.actions[k+1])...)
		}
		if *r.nodes = merged; r.isPass() {
			r.scope.ID, p.Scopes = len(p.Scopes), append(p.Scopes, r.scope)
			if rule := r.scope.Rule; rule != nil {
				rule.ID, p.Rules = len(p.Rules), append(p.Rules, rule)
			}
		}
	}
	for id, v := range p.Vars {
		v.ID = id
	}
	n := numbering{p, map[*index]bool{}, map[*program.Aggregate]bool{}}
	for _, rule := range p.Rules {
		n.indices(rule.Params...)
	}
	p.Walk(n.node)
	for id, a := range p.Atoms {
		a.ID = id
		n.indices(a.Free...)
		n.expr(a.Cond)
		n.expr(a.Test)
	}
	for _, l := range p.Lets {
		for _, e := range caseExprs(l.Cases) {
			n.expr(e)
		}
	}
	planStorage(p)
}

type numbering struct {
	p          *program.Program
	index      map[*index]bool
	aggregates map[*program.Aggregate]bool
}

func (n numbering) node(node program.Node) {
	p := n.p
	switch node := node.(type) {
	case *program.Read:
		node.ID, p.Reads = len(p.Reads), append(p.Reads, node)
	case *program.Loop:
		node.ID, p.Loops = len(p.Loops), append(p.Loops, node)
		n.indices(node.Index)
	case *program.Choice:
		node.ID, p.Choices = len(p.Choices), append(p.Choices, node)
	case *program.Sweep:
		node.Index.Scope = nil
		n.indices(node.Index)
	case *program.Revisit:
		node.Scope.Retained = true
	case *program.Start:
		n.aggregate(node.Aggregate)
	}
}

func (n numbering) indices(list ...*index) {
	for _, i := range list {
		if !n.index[i] {
			n.index[i] = true
			i.ID, n.p.Indices = len(n.p.Indices), append(n.p.Indices, i)
		}
	}
}

func (n numbering) aggregate(a *program.Aggregate) {
	if n.aggregates[a] {
		return
	}
	n.aggregates[a] = true
	a.ID, n.p.Aggregates = len(n.p.Aggregates), append(n.p.Aggregates, a)
	for _, e := range aggregateExprs(a) {
		n.expr(e)
	}
}

func (n numbering) expr(e *expr) {
	e.Walk(func(part *expr) {
		if part.Op == program.OpEach {
			part.Index.Scope = nil
		}
		if part.Index != nil {
			n.indices(part.Index)
		} else if part.Aggregate != nil {
			n.aggregate(part.Aggregate)
		}
	})
}
