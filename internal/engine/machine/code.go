// Package machine holds the values of one input and runs a program's actions on
// them. The sampler and the matcher each walk the layout and call into it, so
// both decide a constraint with the same code.
//
// Expressions become closures. A whole number has two: one over int64, which
// gives up at anything unusual, and an exact one that then takes over.
package machine

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Status is the outcome of an evaluation; program.Op explains them. Where
// several meet, the first in this list after OK wins.
type Status uint8

// The outcomes.
const (
	OK Status = iota
	Missing
	Absent
	Undefined
)

func (a Status) and(b Status) Status { return min(a-1, b-1) + 1 }

// noSlot is the column of a variable that needs none.
const noSlot = -1

// Code says where a State keeps each part of a program. It is immutable.
type Code struct {
	program *program.Program
	slots   int
	// A variable's latest value is in the slot of its ID. The other slots follow.
	columns       []int // by Var.ID
	histories     []int // by Var.ID: the contents of a program.State
	retained      []int // by Scope.ID: the finished frames
	indexBase     int
	aggregateBase int
	frames        [][]int   // by Scope.ID: the slots of one frame
	targets       []*target // by Read.ID
}

// For returns the code of p, which is built once.
func For(p *program.Program) *Code { return program.Derived(p, newCode) }

func newCode(p *program.Program) *Code {
	c := &Code{
		program:       p,
		columns:       slices.Repeat([]int{noSlot}, len(p.Vars)),
		histories:     slices.Repeat([]int{noSlot}, len(p.Vars)),
		retained:      slices.Repeat([]int{noSlot}, len(p.Scopes)),
		indexBase:     len(p.Vars),
		aggregateBase: len(p.Vars) + len(p.Indices),
		frames:        make([][]int, len(p.Scopes)),
	}
	c.slots = c.aggregateBase + len(p.Aggregates)
	own := func(scope *program.Scope, slot int) {
		if scope != nil {
			c.frames[scope.ID] = append(c.frames[scope.ID], slot)
		}
	}
	add := func(scope *program.Scope) int {
		own(scope, c.slots)
		c.slots++
		return c.slots - 1
	}
	stored := storedVars(p)
	for _, v := range p.Vars {
		own(v.Scope, v.ID)
		if v.Dims > 0 && (v.Keep != 0 || stored[v.ID]) {
			c.columns[v.ID] = add(v.Scope)
		}
		if v.State != nil {
			c.histories[v.ID] = add(v.Scope)
		}
	}
	for _, index := range p.Indices {
		own(index.Scope, c.indexBase+index.ID)
	}
	for _, a := range p.Aggregates {
		own(a.Scope, c.aggregateBase+a.ID)
	}
	for _, scope := range p.Scopes {
		if scope.Retained {
			c.retained[scope.ID] = add(scope.Parent)
		}
	}
	// A call can interrupt a pass, so an activation sets its rule's loops aside too.
	for _, rule := range p.Rules {
		rule.Body.Walk(func(n program.Node) {
			if loop, ok := n.(*program.Loop); ok {
				c.frames[rule.Scope.ID] = append(c.frames[rule.Scope.ID], c.frames[loop.Scope.ID]...)
			}
		})
	}
	for _, r := range p.Reads {
		c.targets = append(c.targets, c.target(r.Var, r.Subs))
	}
	return c
}

// storedVars marks the arrays of which the layout needs more than the latest element.
func storedVars(p *program.Program) []bool {
	stored := make([]bool, len(p.Vars))
	p.Walk(func(n program.Node) {
		WalkExprs(n, func(e *program.Expr) {
			if e.Var != nil && !e.Current {
				stored[e.Var.ID] = true
			}
			if e.Script != nil {
				for _, v := range e.Script.Vars {
					stored[v.ID] = true
				}
			}
		})
	})
	return stored
}

// WalkExprs visits every part of the expressions that n itself evaluates, and
// not those of the nodes inside it.
func WalkExprs(n program.Node, visit func(*program.Expr)) {
	walk := func(exprs ...*program.Expr) {
		for _, e := range exprs {
			e.Walk(visit)
		}
	}
	switch n := n.(type) {
	case *program.Read:
		walk(n.Subs...)
		if n.Var.Pattern != nil && n.Literal == nil {
			for _, class := range n.Var.Pattern.Classes {
				walk(class.Min, class.Max)
			}
		}
	case *program.Loop:
		walk(n.From, n.To)
	case *program.If:
		walk(n.Cond)
	case *program.Call:
		walk(n.Args...)
	case *program.Check:
		walk(n.Test, n.Cond)
	case *program.Start:
		walk(n.Cond, n.From, n.To)
	case *program.Feed:
		walk(n.Args...)
		walk(n.Cond)
	case *program.Assign:
		walk(n.Subs...)
		for _, c := range n.Cases {
			walk(c.Cond, c.Value)
		}
	case *program.Reserve:
		walk(n.Subs...)
	case *program.Sweep:
		walk(n.From, n.To)
	}
}

func compileAll[T, F any](parts []T, compile func(T) F) []F {
	compiled := make([]F, len(parts))
	for i, part := range parts {
		compiled[i] = compile(part)
	}
	return compiled
}
