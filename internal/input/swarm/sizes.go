package swarm

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// What the sizes of an input have to do with each other.

// sizesOfACase lists those that can vary, without the number of test cases.
func (s *Swarm) sizesOfACase() []draw.Variable {
	return slices.DeleteFunc(slices.Clone(s.variables), func(v draw.Variable) bool {
		return !v.IsSize || v.Range.IsPoint() || v.CountsCases
	})
}

// isPart reports whether only a size keeps v from being larger, as in `k <= n` or `m <= n*(n-1)/2`. If v is a size
// too, at its largest it leaves no choice, and mostly no problem: every item is marked, or the graph is complete.
func (s *Swarm) isPart(v draw.Variable) (isPart bool) {
	isItsEnd := func(e *program.Expr) bool { return e.Op == program.OpNumber && e.Num.Equal(v.Range.Hi) }
	for _, atom := range s.program.Atoms {
		test := atom.Test
		isAbove := test.Op == program.OpLe || test.Op == program.OpLt
		if !isAbove || test.Args[0].Op != program.OpRef || test.Args[0].Var.Name != v.Name {
			continue
		}
		if test.Args[1].Has(isItsEnd) {
			return false
		}
		isPart = isPart || s.sizeIn(test.Args[1]) != nil
	}
	return isPart
}

// isLength reports whether an input grows with a size, which may otherwise only bound some values.
func (s *Swarm) isLength(v draw.Variable) bool {
	return !v.IsNumber() ||
		slices.ContainsFunc(s.program.Loops, func(loop *program.Loop) bool { return mentions(loop.To, v) }) ||
		slices.ContainsFunc(s.program.Vars, func(text *program.Var) bool { return mentions(text.FixedLength(), v) })
}

func mentions(e *program.Expr, v draw.Variable) bool {
	return e != nil && e.Has(func(e *program.Expr) bool { return e.Op == program.OpRef && e.Var.Name == v.Name })
}

// sizesOfGraph reports false unless a is a graph whose vertices and edges each have a size of their own.
func (s *Swarm) sizesOfGraph(a *program.Aggregate) (vertices, edges *draw.Variable, ok bool) {
	if !a.IsGraph() {
		return nil, nil, false
	}
	vertices, edges = s.sizeIn(a.To), s.sizeIn(lengthOf(a.Terms[0].Args[0]))
	return vertices, edges, vertices != nil && edges != nil && vertices != edges
}

// sparse returns ways that give each graph about the edges of a tree. More of them, at random, would hide its shape.
func (s *Swarm) sparse() (ways []draw.Way) {
	for _, a := range s.program.Aggregates {
		if vertices, edges, ok := s.sizesOfGraph(a); ok {
			ways = overriding(ways, treeOf(vertices, edges))
		}
	}
	return ways
}

// complete returns the largest graph with every edge, where the limit on edges keeps that far below the most vertices.
func (c cornerer) complete() (list []Corner) {
	for _, a := range c.program.Aggregates {
		if !a.Builtin.Has(builtin.SimpleEdges|builtin.SimpleArcs) || a.Builtin.Has(builtin.NoCycles) {
			continue
		}
		vertices, edges, ok := c.sizesOfGraph(a)
		if !ok || list != nil {
			continue
		}
		ends := int64(2)
		if !a.Builtin.Has(builtin.SimpleEdges) {
			ends = 1
		}
		most := min(edges.Range.Hi.Clamp64(), math.MaxInt32)
		n := int64(sort.Search(1<<17, func(n int) bool { return int64(n+1)*int64(n) > most*ends }))
		if num.Int(n).Less(vertices.Range.Hi) {
			corner := Corner{Label: "complete", Recipe: c.large}
			corner.MaxBytes = 0 // it leaves no choice, so it is in reach even where other large graphs are not
			list = append(list, corner.guessing(fmt.Sprintf("%s = %d and %s = %d", vertices.Name, n, edges.Name, n*(n-1)/ends)))
		}
	}
	return list
}

// treeOf returns the way that gives the most vertices the edges of a tree.
func treeOf(vertices, edges *draw.Variable) draw.Way {
	return draw.Way{Of: edges.Name, Among: []draw.Member{{Value: vertices.Range.Hi.Sub(num.Int(1)).String()}}}
}

// lengthOf returns the bound of the innermost loop that reads a value, or nil.
func lengthOf(e *program.Expr) *program.Expr {
	if e.Op != program.OpRef || e.Var.Reads == nil {
		return nil
	}
	scope := e.Var.Scope
	if subs := e.Var.Reads[0].Subs; len(subs) > 0 && subs[len(subs)-1].Op == program.OpIndex {
		scope = subs[len(subs)-1].Index.Scope
	}
	if scope.Loop == nil {
		return nil
	}
	return scope.Loop.To
}

// sizeIn returns the first size that e mentions, or nil.
func (s *Swarm) sizeIn(e *program.Expr) *draw.Variable {
	for k, v := range s.variables {
		if v.IsSize && mentions(e, v) {
			return &s.variables[k]
		}
	}
	return nil
}

// overriding returns ways and more, each of which takes the place of any other way of its variable.
func overriding(ways []draw.Way, more ...draw.Way) []draw.Way {
	ways = slices.Clone(ways)
	for _, way := range more {
		ways = append(slices.DeleteFunc(ways, func(w draw.Way) bool { return w.Of == way.Of && w.Characters == way.Characters }), way)
	}
	return ways
}
