package reference

import (
	"maps"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

func isAggregate(call *syntax.Call) bool {
	if isTable(call) {
		return false
	}
	switch call.Name {
	case "min", "max", "gcd":
		return len(call.Args) == 1
	case "sum", "count", "total", "distinct", "disjoint", "convex", "polygon":
		return true
	}
	return hasRange(call)
}

func hasRange(call *syntax.Call) bool {
	_, ok := call.Args[0].(*syntax.Range)
	return ok
}

// term is the part of an aggregate that yields rows: its arguments, or one member of a pool.
type term struct {
	args []syntax.Expr
	all  syntax.Expr // args and the filter
}

func (g *Grammar) terms(call *syntax.Call) []term {
	return remember(g.memo.terms, call, func() (terms []term) {
		add := func(args ...syntax.Expr) {
			terms = append(terms, term{args, &syntax.Tuple{Elems: append(slices.Clone(args), call.If)}})
		}
		args := call.Args
		if hasRange(call) {
			args = args[1:]
		}
		if pool, ok := args[0].(*syntax.Braces); ok {
			for _, member := range pool.Elems {
				add(member)
			}
		} else {
			add(slices.Concat(args, keysOf(call))...)
		}
		return terms
	})
}

// outerIndices are those that `for` leaves free.
func (g *Grammar) outerIndices(call *syntax.Call) (names []string) {
	if call.For == nil {
		return nil
	}
	for _, t := range g.terms(call) {
		for _, name := range g.shapeOf(t.all).free {
			if !slices.ContainsFunc(call.For, func(ref *syntax.Ref) bool { return ref.Name == name }) {
				names = append(names, name)
			}
		}
	}
	return names
}

// within forgets the indices that are local to an aggregate.
func (e evaluator) within(call *syntax.Call) evaluator {
	outer := e.outerIndices(call)
	e.free, e.steered = maps.Clone(e.free), maps.Clone(e.steered)
	maps.DeleteFunc(e.free, func(name string, _ int64) bool { return !slices.Contains(outer, name) })
	maps.DeleteFunc(e.steered, func(name string, _ index) bool { return !slices.Contains(outer, name) })
	return e
}

// rows returns a tuple for each row of an aggregate, and whether all are defined.
func (e evaluator) rows(call *syntax.Call) (rows []value, defined bool) {
	e = e.within(call)
	for _, t := range e.terms(call) {
		passes := []evaluator{e}
		if call.Name == "total" {
			passes = slices.Collect(e.passes(t.all))
		}
		for _, pass := range passes {
			for line := range pass.instances(t.all) {
				row := truth(true)
				if call.If != nil {
					row = line.eval(call.If)
				}
				if row.isTrue() {
					row = tuple(line.evalAll(t.args))
				}
				if row.kind == undefined {
					return nil, false
				}
				if row.kind == isTuple {
					rows = append(rows, row)
				}
			}
		}
	}
	return rows, true
}

func (e evaluator) aggregate(call *syntax.Call) value {
	rows, defined := e.rows(call)
	if !defined {
		return value{kind: undefined}
	}
	return e.fold(call, rows)
}

func (e evaluator) fold(call *syntax.Call, rows []value) value {
	var firsts []value
	sum := small(0)
	for _, row := range rows {
		x := row.tuple[0]
		if firsts = append(firsts, x); x.isTrue() {
			x = small(1)
		}
		if x.kind == isNumber {
			sum = arithmetic(syntax.Add, sum, x)
		}
	}
	switch {
	case call.Name == "sum", call.Name == "total", call.Name == "count":
		return sum
	case hasRange(call):
		return e.overRange(call, rows)
	case rows == nil && slices.Contains([]string{"distinct", "convex", "polygon"}, call.Name) && e.isSkipped(call):
		return value{kind: absent}
	case call.Name == "distinct":
		return truth(distinct(rows))
	case call.Name == "disjoint":
		return truth(disjoint(rows))
	case call.Name == "convex":
		return truth(convex(rows))
	case call.Name == "polygon":
		return truth(polygon(rows))
	case rows == nil:
		return value{kind: absent}
	}
	return apply(call.Name, firsts)
}

func distinct(rows []value) bool {
	seen := map[string]bool{}
	for _, row := range rows {
		seen[row.key()] = true
	}
	return len(seen) == len(rows)
}

// isSkipped reports whether all that a predicate reads is in branches that were not taken.
func (e evaluator) isSkipped(call *syntax.Call) bool {
	e = e.within(call)
	for _, t := range e.terms(call) {
		for _, arg := range t.args {
			s := e.shapeOf(arg)
			if len(s.free) == 0 && e.eval(arg).kind != absent {
				return false
			}
			// Far out of range, an element is absent only if its whole array or row is.
			far := e
			for _, name := range e.unbound(s) {
				far = far.with(name, 1<<40)
			}
			if slices.ContainsFunc(s.elements, func(ref *syntax.Ref) bool { return far.eval(ref).kind != absent }) {
				return false
			}
		}
	}
	return true
}

// overRange decides permutation and the graph predicates.
func (e evaluator) overRange(call *syntax.Call, rows []value) value {
	g, bad := e.graphOf(call, rows)
	switch {
	case bad != nil:
		return *bad
	case call.Name == "permutation":
		return truth(distinct(rows) && int64(len(rows)) == g.vertices)
	}
	return truth(g.is(call.Name))
}

// graphOf returns the rows as offsets in the range of call, or else its outcome. A row outside is undefined, so that
// a negation fails too.
func (e evaluator) graphOf(call *syntax.Call, rows []value) (g graph, bad *value) {
	span := call.Args[0].(*syntax.Range)
	from, to := e.eval(span.From), e.eval(span.To)
	if e.isSkipped(call) {
		return g, &value{kind: absent}
	}
	if v, ok := spoiled(from, to); ok {
		return g, &v
	}
	if from.integer() == nil || to.integer() == nil {
		return g, &value{kind: undefined}
	}
	g.vertices = max(0, clamp(arithmetic(syntax.Sub, to, from).number)+1)
	for _, row := range rows {
		var edge [2]int64
		for k, end := range row.tuple {
			offset := arithmetic(syntax.Sub, end, from).integer()
			if offset == nil || clamp(offset) < 0 || clamp(offset) >= g.vertices {
				return g, &value{kind: undefined}
			}
			edge[k] = clamp(offset)
		}
		g.edges = append(g.edges, edge)
	}
	return g, nil
}
