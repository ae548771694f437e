package reference

import (
	"iter"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// shape is what an expression mentions.
type shape struct {
	names      []string      // printed variables, through lets too, outside `total`
	free       []string      // indices that no aggregate in it ranges over
	elements   []*syntax.Ref // subscripted names, outside aggregates
	aggregates []*syntax.Call
	degree     *syntax.Call // whose vertices it ranges over
	shifted    bool         // some subscript is more than a bare index
}

func (g *Grammar) isIndex(name string) bool { return g.variables[name] == nil && g.lets[name] == nil }

func (g *Grammar) shapeOf(x syntax.Expr) *shape {
	return remember(g.memo.shapes, x, func() *shape {
		s := &shape{names: g.namesIn(x, map[string]bool{})}
		var visit func(n syntax.Node) bool
		visit = func(n syntax.Node) bool {
			if call, ok := n.(*syntax.Call); ok && isTable(call) {
				if hasRange(call) {
					s.degree = call
				} else {
					syntax.Inspect(g.placeIn(call), visit)
				}
				return false
			}
			if call, ok := n.(*syntax.Call); ok && isAggregate(call) {
				s.aggregates = append(s.aggregates, call)
				s.free = append(s.free, g.outerIndices(call)...)
				return false
			}
			if ref, ok := n.(*syntax.Ref); ok {
				g.addRef(s, ref)
			}
			return true
		}
		syntax.Inspect(x, visit)
		slices.Sort(s.free)
		s.free = slices.Compact(s.free)
		return s
	})
}

func (g *Grammar) addRef(s *shape, ref *syntax.Ref) {
	if g.isIndex(ref.Name) {
		s.free = append(s.free, ref.Name)
	}
	if len(ref.Subs) > 0 {
		s.elements = append(s.elements, ref)
	}
	for _, sub := range ref.Subs {
		bare, ok := sub.(*syntax.Ref)
		s.shifted = s.shifted || !ok || !g.isIndex(bare.Name)
	}
}

func (g *Grammar) namesIn(x syntax.Expr, expanded map[string]bool) (names []string) {
	syntax.Inspect(x, func(n syntax.Node) bool {
		if ref, ok := n.(*syntax.Ref); ok && !expanded[ref.Name] {
			if expanded[ref.Name] = true; g.variables[ref.Name] != nil {
				names = append(names, ref.Name)
			}
			for _, let := range g.lets[ref.Name] {
				names = slices.Concat(names, g.namesIn(let.Value, expanded), g.namesIn(let.Cond, expanded))
			}
		}
		call, ok := n.(*syntax.Call)
		return !ok || call.Name != "total"
	})
	return names
}

// passes yields each pass of the deepest scope that x mentions.
func (e evaluator) passes(x syntax.Expr) iter.Seq[evaluator] {
	return func(yield func(evaluator) bool) {
		for _, e.frame = range e.store.frames {
			if e.frame.scope.isDeepest(e.shapeOf(x).names) && !yield(e) {
				return
			}
		}
	}
}

// instances yields each value of the unbound indices of x at which its elements exist.
func (e evaluator) instances(x syntax.Expr) iter.Seq[evaluator] {
	return func(yield func(evaluator) bool) {
		s := e.shapeOf(x)
		for inner := range e.assignments(s) {
			if !inner.exists(s, e.unbound(s)) {
				continue
			}
			if s.degree == nil && !yield(inner) {
				return
			}
			for v := range inner.vertices(s.degree) {
				if !yield(inner.with(vertex, v)) {
					return
				}
			}
		}
	}
}

func (e evaluator) unbound(s *shape) (names []string) {
	for _, name := range s.free {
		_, free := e.free[name]
		if _, steered := e.steered[name]; !free && !steered {
			names = append(names, name)
		}
	}
	return names
}

// assignments yields all values of the unbound indices in a window that stands
// for all integers: it is wide enough for i+3, n+i and n-i.
func (e evaluator) assignments(s *shape) iter.Seq[evaluator] {
	low, high := e.store.low, e.store.high
	if s.shifted || len(s.aggregates) > 0 {
		low, high = low-high-3, 2*high+3
	}
	var each func(e evaluator, names []string, yield func(evaluator) bool) bool
	each = func(e evaluator, names []string, yield func(evaluator) bool) bool {
		if e.step(); len(names) == 0 {
			return yield(e)
		}
		for at := low; at <= high; at++ {
			if !each(e.with(names[0], at), names[1:], yield) {
				return false
			}
		}
		return true
	}
	return func(yield func(evaluator) bool) { each(e, e.unbound(s), yield) }
}

// exists reports whether no element of s is out of range, and each of indices
// leads to a place that exists, if only to hold something absent.
func (e evaluator) exists(s *shape, indices []string) bool {
	var placed []string
	for _, ref := range s.elements {
		v, found := e.placed(ref)
		if v.kind == missing {
			return false
		}
		placed = append(placed, found...)
	}
	for _, call := range s.aggregates {
		for _, name := range e.outerIndices(call) {
			if !e.isSubscript(call, name) {
				continue
			}
			if !e.hasRow(call, name) {
				return false
			}
			placed = append(placed, name)
		}
	}
	return !slices.ContainsFunc(indices, func(name string) bool { return !slices.Contains(placed, name) })
}

// placed looks up an element, and returns the indices in the subscripts that led somewhere.
func (e evaluator) placed(ref *syntax.Ref) (v value, indices []string) {
	v, reached := e.lookUp(ref)
	if v.kind == undefined {
		reached = len(ref.Subs) // a_{k,j} with no row k is a violation, whatever j is
	}
	for _, sub := range ref.Subs[:reached] {
		indices = append(indices, e.shapeOf(sub).free...)
	}
	return v, indices
}

// isSubscript reports whether an index picks elements inside an aggregate.
func (g *Grammar) isSubscript(call *syntax.Call, name string) bool {
	return slices.ContainsFunc(g.terms(call), func(t term) bool {
		return slices.ContainsFunc(g.shapeOf(t.all).elements, func(ref *syntax.Ref) bool { return slices.Contains(g.shapeOf(ref).free, name) })
	})
}

// hasRow reports whether an index that `for` left free names a row, even an empty one.
func (e evaluator) hasRow(call *syntax.Call, name string) bool {
	for _, t := range e.terms(call) {
		s := e.shapeOf(t.all)
		for inner := range e.within(call).assignments(s) {
			for _, ref := range s.elements {
				if _, found := inner.placed(ref); slices.Contains(found, name) {
					return true
				}
			}
		}
	}
	return false
}
