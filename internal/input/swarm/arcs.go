package swarm

import (
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Many statements say no more of a graph than that 1 <= u, v <= n, or that no arc occurs twice. Random arcs then give
// no long path, even in a shape, since half of them point backwards. So some corners add the constraint of a dag.

// directed returns those corners, if the input has such arcs.
func (c cornerer) directed() (list []Corner) {
	constraint, sparse, ends := c.looseArcs()
	if constraint == "" || !c.hasPlace(constraint, draw.Path) {
		return nil
	}
	for _, shape := range []draw.Shape{draw.Path, draw.Deep, draw.Broom} {
		corner := c.corner("directed-" + shape.String())
		if corner.Shape, corner.Ways = shape, overriding(corner.Ways, ends...); shape != draw.Deep {
			corner.Ways = overriding(corner.Ways, sparse)
		}
		list = append(list, corner.guessing(constraint))
	}
	return list
}

// endsOfRoute returns the ways that make a start and a goal, if the input names such vertices, the first and the last.
func (s *Swarm) endsOfRoute(label draw.Variable) (ways []draw.Way) {
	modes := []draw.Mode{draw.Min, draw.Max}
	for _, v := range s.variables {
		if len(ways) < len(modes) && v.Range == label.Range && !v.IsSize && !v.IsMany && s.isPart(v) {
			ways = append(ways, inMode(v.Name, modes[len(ways)]))
		}
	}
	return ways
}

// looseArcs finds two columns that one size bounds and another counts. The constraint is "" if there are none.
func (s *Swarm) looseArcs() (constraint string, sparse draw.Way, ends []draw.Way) {
	hasPredicate := false
	for _, a := range s.program.Aggregates {
		if hasPredicate = hasPredicate || a.IsGraph(); a.IsGraph() && a.Builtin != builtin.SimpleDirected {
			return "", sparse, nil
		}
	}
	type column struct {
		draw.Variable
		vertices, arcs *draw.Variable
	}
	var columns []column
	add := func(end, bound *program.Expr) {
		k := slices.IndexFunc(s.variables, func(v draw.Variable) bool { return end.Op == program.OpRef && v.Name == end.Var.Name })
		if k < 0 || end.Var.Dims != 1 || end.Var.Type != program.Integer || s.isTied(end.Var) {
			return
		}
		if hasPredicate || !s.variables[k].Differs || s.differsOnlyInRows(end.Var) {
			columns = append(columns, column{s.variables[k], s.sizeIn(bound), s.sizeIn(lengthOf(end))})
		}
	}
	for _, a := range s.program.Aggregates {
		for k := 0; a.IsGraph() && k < 2; k++ {
			add(a.Terms[0].Args[k], a.To)
		}
	}
	for _, atom := range s.program.Atoms {
		if test := atom.Test; test.Op == program.OpLe || test.Op == program.OpLt {
			add(test.Args[0], test.Args[1])
		}
	}
	for k, u := range columns {
		for _, v := range columns[k+1:] {
			isAlike := u.Name != v.Name && u.vertices == v.vertices && u.arcs == v.arcs && u.Range == v.Range
			if !isAlike || u.vertices == nil || u.arcs == nil || u.arcs == u.vertices {
				continue
			}
			last := u.vertices.Name
			if below := u.vertices.Range.Hi.Sub(u.Range.Hi); below.Equal(num.Int(1)) {
				last += "-1"
			} else if below.Sign() != 0 {
				continue
			}
			graph := fmt.Sprintf("(%v..%s, %s_i, %s_i)", u.Range.Lo, last, u.Name, v.Name)
			if constraint = "dag" + graph; u.Differs && !hasPredicate {
				// A dag alone is built with repeated arcs, and loses its shape once those are refused.
				constraint += " and simple_directed" + graph
			}
			return constraint, treeOf(u.vertices, u.arcs), s.endsOfRoute(u.Variable)
		}
	}
	return "", sparse, nil
}

// differsOnlyInRows reports whether each predicate on v is like distinct(u_i, v_i), under which its own values may repeat.
func (s *Swarm) differsOnlyInRows(v *program.Var) bool {
	readsIt := func(arg *program.Expr) bool { return arg.Has(func(e *program.Expr) bool { return e.Var == v }) }
	return !slices.ContainsFunc(s.program.Aggregates, func(a *program.Aggregate) bool {
		return a.Builtin.Role == builtin.Predicate && slices.ContainsFunc(a.Terms, func(term *program.Term) bool {
			return slices.ContainsFunc(term.Args, readsIt) && (a.Builtin != builtin.Distinct || len(term.Args) == 1)
		})
	})
}

// isTied reports whether a constraint relates the elements of v to others, as it does the ends of a range or the
// corners of a rectangle. The ends of arcs are at most said to differ.
func (s *Swarm) isTied(v *program.Var) bool {
	return slices.ContainsFunc(s.program.Atoms, func(atom *program.Atom) bool {
		isElement := func(e *program.Expr) bool { return e.Op == program.OpRef && e.Var.Dims > 0 }
		return atom.Test.Op != program.OpNe && atom.Test.Has(func(own *program.Expr) bool {
			return isElement(own) && own.Var == v && atom.Test.Has(func(e *program.Expr) bool { return isElement(e) && !e.Equal(own) })
		})
	})
}
